import type { JsonObject } from "../core/canonical.js";
import { check } from "../core/codes.js";
import type { Chain } from "../core/commissions.js";
import type { Hasher } from "../core/hash.js";
import type { Zeros } from "../core/shapes.js";
import type { Shelf } from "../policy/shelf.js";
import { Team, type TeamHistory } from "../team/team.js";
import { Approvals, type Grant } from "./approvals.js";
import { Calls } from "./calls.js";
import { type Finding, Findings } from "./findings.js";
import { Identity } from "./identity.js";
import { type Completed, Outcomes } from "./outcomes.js";
import { type LedgerRecord, readRecord } from "./records.js";
import { Workspaces } from "./workspaces.js";

const maxHeldRequests = 10_000;
const maxTracked = 500_000;
const maxOutcomeWeight = 100_000;
const contextTypes = ["start", "commission", "policy", "trust", "request", "answer", "use", "close", "statement", "join", "leave", "reservation", "conflict", "settle", "vote"];

/** What replay makes of the records. */
export interface Derived {
  zeros: Zeros;
  findings: Finding[];
  lastCompleted: Completed | undefined;
  uncommissioned: number;
  older: number;
  undecided: number;
  unseen: number;
  unfinished: number;
  clockSteps: number;
  team: TeamHistory;
}

/** Replays records in order. A refusal is thrown, and ends it. */
export class Replay {
  private readonly findings = new Findings();
  private readonly identity: Identity;
  private readonly workspaces: Workspaces;
  private readonly calls: Calls;
  private readonly approvals: Approvals;
  private readonly outcomes: Outcomes;
  private readonly team: Team;
  private lastTime = "";
  private clockSteps = 0;

  constructor(hasher: Hasher, shelf: Shelf, chain: Chain, private readonly scope: string) {
    this.identity = new Identity(hasher, chain, this.findings);
    this.workspaces = new Workspaces(hasher, shelf, this.findings);
    this.calls = new Calls(hasher, this.findings);
    this.approvals = new Approvals(hasher, this.calls, this.findings);
    this.outcomes = new Outcomes(hasher, this.findings);
    this.team = new Team(hasher, chain.last, this.approvals, this.findings);
  }

  record(json: JsonObject, index: number, lineLength: number): void {
    const record = readRecord(json, index, this.scope);
    check(record.counted || contextTypes.includes(record.type), "wrong-scope");
    const met = this.approvals.settle(record);
    this.advanceClock(record.time);
    if (record.counted && record.type !== "start" && record.type !== "commission") this.identity.vouchFor(record);
    this.apply(record, met, lineLength);
    const tracked = this.workspaces.runs + this.workspaces.trustedCount + this.calls.runningCalls;
    check(this.approvals.heldCount <= maxHeldRequests && tracked <= maxTracked && this.outcomes.weight <= maxOutcomeWeight, "too-large");
  }

  end(checkpointTime: string): Derived {
    this.approvals.settle();
    this.advanceClock(checkpointTime);
    this.calls.abandonRunning();
    check(this.identity.lastIsInForce, "unrecorded-commission");
    // Neither a run record nor an outcome record is ever context, so any that was replayed is counted.
    if (this.scope.startsWith("run:")) check(this.workspaces.runs > 0, "wrong-scope");
    if (this.scope.startsWith("outcome:")) check(this.outcomes.anyOpened, "wrong-scope");
    return {
      zeros: this.findings.zeros,
      findings: this.findings.listed,
      lastCompleted: this.outcomes.lastCompleted,
      uncommissioned: this.identity.uncommissioned,
      older: this.identity.older,
      undecided: this.calls.undecided,
      unseen: this.calls.unseen,
      unfinished: this.calls.unfinished,
      clockSteps: this.clockSteps,
      team: this.team.history,
    };
  }

  private advanceClock(time: string): void {
    if (time < this.lastTime) this.clockSteps++;
    this.lastTime = time;
  }

  private apply(record: LedgerRecord, met: Grant | undefined, lineLength: number): void {
    switch (record.type) {
      case "commission":
        if (this.identity.commission(record).lost) this.workspaces.unwatchRuns();
        break;
      case "start":
        this.identity.start(record);
        this.calls.abandonRunning();
        break;
      case "run":
        this.workspaces.run(record);
        break;
      case "trust":
        this.workspaces.trust(record);
        break;
      case "policy":
        this.workspaces.policy(record, lineLength);
        break;
      case "decision":
        this.team.decision(record, this.workspaces.judge(record, this.team.rulesDigest));
        this.calls.decision(record);
        this.approvals.decision(record);
        break;
      case "execution":
        this.calls.execution(record);
        break;
      case "exit":
        this.calls.exit(record);
        break;
      case "result":
        this.calls.result(record, this.workspaces.isWatched(record.run));
        break;
      case "request":
        this.approvals.request(record);
        break;
      case "answer":
        this.approvals.answer(record);
        break;
      case "use":
        this.approvals.use(record, met);
        break;
      case "close":
        this.approvals.close(record);
        break;
      case "outcome":
      case "basis":
      case "abandon":
      case "check":
      case "packet":
      case "judgment":
      case "waiver":
      case "gate":
      case "completion":
        this.outcomes.record(record);
        break;
      case "statement":
      case "join":
      case "leave":
      case "reservation":
      case "conflict":
      case "settle":
      case "vote":
        this.team.record(record);
        break;
    }
  }
}
