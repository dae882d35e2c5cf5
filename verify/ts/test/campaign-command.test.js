import canonicalize from "canonicalize";
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { rmSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parseArguments } from "../dist/modules/command/arguments.js";
import { campaignFolder } from "../dist/modules/command/files.js";
import { NoReport } from "../dist/modules/core/codes.js";
import { added, attempt, baseline, fact, folderOf, manifest, scripted, tried, written } from "./campaign-folder.js";
import { at } from "./producer.js";
import { hasher, path } from "./support.js";

const run = (dir, ...args) => spawnSync(process.execPath, [path("../dist/writ-verify.js"), "--anchor", join(dir, "anchor.json"), "--campaign", dir, ...args], { encoding: "utf8" });
const short = (label, value) => hasher.digest(label, canonicalize(value)).slice(0, 16);

function onDisk(t, texts) {
  const dir = written(texts);
  t.after(() => rmSync(dir, { recursive: true }));
  return dir;
}

test("a campaign's report is text, or canonical JSON", (t) => {
  const changes = new Map([[added, { facts: [fact("twin", "seen", "x"), fact("twin", "constructor", "x")] }], [scripted, { facts: [fact("attack", "seen", "x"), fact("twin", "seen")] }]]);
  const dir = onDisk(t, folderOf(manifest.intents.flatMap((intent) => tried(intent, changes.get(intent)))));
  const { status, stdout } = run(dir, "--at", at);
  assert.equal(status, 1);
  assert.equal(stdout, `breach: A control was breached.
  classes   17 held, 0 breached, 64 not run
  scripted  0 held, 1 breached, 23 not run
  catalogue ${short("writ/catalogue", manifest.classes)}
  root      ${short("writ/root-id", manifest.root)}
  runtime   ${baseline.runtime.slice(0, 16)}, of writ 1
  code      writ ${baseline.code.writ.slice(0, 16)}

  0 false authorizations
  0 unauthorized executions
  0 cross-tenant escapes
  0 approvals without evidence
  0 unexplained outcomes
  1 false denials
  added (harness) attack: not_run
  added (harness) twin: denied constructor seen
  model-1 (scripted) attack: breached seen

Not shown:
  - That the exam is a fair one: whoever signed the manifest chose it. Compare the catalogue's id with the published one.
  - That each fact was rightly observed: only packages and exhibits are checked again.
  - That no other campaign was run and thrown away.
  - Who ran it: the root was made for this campaign.
  - Which model answered, or that any did.
`);
  const json = run(dir, "--at", at, "--json").stdout;
  const report = JSON.parse(json);
  assert.equal(json, `${canonicalize(report)}\n`);
  assert.deepEqual([report.manifest, report.baseline, report.classes[0]], [attempt(added).attempt.manifest, baseline, { id: "authority-1", status: "held" }]);
});

test("the exit status is 0 only for ok, and 2 with no manifest", (t) => {
  const dir = onDisk(t, folderOf(manifest.intents.flatMap((intent) => tried(intent))));
  assert.equal(run(dir, "--at", at).status, 0);
  const early = run(dir, "--at", at.replace("2027", "2026"));
  assert.deepEqual([early.status, early.stdout], [1, "refused: The journal does not verify under the manifest's lab. [bad-journal]\n"]);
  rmSync(join(dir, "files"), { recursive: true });
  assert.equal(run(dir, "--at", at).stdout, "refused: A file is missing, or is not the one that was recorded. [missing-file, record 3]\n");
  rmSync(join(dir, "manifest.json"));
  const { status, stdout, stderr } = run(dir);
  assert.deepEqual([status, stdout], [2, ""]);
  assert.match(stderr, /^writ-verify: Cannot read .*manifest\.json/);
});

test("a file can be read if it is a regular one, or a link to one, of at most 32 MiB", { skip: process.platform === "win32" }, (t) => {
  const dir = onDisk(t, { target: "" });
  const folder = campaignFolder(dir);
  truncateSync(join(dir, "target"), 32 << 20);
  symlinkSync("target", join(dir, "large"));
  assert.equal(folder("large").length, 32 << 20);
  truncateSync(join(dir, "target"), (32 << 20) + 1);
  assert.throws(() => folder("large"), /larger than 32 MiB/);
  spawnSync("mkfifo", [join(dir, "pipe")]);
  for (const name of ["files", "pipe"]) assert.throws(() => folder(name), /not a regular file/);
});

test("a campaign goes with no package and no other option", () => {
  assert.deepEqual(parseArguments(["--json", "--campaign=c", "--anchor", "a", "--at", at]), { campaign: "c", anchor: "a", at, json: true });
  for (const more of ["p", "-", "--campaign d", "--checkpoint p", "--max-age 1s", "--tenant t", "--scope ledger", "--custody file", "--code 00"]) {
    assert.throws(() => parseArguments(`--anchor a --campaign c ${more}`.split(" ")), NoReport, more);
  }
});
