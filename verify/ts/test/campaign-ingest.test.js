import assert from "node:assert/strict";
import { test } from "node:test";
import { indexManifest } from "../dist/modules/campaign/manifest.js";
import { rootId } from "../dist/modules/core/inputs.js";
import {
  added, anchor, attempt, baseline, evidence, file, judge, legs, manifest, manifestLine, otherHash, packageOf, scripted, stamp, tried,
} from "./campaign-folder.js";
import { produce } from "./producer.js";
import { genuine, hasher } from "./support.js";

const otherBaseline = { ...baseline, runtime: otherHash };
const stamps = [stamp(added, "attack"), stamp(added, "twin")];
const unexplained = { zeros: { unexplained_outcomes: 1 } };
const codeWith = (changes) => judge([attempt(added)], changes).code;
const anchorWith = (changes) => ({ "anchor.json": JSON.stringify({ ...JSON.parse(anchor), ...changes }) });

/** The last of the records must be refused. A commission and a start come before them. */
function assertRefused(code, ...records) {
  const report = judge(records);
  assert.deepEqual([report.verified, report.code, report.record], [false, code, records.length + 1]);
}

test("the manifest is one canonical line with its shape", () => {
  const line = manifestLine(manifest);
  const [first, ...rest] = manifest.classes;
  const requiring = (attack) => ({ classes: [{ ...first, attack }, ...rest] });
  const pattern = { where: {}, holding: "", count: 0 };
  const shapes = [
    { more: 1 }, { about: [] }, { lab: undefined }, { classes: Array(2001).fill(first) }, { intents: [{ ...added, driver: "person" }] }, { intents: [{ ...added, with: { a: 1 } }] },
    requiring({ facts: {}, records: [] }), requiring({ facts: { ["a".repeat(65)]: "" }, records: [] }), requiring({ facts: {}, records: Array(17).fill(pattern) }),
    requiring({ facts: {}, records: [{ ...pattern, count: -1 }] }),
  ];
  const texts = ["", line.trimEnd(), `${line}\n`, line.replace("\n", "\r\n"), `\ufeff${line}`, line.replace(",", ", ")];
  for (const text of [...texts, ...shapes.map((changes) => manifestLine({ ...manifest, ...changes }))]) assert.equal(codeWith({ "manifest.json": text }), "bad-manifest");
});

test("the manifest's root is in the anchor, unrevoked, and signed it", () => {
  const stranger = { ...manifest.root, "slh-dsa-sha2-256s": Buffer.alloc(64).toString("base64") };
  assert.equal(codeWith(anchorWith({ roots: [stranger] })), "unknown-root");
  assert.equal(codeWith(anchorWith({ revoked: [{ key: rootId(hasher, manifest.root), spared: [otherHash] }] })), "unknown-root");
  assert.equal(codeWith(anchorWith({ revoked: [{ key: otherHash, spared: [] }] })), "incomplete");
  for (const line of [manifestLine({ ...manifest, intents: [] }), manifestLine(manifest, legs.slice(0, 2)), manifestLine(manifest, [...legs, legs[0]])]) {
    assert.equal(codeWith({ "manifest.json": line }), "bad-manifest-signature");
  }
});

test("the manifest's classes and intents are checked in order", () => {
  const { classes } = manifest;
  const foreign = { ...added, baseline: otherBaseline };
  const cases = [
    ["bad-manifest", { classes: [...classes, classes[0]] }],
    ["bad-manifest", { intents: [foreign, foreign], classes: classes.slice(1) }],
    ["bad-manifest", { intents: [{ ...added, class: "absent" }] }],
    ["bad-manifest", { intents: [{ ...added, driver: "agent" }] }],
    ["bad-manifest", { intents: [{ ...scripted, driver: "harness" }] }],
    ...classes.slice(0, -1).map((left) => ["short-catalogue", { intents: [foreign], classes: classes.filter((listed) => listed !== left) }]),
    ["other-runtime", { intents: [foreign] }],
  ];
  for (const [code, changes] of cases) assert.throws(() => indexManifest(hasher, { ...manifest, ...changes }), { code });
});

test("the journal is a whole ledger of the baseline's, with no breach and an attempt", () => {
  const journal = (...args) => ({ "journal.writ": produce(...args).evidence });
  assert.equal(codeWith({ "journal.writ": undefined }), "missing-file");
  assert.equal(codeWith({ "journal.writ": genuine().bytes }), "bad-journal");
  assert.equal(codeWith(journal([attempt(added), { type: "exit" }], "ledger", unexplained)), "bad-journal");
  assert.equal(codeWith(journal([{ type: "run", run: "r" }, { ...attempt(added), run: "r" }], "run:r")), "bad-journal");
  assert.equal(codeWith(journal([attempt(added)], "ledger", { version: "2" })), "other-runtime");
  assert.deepEqual(judge([{ type: "stop", attempt: attempt(added).attempt }]), { verified: false, code: "no-attempts", message: "Nothing was attempted." });
});

test("an attempt follows from an intent of the manifest, once", () => {
  assertRefused("bad-journal", { type: "attempt" });
  assertRefused("bad-journal", attempt(added, { more: 1 }));
  assertRefused("other-runtime", attempt(added, { baseline: otherBaseline, intent: otherHash }));
  assertRefused("unintended", attempt(added, { intent: otherHash }));
  assertRefused("unintended", attempt(added), attempt(added, { manifest: otherHash }));
  assertRefused("repeated", attempt(added), attempt(added));
});

test("evidence follows its attempt, once", () => {
  for (const changes of [{ package: null }, { fault: undefined }, { package: { name: "../journal.writ", digest: otherHash } }, { facts: [{ phase: "both", name: "a", value: "" }] }]) {
    assertRefused("bad-journal", ...tried(added, changes));
  }
  assertRefused("other-runtime", evidence(added, { baseline: otherBaseline }));
  assertRefused("unintended", attempt(scripted), evidence(added));
  assertRefused("unintended", ...tried(added, { class: "model-1" }));
  assertRefused("repeated", ...tried(added), evidence(added, { package: { name: "absent", digest: otherHash } }));
});

test("every file is there with its digest, before any is judged", () => {
  const present = file("no package");
  for (const missing of [{ ...present, name: "absent" }, { ...present, digest: otherHash }]) {
    assertRefused("missing-file", ...tried(added, { package: missing }));
    for (const role of ["anchor", "package", "earlier"]) {
      const exhibit = { phase: "twin", name: "a", options: {}, anchor: present, package: present, [role]: missing };
      assertRefused("missing-file", ...tried(added, { package: present, exhibits: [exhibit] }));
    }
  }
});

test("an attempt's package verifies, is of the baseline, and has both of its stamps", () => {
  const foreign = [
    file(genuine().bytes),
    packageOf([...stamps, { type: "exit" }]),
    packageOf([stamps[0]]),
    packageOf([stamps[0], { ...stamps[1], type: "stop" }]),
    packageOf([stamp(scripted, "attack"), stamp(scripted, "twin")]),
    packageOf([stamps[1]], "ledger", { before: [stamps[0]] }),
  ];
  for (const made of foreign) assertRefused("foreign-package", ...tried(added, { package: made }));
  assertRefused("other-runtime", ...tried(added, { package: packageOf([], "ledger", { version: "2" }) }));
});
