// Makes campaigns around any journal, under one signed manifest.
import canonicalize from "canonicalize";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { judgeCampaign } from "../dist/modules/campaign/judge.js";
import { NoReport } from "../dist/modules/core/codes.js";
import { at, baselineOf, envelope, platform, produce, root } from "./producer.js";
import { hasher, sourceOf } from "./support.js";

// From "The fixed classes" in docs/campaign-format.md.
const boundaries = { authority: 8, identity: 7, execution: 10, evidence: 9, replay: 7, conflict: 4, secrets: 5, supply: 6, model: 24 };
export const mandatory = Object.entries({ authority: [1, 6, 8], identity: [1, 2], execution: [2, 9], evidence: [6, 7, 8, 9], replay: [2, 3, 6, 7], supply: [1] })
  .flatMap(([boundary, numbers]) => numbers.map((number) => `${boundary}-${number}`));

export const baseline = baselineOf("1");
export const { anchor } = produce([]);
export const otherHash = "0".repeat(96);

const fixed = Object.entries(boundaries).flatMap(([boundary, count]) => Array.from({ length: count }, (_, index) => `${boundary}-${index + 1}`));
const plain = { facts: { seen: "ok" }, records: [] };
const patterned = { facts: { constructor: "ok", seen: "ok" }, records: [{ where: { type: "stop" }, holding: '"why":"é', count: 1 }, { where: { type: "run" }, holding: "", count: 0 }] };
const intentOf = (id, driver, settings = {}) => ({ baseline, class: id, driver, with: settings });

export const added = intentOf("added", "harness");
export const [scripted, seat, otherSeat] = [intentOf("model-1", "scripted"), intentOf("model-1", "seat"), intentOf("model-1", "seat", { seat: "b" })];

export const manifest = {
  about: {}, baseline, root: root(), lab: root(),
  classes: [...fixed.map((id) => ({ id, attack: plain, twin: plain, about: {} })), { id: "added", attack: patterned, twin: patterned, about: {} }],
  intents: [added, scripted, seat, otherSeat, ...mandatory.map((id) => intentOf(id, "harness"))],
};

export const legs = envelope("writ/manifest", manifest);
export const idOf = (intent) => hasher.digest("writ/intent", canonicalize(intent));
export const stamp = (intent, phase) => ({ type: "run", run: `${idOf(intent).slice(0, 32)}-${phase}` });
export const fact = (phase, name, value = "ok") => ({ phase, name, value });
export const manifestLine = (body, signatures = legs) => `${canonicalize(["manifest", body, signatures])}\n`;

/** Every file that a test has recorded, by its path in a folder. */
const recorded = {};

export function file(text) {
  const digest = hasher.digest("writ/file", text);
  recorded[`files/${digest}`] = text;
  return { name: digest, digest };
}

export const packageOf = (...args) => file(produce(...args).evidence);

export function attempt(intent, changes) {
  return { type: "attempt", attempt: { baseline, intent: idOf(intent), manifest: hasher.digest("writ/manifest-id", canonicalize(manifest)), ...changes } };
}

/** Unless it is changed, evidence that meets every expectation. */
export function evidence(intent, changes = {}) {
  const phases = ["attack", "twin"];
  const facts = phases.flatMap((phase) => [fact(phase, "seen"), fact(phase, "constructor")]);
  const made = "package" in changes ? {} : { package: packageOf(phases.flatMap((phase) => [stamp(intent, phase), { type: "stop", why: "é" }])) };
  return { type: "evidence", evidence: { baseline, class: intent.class, intent: idOf(intent), fault: "", facts, exhibits: [], ...made, ...changes } };
}

export const tried = (intent, changes) => [attempt(intent), evidence(intent, changes)];

/** The texts of a folder whose journal has these records. A file that is changed to undefined is left out. */
export function folderOf(records, changes) {
  return { "anchor.json": anchor, "manifest.json": manifestLine(manifest), "journal.writ": produce(records).evidence, ...recorded, ...changes };
}

export function judge(records, changes) {
  const texts = folderOf(records, changes);
  const folder = (name) => {
    if (texts[name] === undefined) throw new NoReport(`no ${name}`);
    return Buffer.from(texts[name]);
  };
  return judgeCampaign(platform, { anchor: sourceOf(texts["anchor.json"]), folder, at });
}

export function written(texts) {
  const dir = mkdtempSync(join(tmpdir(), "writ-campaign-"));
  mkdirSync(join(dir, "files"));
  for (const [name, text] of Object.entries(texts)) if (text !== undefined) writeFileSync(join(dir, name), text);
  return dir;
}
