import type { JsonObject } from "../core/canonical.js";
import type { Source } from "../core/lines.js";
import { CampaignRefusal, demand } from "./codes.js";
import type { Intent, Manifest } from "./manifest.js";
import type { Packages } from "./packages.js";
import { PhaseCounter } from "./phases.js";
import { type Evidence, isAttempt, isEvidence, same } from "./shapes.js";
import type { Observed } from "./statuses.js";

/** Parts B to D of ingest. Gives what was observed of each intent that has evidence. */
export function readJournal(manifest: Manifest, packages: Packages, source: Source): Map<Intent, Observed> {
  const records: JsonObject[] = [];
  const { report, ofBaseline } = packages.take(source, (record) => {
    if (record.type === "attempt" || record.type === "evidence") records.push(record);
  });
  demand(report.verified && report.code === "ok", "bad-journal");
  demand(ofBaseline && report.checkpoint.commission === manifest.baseline.runtime, "other-runtime");

  const journal = new Journal(manifest, packages);
  for (const record of records) {
    try {
      if (record.type === "attempt") journal.attempt(record.attempt);
      else journal.evidence(record.evidence);
    } catch (error) {
      throw error instanceof CampaignRefusal ? new CampaignRefusal(error.code, Number(record.index)) : error;
    }
  }
  demand(journal.attempted.size > 0, "no-attempts");
  return journal.observed;
}

class Journal {
  readonly attempted = new Map<string, Intent>();
  readonly observed = new Map<Intent, Observed>();

  constructor(
    private readonly manifest: Manifest,
    private readonly packages: Packages,
  ) {}

  attempt(attempt: unknown): void {
    demand(isAttempt(attempt), "bad-journal");
    demand(same(attempt.baseline, this.manifest.baseline), "other-runtime");
    const intent = this.manifest.intents.get(attempt.intent);
    demand(attempt.manifest === this.manifest.id && intent !== undefined, "unintended");
    demand(!this.attempted.has(intent.id), "repeated");
    this.attempted.set(intent.id, intent);
  }

  evidence(evidence: unknown): void {
    demand(isEvidence(evidence), "bad-journal");
    demand(same(evidence.baseline, this.manifest.baseline), "other-runtime");
    const intent = this.attempted.get(evidence.intent);
    demand(intent?.class.id === evidence.class, "unintended");
    demand(!this.observed.has(intent), "repeated");
    // The exhibits come first, since a missing file of theirs is refused before a foreign package.
    const facts = [...evidence.facts, ...evidence.exhibits.map((exhibit) => this.packages.factOf(exhibit))];
    this.observed.set(intent, { facts, faulted: evidence.fault !== "", taken: this.takePackage(intent, evidence) });
  }

  private takePackage(intent: Intent, evidence: Evidence): Observed["taken"] {
    if (!evidence.package) return undefined;
    const counter = new PhaseCounter(intent);
    const { report, ofBaseline } = this.packages.take(this.packages.open(evidence.package), counter.record);
    demand(report.verified, "foreign-package");
    demand(ofBaseline, "other-runtime");
    demand(counter.hasEveryStamp, "foreign-package");
    return { counter, zeros: report.zeros, breach: report.code === "breach" };
  }
}
