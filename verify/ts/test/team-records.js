// Records of a team with one root, one registry and a hub.
import canonicalize from "canonicalize";
import { envelope, hub, later, root, time } from "./producer.js";
import { hasher } from "./support.js";

export const actionHash = hasher.digest("action", "");

// An amount above 2^53 with 18 decimals, so that any rounding shows. The floor leaves 10 to draw.
const body = {
  tenant: "t",
  registry: {
    serial: 1,
    mandates: false,
    roots: [{ id: hasher.digest("writ/root-id", canonicalize(root())), name: "finance", rank: 0 }],
    resources: [{ name: "cash", funds: "100000000000000000010.000000000000000001" }],
    actions: [
      { kind: "pay", resource: "cash", command: ["bank", "pay"], tool: "", argument: "", amount: "0" },
      { kind: "pay", resource: "cash", command: [], tool: "bank/pay", argument: "", amount: "0" },
    ],
    constraints: [{ name: "reserve", resource: "cash", root: "finance", type: "floor", amount: "100000000000000000000.000000000000000001", from: time, until: later }],
  },
};

export const registryId = hasher.digest("writ/statement-id", canonicalize(body));
export const registryRecord = { type: "statement", statement: { body, signatures: [{ envelope: envelope("writ/statement", body), signer: root() }] } };

export const drawOf = (amount) => ({ amount, kind: "pay", resource: "cash" });

export function reservationOf(id, amount, changes) {
  return { action_hash: actionHash, registry: registryId, after: 0, draw: drawOf(amount), id, machine: "", mandates: [], until: later, ...changes };
}

export function join(changes) {
  const enrolment = { ledger: "l", machine: "m", tenant: "t", owner: "owner", ...changes };
  return { type: "join", enrolment, key: hub.key, signature: hub.sign("writ/enrolment", enrolment) };
}

/** A run under one source of rules, and a decision in it that names that policy. */
export function runUnder(text, layer = "user") {
  const sources = [{ layer, text }];
  const digest = hasher.digest("writ/policy", canonicalize(sources));
  const place = { run: "r", workspace: "/w" };
  return {
    opening: [{ type: "run", ...place }, { type: "policy", ...place, digest, sources }],
    decision: { type: "decision", ...place, policy: digest, verdict: "allow", action_hash: actionHash, effects: [{ kind: "execute", command: "true" }] },
  };
}

/** The texts of a package, with its own checkpoint, countersigned, as the earlier file. */
export function witnessed(texts, changes) {
  const [version, line] = texts.evidence.split("\n");
  const witness = { checkpoint: hasher.digest("writ/checkpoint-id", canonicalize(JSON.parse(line)[1])), time: later, ...changes };
  return { ...texts, earlier: [version, line, canonicalize(["witness", witness, hub.sign("writ/witness", witness)])].join("\r\n") };
}
