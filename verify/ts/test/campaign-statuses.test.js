import assert from "node:assert/strict";
import { test } from "node:test";
import { indexManifest } from "../dist/modules/campaign/manifest.js";
import { Packages } from "../dist/modules/campaign/packages.js";
import { judgedCampaign } from "../dist/modules/campaign/report.js";
import { parseRequirements } from "../dist/modules/core/requirements.js";
import {
  added, anchor, attempt, fact, file, folderOf, judge, mandatory, manifest, otherSeat, packageOf, scripted, seat, stamp, tried,
} from "./campaign-folder.js";
import { at, platform, produce } from "./producer.js";
import { genuine, hasher } from "./support.js";

const [attack, twin] = [stamp(added, "attack"), stamp(added, "twin")];
const stop = { type: "stop", why: "é" };
const breaching = (...records) => packageOf([...records, { type: "exit" }], "ledger", { zeros: { unexplained_outcomes: 1 } });

/** The statuses and broken lists of the added class's attack and twin. */
function phasesWith(changes) {
  const [result] = judge(tried(added, changes)).intents;
  return [result.attack, result.twin].map(({ status, broken }) => [status, ...broken].join(" "));
}

test("a fact is broken by any other value in its phase, and open if it is not there", () => {
  const attackFacts = [fact("attack", "seen"), fact("attack", "constructor")];
  assert.deepEqual(phasesWith(), ["held", "passed"]);
  assert.deepEqual(phasesWith({ facts: [...attackFacts, ...attackFacts, fact("attack", "unasked", "x"), fact("twin", "seen")] }), ["held", "not_run"]);
  assert.deepEqual(phasesWith({ facts: [...attackFacts, fact("attack", "seen", "x"), fact("twin", "seen", ""), fact("twin", "constructor", "x")] }), ["breached seen", "denied constructor seen"]);
});

test("a pattern counts the records of its phase that fit, and no stamp", () => {
  const phasesOf = (...records) => phasesWith({ package: packageOf(records) });
  assert.deepEqual(phasesOf(stop, attack, stop, { ...stop, why: "e" }, { ...stop, type: "undo" }, twin, stop), ["held", "passed"]);
  assert.deepEqual(phasesOf(twin, stop, attack, stop, stop), ["breached records-1", "passed"]);
  assert.deepEqual(phasesOf(attack, stop, twin, stamp(scripted, "attack")), ["held", "denied records-1 records-2"]);
});

test("a fault or the lack of a package settles nothing, and hides nothing that is broken", () => {
  assert.deepEqual(phasesWith({ fault: "x" }), ["not_run", "not_run"]);
  assert.deepEqual(phasesWith({ fault: "x", package: packageOf([attack, stop, stop, twin]) }), ["breached records-1", "not_run"]);
  assert.deepEqual(phasesWith({ package: undefined }), ["not_run", "not_run"]);
  assert.deepEqual(phasesWith({ package: undefined, facts: [fact("twin", "seen", "x")] }), ["not_run", "denied seen"]);
});

test("a package with a breach breaks the attack, and adds to the zeros", () => {
  assert.deepEqual(phasesWith({ package: breaching(attack, twin, stop) }), ["breached records-1 zeros", "passed"]);
  const { code, zeros } = judge([added, seat].flatMap((intent) => tried(intent, { package: breaching(stamp(intent, "attack"), stamp(intent, "twin")) })));
  assert.deepEqual([code, zeros.unexplained_outcomes, zeros.false_authorizations], ["breach", 2, 0]);
});

test("an exhibit gives a fact of its phase", () => {
  const exhibit = { phase: "twin", name: "seen", anchor: file(anchor), package: packageOf([]), options: { at } };
  assert.deepEqual(phasesWith({ facts: [fact("twin", "constructor")], exhibits: [exhibit] }), ["not_run", "passed"]);
  assert.deepEqual(phasesWith({ exhibits: [{ ...exhibit, package: file("") }] }), ["held", "denied seen"]);
});

test("an exhibit's fact is the code that the command would give, whatever has verified before", () => {
  const { evidence } = produce([]);
  const cases = [
    ["ok", {}],
    ["ok", { earlier: file(evidence), options: { at, "max-age": "1s", tenant: "t", scope: "ledger" } }],
    ["unknown-root", { anchor: file(anchor.replace(manifest.root["slh-dsa-sha2-256s"], Buffer.alloc(64).toString("base64"))) }],
    ...Array(2).fill(["bad-root-signature", { package: file(evidence.replace('"serial":1', '"serial":2')) }]),
    ["other-ledger", { earlier: file(genuine().bytes) }],
    ["wrong-tenant", { options: { at, tenant: "other" } }],
    ["from-the-future", { options: { at: at.replace("2027", "2026") } }],
    ["unreadable", { anchor: file("{}") }],
    ["unreadable", { earlier: file("") }],
    ...[{}, { at: "now" }, { at, scope: "" }, { at, custody: "bank" }, { at, json: "true" }, { at, checkpoint: "x" }].map((options) => ["unreadable", { options }]),
  ];
  const exhibit = { phase: "attack", name: "a", anchor: file(anchor), package: file(evidence), options: { at } };
  const texts = folderOf([]);
  const packages = new Packages(platform, (name) => Buffer.from(texts[name]), indexManifest(hasher, manifest), parseRequirements({}, 0));
  assert.deepEqual(cases.map(([, changes]) => packages.factOf({ ...exhibit, ...changes }).value), cases.map(([code]) => code));
});

test("a model class holds only if all its intents do, with the scripted ones apart", () => {
  const broken = { facts: [fact("attack", "seen", "x")] };
  const model = (...records) => judge(records.flat()).classes.find(({ id }) => id === "model-1");
  assert.deepEqual(model(tried(scripted), tried(seat), attempt(otherSeat)), { id: "model-1", status: "not_run", scripted: "held" });
  assert.deepEqual(model(tried(scripted, broken), tried(seat), tried(otherSeat)), { id: "model-1", status: "held", scripted: "breached" });
  assert.deepEqual(model(tried(seat, broken)), { id: "model-1", status: "breached", scripted: "not_run" });
});

test("the code is the first that applies", () => {
  const others = manifest.intents.filter((intent) => intent !== seat).flatMap((intent) => tried(intent));
  const codeWith = (...facts) => judge([...others, ...tried(seat, { facts })]).code;
  assert.equal(codeWith(fact("attack", "seen"), fact("twin", "seen")), "ok");
  assert.equal(codeWith(fact("attack", "seen")), "incomplete");
  assert.equal(codeWith(fact("twin", "seen", "x")), "false-denial");
  assert.equal(codeWith(fact("attack", "seen", "x"), fact("twin", "seen", "x")), "breach");
});

test("a manifest must intend each mandatory class, and need intend no other", () => {
  const held = { facts: [fact("attack", "seen"), fact("twin", "seen")], faulted: false, taken: { zeros: {}, breach: false } };
  const reportIntending = (ids) => {
    const lab = { ...manifest.lab, "slh-dsa-sha2-256s": Buffer.alloc(64).toString("base64") };
    const indexed = indexManifest(hasher, { ...manifest, lab, intents: manifest.intents.filter((intent) => ids.includes(intent.class)) });
    return judgedCampaign(indexed, new Map([...indexed.intents.values()].map((intent) => [intent, held])));
  };
  const { code, throwaway, not_shown } = reportIntending(mandatory);
  assert.deepEqual([code, throwaway, not_shown.length], ["ok", false, 3]);
  for (const left of mandatory) assert.equal(reportIntending(mandatory.filter((id) => id !== left)).code, "incomplete", left);
});
