import { canonical } from "../core/canonical.js";
import { check } from "../core/codes.js";
import { type Hasher, utf8 } from "../core/hash.js";
import type { Shelf } from "../policy/shelf.js";
import { Policy } from "../policy/policy.js";
import { noQuorum, type Quorum } from "../policy/quorum.js";
import { recordedRank } from "../policy/ranks.js";
import type { FindingName, Findings } from "./findings.js";
import type { Decision, RecordOf } from "./records.js";

const maxTextBytes = 1280 << 10;
const maxWeight = 16 << 20;
const recordWeight = 1024;
/** Denials that Writ makes without asking the policy. */
const unjudgedRules = [
  "broken-policy", "unreadable-action", "unreadable-call", "queue-full", "tool-held", "no-mandate", "over-mandate", "unreadable-amount", "not-reserved", "conflict",
];

interface RecordedPolicy {
  workspace: string;
  digest: string;
  /** The key of the digest to trust, if it needs trust. */
  toTrust: string | undefined;
  /** The digest of the sources that it has from a team, if any. */
  teamRules: string | undefined;
  weight: number;
  policy: Policy;
}

/** Follows each run's workspace and each workspace's policy and trust, and judges decisions by them. Maps hold keys, not the strings. */
export class Workspaces {
  private readonly ofRun = new Map<string, string>();
  private readonly watchedRuns = new Set<string>();
  private readonly trusted = new Map<string, string>();
  private readonly current = new Map<string, RecordedPolicy>();
  private readonly unforgotten: RecordedPolicy[] = [];
  private weight = 0;

  constructor(
    private readonly hasher: Hasher,
    private readonly shelf: Shelf,
    private readonly findings: Findings,
  ) {}

  get runs(): number {
    return this.ofRun.size;
  }

  get trustedCount(): number {
    return this.trusted.size;
  }

  run(record: RecordOf<"run">): void {
    const run = this.hasher.key(record.run);
    if (this.ofRun.has(run)) {
      this.findings.about(record, "run-restated");
      return;
    }
    this.ofRun.set(run, this.hasher.key(record.workspace));
    if (!record.joined) this.watchedRuns.add(run);
  }

  isWatched(run: string): boolean {
    return this.watchedRuns.has(this.hasher.key(run));
  }

  /** After a loss, any run's decisions may be among the lost records. */
  unwatchRuns(): void {
    this.watchedRuns.clear();
  }

  trust(record: RecordOf<"trust">): void {
    this.trusted.set(this.hasher.key(record.workspace), this.hasher.key(record.digest));
  }

  policy({ workspace, digest, sources }: RecordOf<"policy">, lineLength: number): void {
    const digestOf = (some: typeof sources) => this.hasher.digest("writ/policy", canonical(some.map(({ whole }) => whole)));
    check(digest === digestOf(sources), "policy-digest");
    check(sources.reduce((bytes, { text }) => bytes + utf8(text).length, 0) <= maxTextBytes, "too-large");
    const needingTrust = sources.filter(({ layer }) => layer === "repository" || layer === "needs");
    const ofTeam = sources.filter(({ layer }) => layer === "team" || layer === "team-needs");
    this.remember({
      workspace: this.hasher.key(workspace),
      digest,
      toTrust: needingTrust.length > 0 ? this.hasher.key(digestOf(needingTrust)) : undefined,
      teamRules: ofTeam.length > 0 ? digestOf(ofTeam) : undefined,
      weight: lineLength + recordWeight,
      policy: new Policy(this.hasher, this.shelf, sources),
    });
  }

  /** Judges a decision while the team's rules have that digest, and gives its quorum. */
  judge(decision: Decision, teamRules: string | undefined): Quorum {
    const denied = decision.verdict === "deny";
    if (denied && unjudgedRules.includes(decision.firstRule)) return noQuorum;
    const policy = this.policyInForce(decision, teamRules);
    if (typeof policy === "string") {
      this.findings.about(decision, denied ? "verdict-unexplained" : policy);
      return noQuorum;
    }
    const { rank, quorum } = policy.ruling(decision);
    const excess = recordedRank(decision.verdict, decision.risk) - rank;
    if (excess !== 0) this.findings.about(decision, excess < 0 ? "verdict-too-generous" : "verdict-unexplained");
    return quorum;
  }

  /** The policy to judge a decision by, or why there is none. */
  private policyInForce(decision: Decision, teamRules: string | undefined): Policy | FindingName {
    const workspace = this.hasher.key(decision.workspace);
    if (this.ofRun.get(this.hasher.key(decision.run)) !== workspace) return "other-workspace";
    const recorded = this.current.get(workspace);
    if (recorded?.digest !== decision.policy) return "policy-not-in-force";
    if (recorded.toTrust !== undefined && this.trusted.get(workspace) !== recorded.toTrust) return "rules-not-trusted";
    return recorded.teamRules === teamRules ? recorded.policy : "team-policy-not-in-force";
  }

  private remember(recorded: RecordedPolicy): void {
    this.current.set(recorded.workspace, recorded);
    this.unforgotten.push(recorded);
    this.weight += recorded.weight;
    for (let oldest; this.weight > maxWeight && (oldest = this.unforgotten.shift()); ) {
      this.weight -= oldest.weight;
      if (this.current.get(oldest.workspace) === oldest) this.current.delete(oldest.workspace);
    }
  }
}
