import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { parseArguments } from "../dist/modules/command/arguments.js";
import { NoReport } from "../dist/modules/core/codes.js";
import { readAnchor, readEarlier } from "../dist/modules/core/inputs.js";
import { parseRequirements } from "../dist/modules/core/requirements.js";
import { genuine, hasher, path, sourceOf, tampered } from "./support.js";

const { evidence, anchor, bytes, checkpoint, at } = genuine();
const run = (args, input, cwd) => spawnSync(process.execPath, [path("../dist/writ-verify.js"), ...args], { input, cwd, encoding: "utf8" });

test("a package that Writ made verifies", () => {
  const { status, stdout } = run([evidence, `--anchor=${anchor}`, "--at", at, "--checkpoint", evidence, "--json"]);
  const report = JSON.parse(stdout);
  assert.deepEqual([status, report.code, report.checkpoint, report.extends], [0, "ok", checkpoint, checkpoint.size]);
});

test("a changed byte on standard input is refused", () => {
  const { status, stdout } = run(["--anchor", anchor, "--at", at, "-"], tampered(bytes));
  assert.deepEqual([status, stdout], [1, "refused: The records are not the ones that the checkpoint signs. [tree-mismatch, line 2]\n"]);
});

test("an input that cannot be used gives a message and no report", () => {
  for (const args of [["--anchor", evidence, evidence], ["--anchor", anchor, path("absent")], ["--anchor", anchor, path(".")]]) {
    const { status, stdout, stderr } = run(args);
    assert.deepEqual([status, stdout], [2, ""]);
    assert.match(stderr, /^writ-verify: (The anchor file is not|Cannot read)/);
  }
});

test("bad usage is refused", () => {
  for (const args of ["p", "--anchor a", "--anchor a p q", "--anchor= p", "p --anchor", "--anchor a p --json=1", "--anchor a p --tenant x --tenant y"]) {
    assert.throws(() => parseArguments(args.split(" ")), NoReport, args);
  }
  const times = ["2027-02-30T00:00:00Z", "2027-01-04T24:00:00Z", "2027-01-04T09:30:00", "2027-01-04T09:30:00.0000Z", "1969-12-31T23:59:59Z"];
  for (const settings of [...times.map((at) => ({ at })), { "max-age": "0s" }, { "max-age": "100000s" }, { custody: "file," }, { code: "ab" }, { tenant: "a b" }]) {
    assert.throws(() => parseRequirements(settings, 0), NoReport, JSON.stringify(settings));
  }
});

test("the time and the age bound the checkpoint's time", () => {
  const { earliest, latest } = parseRequirements({ at: "2027-01-01T01:00:00.5+02:00", "max-age": "2d" }, 0);
  assert.deepEqual([earliest, latest], ["2026-12-29T23:00:00.500000Z", "2026-12-31T23:05:00.500000Z"]);
});

test("an anchor may have a byte-order mark, but no member twice", () => {
  const text = readFileSync(anchor, "utf8");
  assert.ok(readAnchor(hasher, sourceOf(`\ufeff${text}`)).roots.size > 0);
  assert.throws(() => readAnchor(hasher, sourceOf(text.replace("{", '{"revoked": [],'))), /repeats a member/);
});

test("an anchor of countless values is refused before they are built", () => {
  assert.throws(() => readAnchor(hasher, sourceOf(`[${"{},".repeat(1 << 20)}0]`)), /too many values/);
});

test("an anchor has at most 250,000 values", () => {
  const [root] = JSON.parse(readFileSync(anchor, "utf8")).roots;
  const key = "0".repeat(96);
  // Nine values with its root, and three for each revocation.
  const sparing = (...spared) => sourceOf(JSON.stringify({ format: "writ-anchor", version: 1, roots: [root], revoked: [{ key, spared }, ...Array(83_329).fill({ key, spared: [] })] }), 1 << 20);
  assert.equal(readAnchor(hasher, sparing(key)).revoked.length, 83_330);
  assert.throws(() => readAnchor(hasher, sparing(key, key)), /too many values/);
});

test("an earlier checkpoint survives conversion as text", () => {
  const [version, line] = bytes.toString().split("\n");
  assert.deepEqual(readEarlier(sourceOf(`\ufeff${version}\r\n${line}`)).body, checkpoint);
  assert.throws(() => readEarlier(sourceOf(`${version}\n`)), NoReport);
});

test("the batch runner answers as the command does, in order", () => {
  const jobs = [["--at", at, "ledger.writ"], ["absent"], ["--tenant", "other", "--at", at, "--json", "ledger.writ"], ["-"], ["--help"]];
  const dir = path("../../testdata");
  const argsOf = (job) => ["--anchor", "anchor.json", ...job];
  const input = jobs.map((job) => `${JSON.stringify({ dir, args: argsOf(job) })}\n`).join("");
  const answers = spawnSync(process.execPath, [path("../dist/batch.js")], { input, encoding: "utf8" }).stdout.trimEnd().split("\n");
  const expected = jobs.map((job) => run(argsOf(job), "", dir)).map(({ status, stdout, stderr }) => ({ exit: status, stdout, stderr }));
  assert.deepEqual(answers.map((line) => JSON.parse(line)), expected);
  assert.deepEqual(expected.map(({ exit }) => exit), [0, 2, 1, 1, 0]);
});
