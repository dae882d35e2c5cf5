import { check } from "../core/codes.js";
import type { Commission } from "../core/commissions.js";
import type { Hasher } from "../core/hash.js";
import { signedByInstance } from "../core/signatures.js";
import type { Quorum } from "../policy/quorum.js";
import type { Approvals } from "../replay/approvals.js";
import type { FindingName, Findings } from "../replay/findings.js";
import type { Decision, RecordOf } from "../replay/records.js";
import { faultsOf } from "./decisions.js";
import { admitConflict, hold, reserve, settle } from "./reservations.js";
import { type Hub, TeamState } from "./state.js";
import { applyStatement, verifyStatement } from "./statements.js";

type TeamRecord = RecordOf<"statement" | "join" | "leave" | "reservation" | "conflict" | "settle" | "vote">;

/** What the report says of the team. */
export interface TeamHistory {
  lastJoined: Hub | undefined;
  registry: string | undefined;
  anyRegistry: boolean;
  reservedAtHub: number;
  leavings: number;
}

/** Follows the team that a ledger belongs to, and its hub's word. */
export class Team {
  private state: TeamState;
  private readonly past: Omit<TeamHistory, "registry"> = { lastJoined: undefined, anyRegistry: false, reservedAtHub: 0, leavings: 0 };
  /** An index that outlasts a leaving, so that a hub's reservation cannot be recorded twice. */
  private lastReservation = -1;

  constructor(
    private readonly hasher: Hasher,
    private readonly commission: Commission,
    private readonly approvals: Approvals,
    private readonly findings: Findings,
  ) {
    this.state = new TeamState(hasher);
  }

  get history(): TeamHistory {
    return { ...this.past, registry: this.state.registry?.id };
  }

  /** The digest of the team policy's sources, if there is one. */
  get rulesDigest(): string | undefined {
    return this.state.policy?.digest;
  }

  decision(decision: Decision, quorum: Quorum): void {
    for (const fault of faultsOf(this.state, this.approvals, decision, quorum)) this.findings.about(decision, fault);
  }

  record(record: TeamRecord): void {
    const fault = this.apply(record);
    if (fault) this.findings.about(record, fault);
  }

  private apply(record: TeamRecord): FindingName | undefined {
    switch (record.type) {
      case "statement":
        return this.statement(record);
      case "join":
        return this.join(record);
      case "leave":
        this.state = new TeamState(this.hasher);
        this.approvals.dropBackings();
        this.past.leavings++;
        return undefined;
      case "reservation":
        return this.reservation(record);
      case "conflict":
        admitConflict(this.hasher, this.state, record);
        return undefined;
      case "settle":
        return settle(this.state, record);
      case "vote":
        this.checkHubsWord("writ/vote", record.vote, record.signature);
        return this.approvals.vote(record) ? undefined : "vote-without-request";
    }
  }

  private statement({ statement }: RecordOf<"statement">): FindingName | undefined {
    applyStatement(this.hasher, this.state, statement.body, verifyStatement(this.hasher, statement));
    // No statement is accepted without a registry.
    this.past.anyRegistry = true;
    return this.meet(statement.body.tenant);
  }

  private join({ enrolment, key, signature }: RecordOf<"join">): FindingName | undefined {
    const { ledger, machine, owner, tenant } = enrolment;
    check(!this.state.hub && !this.state.registry, "unauthorized-statement");
    check(ledger === this.commission.ledger && signedByInstance(key, "writ/enrolment", enrolment, signature), "bad-hub-signature");
    this.past.lastJoined = this.state.hub = { key, machine, owner, tenant };
    return this.meet(tenant);
  }

  private reservation(record: RecordOf<"reservation">): FindingName | undefined {
    const { reservation, signature, index } = record;
    const before = this.lastReservation;
    this.lastReservation = index;
    if (!this.state.hub) return reserve(this.state, record);
    this.checkHubsWord("writ/reservation", reservation, signature);
    check(before < reservation.after && reservation.after <= index, "bad-hub-signature");
    hold(this.state, reservation, []);
    this.past.reservedAtHub++;
    return undefined;
  }

  private checkHubsWord(label: string, body: { machine: string }, signature: string): void {
    const { hub } = this.state;
    check(hub?.machine === body.machine && signedByInstance(hub.key, label, body, signature), "bad-hub-signature");
  }

  private meet(tenant: string): FindingName | undefined {
    this.state.tenant ??= this.commission.tenant === "local" ? tenant : this.commission.tenant;
    return tenant === this.state.tenant ? undefined : "other-tenant";
  }
}
