import { canonical, maxValues, parseCanonical } from "./canonical.js";
import { NoReport, Refusal } from "./codes.js";
import { arrayOf, exactly, fromBase64, oneOf } from "./guards.js";
import { type Hasher, utf8 } from "./hash.js";
import { carriageReturn, LineReader, readAll, type Source, startsWith, utf8Mark } from "./lines.js";
import { type EarlierCheckpoint, isCheckpointLine, isRevocation, isRoot, isVersionLine, isWitnessLine, type Revocation, type Root } from "./shapes.js";

export interface Anchor {
  /** By id. */
  roots: Map<string, Root>;
  revoked: Revocation[];
}

const maxAnchorBytes = 16 << 20;
/** A value brings at most one comma and one opening bracket, so a flood of values is refused before it is built. */
const maxAnchorSigns = 2 * maxValues;
const anchorSigns = [",", "[", "{"].map((sign) => sign.charCodeAt(0));
const witnessStart = [...utf8('["witness",')];
const isAnchor = exactly({ format: oneOf("writ-anchor"), version: oneOf(1), roots: arrayOf(isRoot), revoked: arrayOf(isRevocation) });

export function rootId(hasher: Hasher, root: Root): string {
  return hasher.digest("writ/root-id", canonical(root));
}

export function keyId(hasher: Hasher, key: string): string {
  return hasher.digest("writ/key-id", fromBase64(key));
}

export function readAnchor(hasher: Hasher, source: Source): Anchor {
  const notOne = (why: string) => new NoReport(`The anchor file is not a Writ anchor: ${why}.`);
  const bytes = readAll(source, maxAnchorBytes);
  if (!bytes) throw notOne("it is larger than 16 MiB");
  if (bytes.reduce((count, byte) => count + Number(anchorSigns.includes(byte)), 0) > maxAnchorSigns) throw notOne("it has too many values");
  let text: string, anchor: unknown;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    anchor = JSON.parse(text);
  } catch {
    throw notOne("it is not JSON in UTF-8");
  }
  if (!isAnchor(anchor)) throw notOne('it must have just "format": "writ-anchor", "version": 1, and well-formed "roots" and "revoked"');
  if (anchor.roots.length === 0) throw notOne("it lists no root");
  // JSON.parse keeps the last of two members with one name, which could hide a revocation.
  // No string of an anchor holds a colon, so there is one for each member.
  const members = 4 + 3 * anchor.roots.length + 2 * anchor.revoked.length;
  if (text.split(":", members + 2).length !== members + 1) throw notOne("it repeats a member");
  const values = anchor.revoked.reduce((count, { spared }) => count + spared.length, 1 + members + anchor.roots.length + anchor.revoked.length);
  if (values > maxValues) throw notOne("it has too many values");
  return { roots: new Map(anchor.roots.map((root) => [rootId(hasher, root), root])), revoked: anchor.revoked };
}

/** Reads the start of a checkpoint file or package, forgiving what mail and editors do to text. */
export function readEarlier(source: Source): EarlierCheckpoint {
  const lines = new LineReader(source);
  const next = () => {
    let { bytes } = lines.raw();
    if (lines.number === 1 && startsWith(bytes, utf8Mark)) bytes = bytes.subarray(utf8Mark.length);
    return parseCanonical(bytes.at(-1) === carriageReturn ? bytes.subarray(0, -1) : bytes);
  };
  try {
    const line = isVersionLine(next()) && next();
    if (isCheckpointLine(line)) {
      const [, body, signature] = line;
      if (!lines.continuesWith(witnessStart)) return { body, signature };
      const third: unknown = next();
      if (isWitnessLine(third)) return { body, signature, witness: { body: third[1], signature: third[2] } };
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
  throw new NoReport("The earlier file is not a Writ checkpoint or package.");
}
