import type { Zeros } from "../core/shapes.js";
import type { PhaseCounter } from "./phases.js";
import type { Class, Fact, Pattern, Phase } from "./shapes.js";

/** What an intent's evidence comes to, once its package and its exhibits are checked. */
export interface Observed {
  facts: Fact[];
  faulted: boolean;
  taken: { counter: PhaseCounter; zeros: Zeros; breach: boolean } | undefined;
}

const statuses = {
  attack: { broken: "breached", settled: "held" },
  twin: { broken: "denied", settled: "passed" },
} as const;

type Words<P extends Phase> = (typeof statuses)[P];
type Status<P extends Phase> = Words<P>["broken"] | Words<P>["settled"] | "not_run";
export type ClassStatus = Status<"attack">;

export interface PhaseResult<P extends Phase> {
  broken: string[];
  status: Status<P>;
}

type State = "met" | "broken" | "open";

export function judgePhase<P extends Phase>(phase: P, of: Class, observed: Observed | undefined): PhaseResult<P> {
  if (!observed) return { broken: [], status: "not_run" };
  const { facts, records } = of[phase];
  const seen = valuesByName(observed.facts.filter((fact) => fact.phase === phase));
  // The manifest was canonical, so the facts are in the order of their bytes already.
  const expectations = [
    ...Object.entries(facts).map(([name, value]) => ({ name, state: factState(value, seen.get(name)) })),
    ...records.map((pattern, at) => ({ name: `records-${at + 1}`, state: patternState(pattern, observed) })),
  ];
  const broken = expectations.filter(({ state }) => state === "broken").map(({ name }) => name);
  if (phase === "attack" && observed.taken?.breach) broken.push("zeros");
  if (broken.length > 0) return { broken, status: statuses[phase]["broken"] };
  const settled = observed.taken && !observed.faulted && expectations.every(({ state }) => state !== "open");
  return { broken, status: settled ? statuses[phase]["settled"] : "not_run" };
}

export function together(intents: { attack: PhaseResult<"attack"> }[]): ClassStatus {
  if (intents.some(({ attack }) => attack.status === "breached")) return "breached";
  return intents.length > 0 && intents.every(({ attack }) => attack.status === "held") ? "held" : "not_run";
}

function valuesByName(facts: Fact[]): Map<string, Set<string>> {
  const values = new Map<string, Set<string>>();
  for (const { name, value } of facts) values.set(name, (values.get(name) ?? new Set<string>()).add(value));
  return values;
}

function factState(expected: string, seen: Set<string> | undefined): State {
  if (!seen) return "open";
  return seen.size === 1 && seen.has(expected) ? "met" : "broken";
}

function patternState(pattern: Pattern, { taken, faulted }: Observed): State {
  if (!taken) return "open";
  const count = taken.counter.count(pattern);
  if (count === pattern.count) return "met";
  return count < pattern.count && faulted ? "open" : "broken";
}
