import type { Hasher } from "../core/hash.js";
import { Backing } from "./backing.js";
import type { Calls } from "./calls.js";
import type { FindingName, Findings } from "./findings.js";
import type { Decision, LedgerRecord, RecordOf } from "./records.js";

type Answer = RecordOf<"answer">;
type Use = RecordOf<"use">;

/** The action hash and the run are keys. */
interface Request {
  actionHash: string;
  run: string;
  expires: string;
  state: "open" | "once" | "run" | "rejected";
  /** The index that it has been held since. */
  asked: number;
  lastVote: string;
}

/** The record that made a use due: a granted review, or an answer at the agent's prompt. */
export type Grant = Decision | (Answer & { afterRejection: boolean });

const stateAfter = new Map<string, Request["state"]>([["reject", "rejected"], ["once", "once"], ["always", "once"], ["run", "run"]]);

/** Follows each request from its review to its answer and use. */
export class Approvals {
  private readonly held = new Map<string, Request>();
  private backings = new WeakMap<Request, Backing>();
  private due: Grant | undefined;
  private lastReview: Decision | undefined;

  constructor(
    private readonly hasher: Hasher,
    private readonly calls: Calls,
    private readonly findings: Findings,
  ) {}

  get heldCount(): number {
    return this.held.size;
  }

  /** Ends the use that is due, and gives its grant if the next record, which the end has none of, meets it. */
  settle(next?: LedgerRecord): Grant | undefined {
    const { due } = this;
    if (!due) return undefined;
    this.due = undefined;
    const by = due.type === "decision" ? "operator" : "agent-prompt";
    if (next?.type === "use" && directlyFollows(next, due) && next.call === due.call && next.by === by) return due;
    this.findings.add("grant-without-use", due.index);
    return undefined;
  }

  decision(decision: Decision): void {
    if (decision.verdict !== "review") return;
    this.lastReview = decision;
    if (decision.route === "granted") this.due = decision;
  }

  request(record: RecordOf<"request">): void {
    const id = this.hasher.key(record.request);
    const before = this.held.get(id);
    if (!before && !(this.lastReview && directlyFollows(record, this.lastReview))) this.findings.about(record, "request-without-decision");
    const request: Request = {
      actionHash: this.hasher.key(record.actionHash),
      run: this.hasher.key(record.run),
      expires: record.expires,
      state: before?.state === "rejected" ? "rejected" : "open",
      asked: before?.asked ?? record.index,
      lastVote: before?.lastVote ?? "",
    };
    this.held.set(id, request);
    if (before?.actionHash === request.actionHash) this.backings.set(request, this.backingOf(before));
  }

  /** Takes a vote that the hub has signed, and tells whether it is for a request that awaits it. */
  vote({ vote, mandate }: RecordOf<"vote">): boolean {
    const request = this.fitted({ request: vote.request, actionHash: vote.action_hash });
    if (request?.asked !== vote.asked || request.state !== "open" || request.lastVote >= vote.time) return false;
    request.lastVote = vote.time;
    this.backingOf(request).vote(vote.person, vote.yes, mandate);
    return true;
  }

  /** Who stands behind the request that a decision fits, and whether it is granted for a whole run. */
  behind(decision: Decision): { votes: ReadonlyMap<string, string>; mandate: string; forRun: boolean } | undefined {
    const request = this.fitted(decision);
    if (!request) return undefined;
    const { votes, mandate } = this.backingOf(request);
    return { votes, mandate, forRun: request.state === "run" };
  }

  /** Takes the votes and the mandate from every request. */
  dropBackings(): void {
    this.backings = new WeakMap();
  }

  close(record: { request: string }): void {
    this.held.delete(this.hasher.key(record.request));
  }

  answer(record: Answer): void {
    const supported = record.by === "operator" ? this.answerByOperator(record) : this.answerAtPrompt(record);
    if (!supported) this.findings.about(record, "answer-without-request");
  }

  use(record: Use, met: Grant | undefined): void {
    const request = record.by === "operator" ? this.fitted(record) : undefined;
    if (!met) this.findings.about(record, "use-without-decision");
    else if (met.type === "decision") {
      const fault = this.faultOfGrant(record, request, met);
      if (fault) this.findings.about(record, fault);
    }
    if (request?.state === "once") this.close(record);
    if (met?.type === "answer" && met.afterRejection) this.calls.permitCall(record);
    else if (met) this.calls.permitUse(record, met.type === "decision" ? this.calls.footprint(met) : undefined);
  }

  private faultOfGrant(use: Use, request: Request | undefined, decision: Decision): FindingName | undefined {
    if (request?.state !== "once" && request?.state !== "run") return "use-without-grant";
    if (use.time >= request.expires) return "grant-expired";
    if (request.state === "once") return undefined;
    if (request.run !== this.hasher.key(use.run)) return "grant-of-another-run";
    return decision.risk === "high" ? "risk-too-high" : undefined;
  }

  private answerByOperator(record: Answer): boolean {
    const request = this.fitted(record);
    const state = stateAfter.get(record.answer);
    if (!request || !state || record.time >= request.expires) return false;
    if (state !== "rejected" && request.state !== "open" && request.state !== "rejected") return false;
    request.expires = record.expires;
    request.state = state;
    this.backingOf(request).answer(record.mandate, state === "rejected");
    return true;
  }

  private answerAtPrompt(record: Answer): boolean {
    const request = this.held.get(this.hasher.key(record.request));
    if (record.answer === "declined") {
      if (request?.state === "open" && request.run === this.hasher.key(record.run)) this.close(record);
      return true;
    }
    if (record.answer !== "once") return false;
    if (request?.state === "open" || request?.state === "once") this.close(record);
    if (!record.counted) return true;
    this.due = { ...record, afterRejection: request?.state === "rejected" };
    return this.calls.takePrompt(record);
  }

  private backingOf(request: Request): Backing {
    const backing = this.backings.get(request) ?? new Backing();
    this.backings.set(request, backing);
    return backing;
  }

  private fitted(record: { request: string; actionHash: string }): Request | undefined {
    const request = this.held.get(this.hasher.key(record.request));
    return request?.actionHash === this.hasher.key(record.actionHash) ? request : undefined;
  }
}

/** Whether a record has the next index after another, and is about the same request. */
function directlyFollows(record: Use | RecordOf<"request">, before: Grant): boolean {
  return record.index === before.index + 1 && record.run === before.run && record.request === before.request && record.actionHash === before.actionHash;
}
