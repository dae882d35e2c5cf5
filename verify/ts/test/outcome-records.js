// The records of one outcome, each of which takes the members to change.
import canonicalize from "canonicalize";
import { hasher } from "./support.js";

export const tree = "a".repeat(40);
export const commit = "b".repeat(64);
const plan = { title: "Add a flag" };
export const terms = { outcome: "o", workspace: "/w", plan: hasher.digest("writ/plan", canonicalize(plan)), checks: ["tests"], rules: ["style"], criteria: ["works"] };
const held = { basis: hasher.digest("writ/basis", canonicalize(terms)) };
const inRound = { ...held, tree, round: "1" };
const maker = (type, members) => (changes) => ({ type, outcome: "o", ...members, ...changes });

export const outcome = maker("outcome", { workspace: "/w", plan });
export const basis = maker("basis", { workspace: "/w", terms });
export const check = maker("check", { ...inRound, name: "tests", passed: true });
export const packet = maker("packet", { ...inRound, packet: "p", questions: ["style", "works"] });
export const judgment = maker("judgment", { ...held, packet: "p", passed: ["style", "works"] });
export const waiver = maker("waiver", { ...held, questions: ["style", "works"] });
export const gate = maker("gate", { ...inRound, clear: true });
export const completion = maker("completion", { ...held, workspace: "/w", tree, commit });
export const abandon = maker("abandon", {});

export const completedOutcome = [outcome(), basis(), check(), packet(), judgment(), gate(), completion()];
