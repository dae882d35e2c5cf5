import { bytesToHex, hexToBytes } from "@noble/hashes/utils.js";
import type { Shelf } from "../policy/shelf.js";
import { Replay } from "../replay/replay.js";
import { canonical, isObject, type JsonObject } from "./canonical.js";
import { check, NoReport, Refusal } from "./codes.js";
import { type Chain, readChain, withinValidity } from "./commissions.js";
import type { Hasher } from "./hash.js";
import { type Anchor, keyId, readAnchor, readEarlier } from "./inputs.js";
import { lineFeed, LineReader, type Source } from "./lines.js";
import { refusedReport, type Report, verifiedReport } from "./report.js";
import { parseRequirements, type Requirements, type Settings } from "./requirements.js";
import {
  type Checkpoint, type EarlierCheckpoint, isCheckpointLine, isClaimLine, isGapLine, isScopeLine, isVersionLine, type SignedCheckpoint, tagOf,
} from "./shapes.js";
import { signedByInstance } from "./signatures.js";
import { Tree } from "./tree.js";

/** What differs between Node and a browser. */
export interface Platform {
  hasher: Hasher;
  shelf: Shelf;
}

export interface Inputs {
  evidence: Source;
  anchor: Source;
  earlier: Source | undefined;
  settings: Settings;
}

/** What a package is held to. */
export interface Terms {
  required: Requirements;
  anchor: Anchor;
  earlier: EarlierCheckpoint | undefined;
}

/** Is shown a package as it is read. What it sees means nothing unless the package then verifies. */
export interface Observer {
  chain(chain: Chain): void;
  record(record: JsonObject, line: Uint8Array): void;
}

/** The lines before the records, once they have passed checks A to C. */
interface Preamble {
  checkpoint: SignedCheckpoint;
  checkpointId: string;
  chain: Chain;
  scope: string;
  scopeLine: Uint8Array;
}

const checkpointLine = 2;
const noLine = 0;

/** Verifies a package. Throws NoReport where the specification has no report. */
export function verify(platform: Platform, inputs: Inputs): Report {
  return verifyUnder(platform, readTerms(platform.hasher, inputs), inputs.evidence, new Set());
}

/** Throws NoReport for a setting, an anchor or an earlier file that is not one. */
export function readTerms(hasher: Hasher, { settings, anchor, earlier }: Omit<Inputs, "evidence">): Terms {
  return { required: parseRequirements(settings, Date.now()), anchor: readAnchor(hasher, anchor), earlier: earlier && readEarlier(earlier) };
}

/** Packages that share `signedCommissions` have each commission's envelope verified once. */
export function verifyUnder(platform: Platform, terms: Terms, evidence: Source, signedCommissions: Set<string>, observer?: Observer): Report {
  const { hasher } = platform;
  const { required, anchor, earlier } = terms;
  const lines = new LineReader(evidence);
  try {
    const preamble = readPreamble(hasher, anchor, lines, signedCommissions);
    observer?.chain(preamble.chain);
    checkCheckpoint(hasher, anchor, preamble, required);
    checkRequirements(preamble, required);
    return checkEvidence(platform, preamble, earlier, lines, observer);
  } catch (error) {
    if (error instanceof Refusal) return refusedReport(error.code, error.line ?? lines.number);
    throw error;
  }
}

/** Checks A to C. */
function readPreamble(hasher: Hasher, anchor: Anchor, lines: LineReader, signedCommissions: Set<string>): Preamble {
  const version = lines.next().value;
  check(tagOf(version) === "writ-evidence", "not-a-package");
  check(isVersionLine(version), "unknown-version");
  const second: unknown = lines.next().value;
  check(isCheckpointLine(second), "malformed-line");
  const [, body, signature] = second;
  const { chain, following } = readChain(hasher, anchor, lines, signedCommissions);
  const scope: unknown = following.value;
  check(isScopeLine(scope), "malformed-line");
  return { checkpoint: { body, signature }, checkpointId: idOf(hasher, body), chain, scope: scope[1], scopeLine: following.bytes };
}

function idOf(hasher: Hasher, checkpoint: Checkpoint): string {
  return hasher.digest("writ/checkpoint-id", canonical(checkpoint));
}

/** Check D. */
function checkCheckpoint(hasher: Hasher, anchor: Anchor, { checkpoint, checkpointId, chain }: Preamble, required: Requirements): void {
  const { body, signature } = checkpoint;
  const { last } = chain;
  check(body.commission === last.id && body.ledger === last.ledger, "wrong-commission", checkpointLine);
  check(signedByInstance(last.key, "writ/checkpoint", body, signature), "bad-checkpoint-signature", checkpointLine);
  const signers = [keyId(hasher, last.key), last.rootId];
  check(anchor.revoked.every(({ key, spared }) => !signers.includes(key) || spared.includes(checkpointId)), "revoked", checkpointLine);
  check(withinValidity(last, body.time), "outside-validity", checkpointLine);
  check(body.time <= required.latest, "from-the-future", checkpointLine);
  check(body.time >= required.earliest, "stale", checkpointLine);
}

/** Check E. */
function checkRequirements({ chain, scope }: Preamble, required: Requirements): void {
  const { last } = chain;
  check(required.tenant === undefined || required.tenant === last.tenant, "wrong-tenant", last.line);
  for (const { rootId, custody, line } of chain.all) {
    if (required.custody && rootId === last.rootId) check(custody !== undefined && required.custody.includes(custody), "wrong-custody", line);
  }
  check(required.code === undefined || required.code === chain.code.writ, "wrong-code", last.line);
  check(required.scope === undefined || required.scope === scope, "wrong-scope");
}

/** Checks F to J. */
function checkEvidence(platform: Platform, preamble: Preamble, earlier: EarlierCheckpoint | undefined, lines: LineReader, observer?: Observer): Report {
  const { chain, scope } = preamble;
  const checkpoint = preamble.checkpoint.body;
  const heads = chain.all.map(({ head }) => head.size);
  const tree = new Tree(platform.hasher, earlier ? [...heads, earlier.body.size] : heads);
  const replay = new Replay(platform.hasher, platform.shelf, chain, scope);
  const { records, selection, claimLine, stopped } = readRecords(platform.hasher, preamble, lines, tree, replay, observer);

  for (const { head, line } of chain.all) {
    check(!tree.skips(head), "history-skipped", line);
    check(tree.reaches(head), "history-rewritten", line);
  }
  if (earlier) checkEarlier(earlier, preamble, tree);

  if (stopped) throw stopped;
  const derived = replay.end(checkpoint.time);
  const joined = derived.team.lastJoined;
  if (earlier) checkWitness(platform.hasher, earlier, joined?.key);

  check(isClaimLine(claimLine), "malformed-line");
  const [, claim, signature] = claimLine;
  check([chain.last, joined].some((signer) => signer && signedByInstance(signer.key, "writ/claim", claim, signature)), "bad-claim-signature");
  check(claim.checkpoint === preamble.checkpointId && claim.selection === selection, "foreign-claim");
  if (claim.records !== records || canonical(claim.zeros) !== canonical(derived.zeros)) {
    return { ...refusedReport("false-claim", lines.number), zeros: derived.zeros, findings: derived.findings };
  }
  check(lines.atEnd(), "trailing-data", lines.number + 1);
  const hub = joined && { key: keyId(platform.hasher, joined.key), tenant: joined.tenant, ...(earlier?.witness && { witnessed: earlier.witness.body.time }) };
  return verifiedReport({ chain, checkpoint, scope, records, earlier: earlier?.body, hub, derived });
}

/** Check F. What stopped replay is only handed back, as it means nothing until the records prove to be the signed ones. */
function readRecords(hasher: Hasher, preamble: Preamble, lines: LineReader, tree: Tree, replay: Replay, observer?: Observer) {
  const { size, root } = preamble.checkpoint.body;
  const selection = hasher.begin("writ/selection");
  const select = (line: Uint8Array) => {
    selection.update(line);
    selection.update(Uint8Array.of(lineFeed));
  };
  select(preamble.scopeLine);

  let records = 0;
  let stopped: Refusal | NoReport | undefined;
  let line = lines.next();
  for (; tagOf(line.value) !== "claim"; line = lines.next()) {
    const value: unknown = line.value;
    if (isObject(value)) {
      const index = tree.size;
      check(value.index === index && index < size, "wrong-index");
      tree.addLeaf(line.bytes);
      records++;
      observer?.record(value, line.bytes);
      try {
        if (!stopped) replay.record(value, index, line.bytes.length);
      } catch (error) {
        if (error instanceof Refusal) stopped = new Refusal(error.code, lines.number);
        else if (error instanceof NoReport) stopped = error;
        else throw error;
      }
    } else {
      check(isGapLine(value), "malformed-line");
      const [, level, hash] = value;
      check(preamble.scope !== "ledger" && tree.size % 2 ** level === 0 && 2 ** level <= size - tree.size, "bad-gap");
      tree.addSubtree(level, hexToBytes(hash));
      select(line.bytes);
    }
  }
  check(tree.size === size, "missing-records");
  check(tree.root() === root, "tree-mismatch", checkpointLine);
  const claimLine: unknown = line.value;
  return { records, selection: bytesToHex(selection.digest()), claimLine, stopped };
}

/** Check G.2. */
function checkEarlier({ body, signature }: SignedCheckpoint, { checkpoint, chain }: Preamble, tree: Tree): void {
  check(body.ledger === checkpoint.body.ledger, "other-ledger", noLine);
  check(body.size <= checkpoint.body.size, "rolled-back", noLine);
  const commission = chain.all.find(({ id }) => id === body.commission);
  check(commission !== undefined, "forked", noLine);
  check(signedByInstance(commission.key, "writ/checkpoint", body, signature), "bad-earlier-checkpoint", noLine);
  check(!tree.skips(body), "history-skipped", noLine);
  check(tree.reaches(body), "forked", noLine);
}

/** The end of check H. */
function checkWitness(hasher: Hasher, { body, witness }: EarlierCheckpoint, hubKey: string | undefined): void {
  if (!witness) return;
  const signed = hubKey !== undefined && signedByInstance(hubKey, "writ/witness", witness.body, witness.signature);
  check(signed && witness.body.checkpoint === idOf(hasher, body), "bad-witness", noLine);
}
