import { canonical } from "../core/canonical.js";
import type { Hasher } from "../core/hash.js";
import type { Findings } from "./findings.js";
import type { RecordOf } from "./records.js";
import { Round } from "./round.js";

type OutcomeRecord = RecordOf<"outcome" | "basis" | "abandon" | "check" | "packet" | "judgment" | "waiver" | "gate" | "completion">;

export interface Completed {
  commit: string;
  tree: string;
}

/** A basis, with all that lapses when another replaces it. But for the digest, its strings are keys. */
interface Basis {
  digest: string;
  checks: string[];
  rules: string[];
  criteria: string[];
  waived: Set<string>;
  round?: Round;
}

interface Outcome {
  workspace: string;
  plan: string;
  basis?: Basis;
}

/** Follows each outcome from its plan, through its basis and gates, to its completion. */
export class Outcomes {
  /** Of all that are open. */
  weight = 0;
  anyOpened = false;
  lastCompleted: Completed | undefined;
  private readonly open = new Map<string, Outcome>();

  constructor(
    private readonly hasher: Hasher,
    private readonly findings: Findings,
  ) {}

  record(record: OutcomeRecord): void {
    const id = this.hasher.key(record.outcome);
    this.weight -= weightOf(this.open.get(id));
    this.apply(record, id);
    this.weight += weightOf(this.open.get(id));
  }

  private apply(record: OutcomeRecord, id: string): void {
    const outcome = this.open.get(id);
    const held = "basis" in record && outcome?.basis?.digest === record.basis ? outcome.basis : undefined;
    switch (record.type) {
      case "outcome":
        this.anyOpened = true;
        this.open.set(id, { workspace: this.hasher.key(record.workspace), plan: this.hasher.digest("writ/plan", canonical(record.plan)) });
        break;
      case "basis":
        this.basis(record, outcome);
        break;
      case "abandon":
        this.open.delete(id);
        break;
      case "check":
        if (held) this.enter(record, held).check(this.hasher.key(record.name), record.passed);
        break;
      case "packet":
        if (held) this.enter(record, held).ask(this.hasher.key(record.packet), this.keys(record.questions));
        break;
      case "judgment":
        if (!held?.round?.judge(this.hasher.key(record.packet), this.keys(record.passed))) this.findings.about(record, "judgment-without-packet");
        break;
      case "waiver":
        if (held) for (const question of this.keys(record.questions)) held.waived.add(question);
        else this.findings.about(record, "waiver-without-basis");
        break;
      case "gate":
        this.gate(record, held);
        break;
      case "completion":
        this.completion(record, outcome, held?.round);
        this.open.delete(id);
        break;
    }
  }

  private basis(record: RecordOf<"basis">, outcome: Outcome | undefined): void {
    const { terms } = record;
    const agrees = terms.outcome === record.outcome && terms.workspace === record.workspace;
    if (!agrees || outcome?.plan !== terms.plan || outcome.workspace !== this.hasher.key(record.workspace)) {
      this.findings.about(record, "basis-without-plan");
      return;
    }
    outcome.basis = {
      digest: this.hasher.digest("writ/basis", canonical(terms.whole)),
      checks: this.keys(terms.checks),
      rules: this.keys(terms.rules),
      criteria: this.keys(terms.criteria),
      waived: new Set(),
    };
  }

  private gate(record: RecordOf<"gate">, held: Basis | undefined): void {
    const round = held && this.enter(record, held);
    if (round) round.clear = record.clear;
    if (record.clear && !(round && isMet(held, round, new Set(this.keys(record.untouched))))) this.findings.about(record, "clear-without-evidence");
  }

  private completion(record: RecordOf<"completion">, outcome: Outcome | undefined, round: Round | undefined): void {
    const { workspace, commit, tree } = record;
    const covered = round?.clear && round.tree === this.hasher.key(tree) && outcome?.workspace === this.hasher.key(workspace);
    if (!covered) this.findings.about(record, "completion-without-gate");
    this.lastCompleted = { commit, tree };
  }

  private enter(record: { tree: string; round: string }, basis: Basis): Round {
    const tree = this.hasher.key(record.tree);
    const id = this.hasher.key(record.round);
    if (basis.round?.tree !== tree || basis.round.id !== id) basis.round = new Round(tree, id);
    return basis.round;
  }

  private keys(strings: string[]): string[] {
    return strings.map((string) => this.hasher.key(string));
  }
}

function isMet({ checks, rules, criteria, waived }: Basis, round: Round, untouched: Set<string>): boolean {
  const isSettled = (question: string) => waived.has(question) || round.standingOf(question) === "passed";
  const isExcused = (rule: string) => untouched.has(rule) && round.standingOf(rule) === "unasked";
  return checks.every((name) => round.passedChecks.has(name)) && criteria.every(isSettled) && rules.every((rule) => isSettled(rule) || isExcused(rule));
}

function weightOf(outcome: Outcome | undefined): number {
  if (!outcome) return 0;
  if (!outcome.basis) return 1;
  const { checks, rules, criteria, waived, round } = outcome.basis;
  return 1 + checks.length + rules.length + criteria.length + waived.size + (round?.weight ?? 0);
}
