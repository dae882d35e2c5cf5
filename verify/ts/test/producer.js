// Makes signed packages around any records, with keys from fixed seeds.
import { falcon512padded } from "@noble/post-quantum/falcon.js";
import { ml_dsa87 } from "@noble/post-quantum/ml-dsa.js";
import { slh_dsa_sha2_256s } from "@noble/post-quantum/slh-dsa.js";
import canonicalize from "canonicalize";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { Tree } from "../dist/modules/core/tree.js";
import { verify } from "../dist/modules/core/verify.js";
import { Shelf } from "../dist/modules/policy/shelf.js";
import { hasher, newCedar, path, sourceOf } from "./support.js";

export const at = "2027-01-04T09:30:00Z";
export const time = "2027-01-04T09:30:00.000000Z";
export const later = time.replace("2027", "2028");
const code = { writ: hasher.digest("code", "") };
const rootSchemes = Object.entries({ "ml-dsa-87": ml_dsa87, "slh-dsa-sha2-256s": slh_dsa_sha2_256s, "falcon-512": falcon512padded });

const base64 = (bytes) => Buffer.from(bytes).toString("base64");
const keysOf = (scheme, seed) => scheme.keygen(new Uint8Array(scheme.lengths.seed).fill(seed));
const sign = (scheme, keys, label, body) => base64(scheme.sign(Buffer.from(`${label}\0${canonicalize(body)}`), keys.secretKey));
const instance = keysOf(ml_dsa87, 2);
const hubKeys = keysOf(ml_dsa87, 3);

export const hub = { key: base64(hubKeys.publicKey), sign: (label, body) => sign(ml_dsa87, hubKeys, label, body) };

/** Kept in dist/ under what it depends on, as making SLH-DSA keys and signatures takes many seconds. */
function kept(inputs, make) {
  const file = path(`../dist/signed/${hasher.digest("inputs", canonicalize(inputs))}`);
  if (!existsSync(file)) {
    mkdirSync(path("../dist/signed"), { recursive: true });
    writeFileSync(`${file}.${process.pid}`, canonicalize(make()));
    renameSync(`${file}.${process.pid}`, file);
  }
  return JSON.parse(readFileSync(file, "utf8"));
}

export function root() {
  return kept("root", () => Object.fromEntries(rootSchemes.map(([algorithm, scheme]) => [algorithm, base64(keysOf(scheme, 1).publicKey)])));
}

/** The root's three signatures. */
export function envelope(label, body) {
  return kept([label, body], () => rootSchemes.map(([algorithm, scheme]) => ({ algorithm, signature: sign(scheme, keysOf(scheme, 1), label, body) })));
}

function commissionLine(version) {
  const body = {
    code, head: { root: new Tree(hasher).root(), size: 0 }, key: base64(instance.publicKey), ledger: "l", tenant: "t", previous: "", serial: 1,
    not_before: time, not_after: later, product: { name: "writ", version }, revokes: [], root: root(),
  };
  return canonicalize(["commission", body, envelope("writ/commission", body)]);
}

/** What a campaign's baseline is, for the packages of this version. */
export function baselineOf(version) {
  return { code, product: { name: "writ", version }, runtime: hasher.digest("writ/commission-id", commissionLine(version)) };
}

/** The texts of an anchor, and of a package that claims no breach but `zeros`. The records come after `before`, a commission and a start. */
export function produce(records, scope = "ledger", { before = [], zeros = {}, version = "1" } = {}) {
  const commissioning = commissionLine(version);
  const commission = hasher.digest("writ/commission-id", commissioning);
  const all = [...before, { type: "commission", commission }, { type: "start", commission, code }, ...records];
  const lines = all.map((record, index) => canonicalize({ ...record, index, time, tenant: "t" }));
  const tree = new Tree(hasher);
  for (const line of lines) tree.addLeaf(Buffer.from(line));
  const checkpoint = { commission, ledger: "l", root: tree.root(), size: tree.size, time };
  const scopeLine = canonicalize(["scope", scope]);
  const claim = {
    checkpoint: hasher.digest("writ/checkpoint-id", canonicalize(checkpoint)),
    records: tree.size,
    selection: hasher.digest("writ/selection", `${scopeLine}\n`),
    zeros: { approvals_without_evidence: 0, cross_tenant_escapes: 0, false_authorizations: 0, unauthorized_executions: 0, unexplained_outcomes: 0, ...zeros },
  };
  const signed = (tag, body) => canonicalize([tag, body, sign(ml_dsa87, instance, `writ/${tag}`, body)]);
  return {
    anchor: JSON.stringify({ format: "writ-anchor", version: 1, roots: [root()], revoked: [] }),
    evidence: ['["writ-evidence",1]', signed("checkpoint", checkpoint), commissioning, scopeLine, ...lines, signed("claim", claim), ""].join("\n"),
  };
}

export const platform = { hasher, shelf: new Shelf(newCedar()) };

/** The report on a package of these records. Findings come back with `false-claim`, since it claims none. */
export function reportOn(records, scope) {
  return reportOnTexts(produce(records, scope));
}

export function reportOnTexts({ anchor, evidence, earlier }) {
  return verify(platform, { anchor: sourceOf(anchor), evidence: sourceOf(evidence), earlier: earlier && sourceOf(earlier, 7), settings: { at } });
}

/** The names of the findings on these records, or the code that they are refused with. */
export function resultOf(...records) {
  const { findings, code } = reportOn(records);
  return findings?.map(({ finding }) => finding) ?? code;
}

/** For each Cedar text, a run under it with one decision that has the given verdict. */
export function decisionsUnder(cases) {
  return cases.flatMap(([text, verdict], number) => {
    const sources = [{ layer: "user", text }];
    const digest = hasher.digest("writ/policy", canonicalize(sources));
    const place = { run: `r${number}`, workspace: "/w" };
    return [{ type: "run", ...place }, { type: "policy", ...place, digest, sources }, { type: "decision", ...place, policy: digest, verdict, effects: [{ kind: "unknown" }] }];
  });
}
