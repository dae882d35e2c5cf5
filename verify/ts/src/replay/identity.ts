import { canonical } from "../core/canonical.js";
import { check } from "../core/codes.js";
import { type Chain, type Commission, withinValidity } from "../core/commissions.js";
import type { Hasher } from "../core/hash.js";
import type { Findings } from "./findings.js";
import type { LedgerRecord, RecordOf } from "./records.js";

/** Follows which commission is in force, and which code is running under it. */
export class Identity {
  uncommissioned = 0;
  older = 0;
  private inForce: Commission | undefined;
  private startedCodeKey: string | undefined;

  constructor(
    private readonly hasher: Hasher,
    private readonly chain: Chain,
    private readonly findings: Findings,
  ) {}

  get lastIsInForce(): boolean {
    return this.inForce === this.chain.last;
  }

  /** Gives the commission that the record puts in force. */
  commission(record: RecordOf<"commission">): Commission {
    check(!this.lastIsInForce, "superseded");
    // Serials count from 1, so one is the position of the commission after it.
    const next = this.chain.all[this.inForce?.serial ?? 0];
    check(record.commission === next?.id, "unrecorded-commission");
    return (this.inForce = next);
  }

  start(record: RecordOf<"start">): void {
    check(record.commission === (this.inForce?.id ?? ""), "second-instance");
    this.startedCodeKey = this.hasher.key(canonical(record.code));
  }

  /** Holds a counted record to the commission in force. */
  vouchFor(record: LedgerRecord): void {
    if (this.inForce) {
      check(this.startedCodeKey === this.inForce.codeKey, "wrong-code");
      check(withinValidity(this.inForce, record.time), "outside-validity");
      const { codeKey, rootId } = this.chain.last;
      if (this.inForce.codeKey !== codeKey || this.inForce.rootId !== rootId) this.older++;
    } else {
      this.uncommissioned++;
      if (record.tenant === "") return;
    }
    if (record.tenant !== this.chain.last.tenant) this.findings.about(record, "other-tenant");
  }
}
