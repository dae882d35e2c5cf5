import { falcon512padded } from "@noble/post-quantum/falcon.js";
import { ml_dsa87 } from "@noble/post-quantum/ml-dsa.js";
import { slh_dsa_sha2_256s } from "@noble/post-quantum/slh-dsa.js";
import { canonical } from "./canonical.js";
import { decodedLength, fromBase64 } from "./guards.js";
import { utf8 } from "./hash.js";
import type { Envelope, Root } from "./shapes.js";

/** The legs of an envelope, in order. */
const rootAlgorithms = ["ml-dsa-87", "slh-dsa-sha2-256s", "falcon-512"] as const;

const schemes = {
  "ml-dsa-87": { scheme: ml_dsa87, length: 4627 },
  "slh-dsa-sha2-256s": { scheme: slh_dsa_sha2_256s, length: 29792 },
  "falcon-512": { scheme: falcon512padded, length: 666 },
};

export function signedMessage(label: string, body: object): Uint8Array {
  return utf8(`${label}\0${canonical(body)}`);
}

/** The key and the signature are in base64. */
function verifies(algorithm: keyof typeof schemes, key: string, message: Uint8Array, signature: string): boolean {
  const { scheme, length } = schemes[algorithm];
  if (decodedLength(signature) !== length) return false;
  try {
    return scheme.verify(fromBase64(signature), message, fromBase64(key));
  } catch {
    // The library throws on some keys and signatures that do not decode.
    return false;
  }
}

export function hasEveryLeg(legs: Envelope): boolean {
  return legs.length === rootAlgorithms.length && legs.every((leg, at) => leg.algorithm === rootAlgorithms[at]);
}

export function signedByRoot(root: Root, message: Uint8Array, legs: Envelope): boolean {
  return rootAlgorithms.every((algorithm, at) => verifies(algorithm, root[algorithm], message, legs[at]?.signature ?? ""));
}

/** A hub's key is of the same kind as an instance's. */
export function signedByInstance(key: string, label: string, body: object, signature: string): boolean {
  return verifies("ml-dsa-87", key, signedMessage(label, body), signature);
}
