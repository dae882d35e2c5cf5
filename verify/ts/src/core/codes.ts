/** Each result code, with its message. */
export const messages = {
  "ok": "The evidence supports its claim, and shows no breach.",
  "breach": "The evidence supports its claim, which is that there was a breach.",
  "too-large": "The package is past one of the format's limits.",
  "converted-text": "The file has a byte-order mark or Windows line ends, so something converted it as text. Copy it again as binary.",
  "truncated": "The package ends too soon.",
  "not-canonical": "A line is not canonical JSON.",
  "not-a-package": "The file is not a Writ package.",
  "unknown-version": "The package has a version that this verifier does not know.",
  "malformed-line": "A line is out of place, or does not have its shape.",
  "unknown-root": "A commission is from a root that the anchor does not list.",
  "incomplete-envelope": "A commission does not have the root's three signatures, once each and in order.",
  "bad-root-signature": "One of the root's signatures does not verify.",
  "broken-chain": "A commission does not follow the one before it.",
  "wrong-product": "A commission is for another product.",
  "wrong-commission": "The checkpoint does not belong to the last commission.",
  "bad-checkpoint-signature": "The checkpoint's signature does not verify.",
  "revoked": "The checkpoint rests on a key that the anchor revokes.",
  "outside-validity": "Something was signed or recorded outside its commission's validity.",
  "from-the-future": "The checkpoint is dated after the time to judge by.",
  "stale": "The checkpoint is older than was required.",
  "wrong-tenant": "The evidence is not the required tenant's.",
  "wrong-custody": "The root does not have the required custody.",
  "wrong-code": "The code identity is not the one that was commissioned or required.",
  "wrong-scope": "The package does not hold the scope that was stated or required.",
  "wrong-index": "A record is missing, repeated or out of order.",
  "bad-gap": "Records are left out where they may not be.",
  "missing-records": "The package has fewer records than its checkpoint.",
  "tree-mismatch": "The records are not the ones that the checkpoint signs.",
  "history-skipped": "The package leaves out the point at which it must be compared with an earlier state.",
  "history-rewritten": "The ledger does not extend the one that the root commissioned.",
  "other-ledger": "The earlier checkpoint is from another ledger.",
  "rolled-back": "The ledger is shorter than the earlier checkpoint.",
  "forked": "The ledger does not extend the earlier checkpoint.",
  "bad-earlier-checkpoint": "The earlier checkpoint's signature does not verify.",
  "malformed-record": "A record does not have its shape.",
  "unknown-record": "A record has a type that this verifier does not know.",
  "policy-digest": "A policy's digest is not that of its rules.",
  "unrecorded-commission": "The ledger does not record the package's commissions.",
  "superseded": "The ledger records a later commission than the one that signs it.",
  "second-instance": "An instance started under a commission that was not in force.",
  "bad-statement-signature": "A signature on a registry, a mandate or the like does not verify.",
  "unauthorized-statement": "A statement lacks a signer that it needs, or is out of place.",
  "stale-statement": "A statement is older than the one in force, is repeated, or is about a conflict that has ended.",
  "widened-mandate": "A mandate gives more than the one that it was passed on from.",
  "false-conflict": "A recorded conflict is not the one that the detector finds.",
  "omitted-conflict": "An amount was reserved that the detector would have held.",
  "bad-hub-signature": "An enrolment, a vote or a reservation is not the hub's word to this machine.",
  "bad-witness": "The earlier checkpoint's countersignature is not that of this ledger's hub.",
  "bad-claim-signature": "The claim's signature does not verify.",
  "foreign-claim": "The claim was made about another package.",
  "false-claim": "The claim differs from what the evidence shows.",
  "trailing-data": "Something follows the claim.",
} as const;

export type Code = keyof typeof messages;

/** A failed check. Without a line, it is about the one just read. */
export class Refusal extends Error {
  constructor(
    readonly code: Code,
    readonly line?: number,
  ) {
    super(messages[code]);
  }
}

/** Something that leaves no report: bad usage, an unusable input, or a limit of this verifier. */
export class NoReport extends Error {}

/** What reading an input gives, or undefined if the input cannot be used. */
export function ifUsable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof NoReport) return undefined;
    throw error;
  }
}

export function check(holds: boolean, code: Code, line?: number): asserts holds {
  if (!holds) throw new Refusal(code, line);
}
