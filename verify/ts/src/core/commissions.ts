import { canonical, type Json } from "./canonical.js";
import { check } from "./codes.js";
import type { Hasher } from "./hash.js";
import { type Anchor, rootId } from "./inputs.js";
import type { Line, LineReader } from "./lines.js";
import { type CommissionBody, isCommissionLine, tagOf } from "./shapes.js";
import { hasEveryLeg, signedByRoot, signedMessage } from "./signatures.js";

const maxCommissions = 10_000;

/** What is kept of a commission: nothing whose size the package chooses. */
export interface Commission extends Omit<CommissionBody, "code" | "revokes" | "root"> {
  id: string;
  line: number;
  rootId: string;
  /** Stands for the code identity. */
  codeKey: string;
}

export interface Chain {
  all: Commission[];
  last: Commission;
  /** The last commission's code identity. */
  code: Record<string, string>;
}

/**
 * Check C: reads the commissions, and gives the line that ends them. `signed` has the ids of those whose envelopes have
 * verified, here or in another package: an id covers the root, the body and the envelope, though not the anchor.
 */
export function readChain(hasher: Hasher, anchor: Anchor, lines: LineReader, signed: Set<string>): { chain: Chain; following: Line } {
  const all: Commission[] = [];
  let code = {};
  let line = lines.next();
  for (; tagOf(line.value) === "commission"; line = lines.next()) {
    check(all.length < maxCommissions, "too-large");
    const id = hasher.digest("writ/commission-id", line.bytes);
    const { body, signer } = signedByAnchoredRoot(hasher, anchor, line.value, signed.has(id));
    signed.add(id);
    check(follows(body, all.at(-1)), "broken-chain");
    check(body.product.name === "writ", "wrong-product");
    const { custody, head, key, ledger, tenant, lost, not_before, not_after, previous, product, serial } = body;
    all.push({
      custody, head, key, ledger, tenant, lost, not_before, not_after, previous, product, serial, id,
      line: lines.number,
      rootId: signer,
      codeKey: hasher.key(canonical(body.code)),
    });
    code = body.code;
  }
  const last = all.at(-1);
  check(last !== undefined, "malformed-line");
  return { chain: { all, last, code }, following: line };
}

export function withinValidity(commission: Commission, time: string): boolean {
  return commission.not_before <= time && time < commission.not_after;
}

function signedByAnchoredRoot(hasher: Hasher, anchor: Anchor, line: Json, verifiedBefore: boolean): { body: CommissionBody; signer: string } {
  const value: unknown = line;
  check(isCommissionLine(value), "malformed-line");
  const [, body, legs] = value;
  const signer = rootId(hasher, body.root);
  const root = anchor.roots.get(signer);
  check(root !== undefined, "unknown-root");
  check(hasEveryLeg(legs), "incomplete-envelope");
  check(verifiedBefore || signedByRoot(root, signedMessage("writ/commission", body), legs), "bad-root-signature");
  return { body, signer };
}

function follows(body: CommissionBody, before: Commission | undefined): boolean {
  if (!before) return body.serial === 1 && body.previous === "";
  return (
    body.serial === before.serial + 1 &&
    body.previous === before.id &&
    body.ledger === before.ledger &&
    body.tenant === before.tenant &&
    body.head.size > before.head.size
  );
}
