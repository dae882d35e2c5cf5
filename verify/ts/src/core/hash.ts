import { bytesToHex } from "@noble/hashes/utils.js";

export interface HashState {
  update(data: Uint8Array): unknown;
  digest(): Uint8Array;
}

const encoder = new TextEncoder();
/** Wider characters take two bytes each, and would outweigh a hash. */
const plainKey = /^[ -~]{0,64}$/;

export function utf8(text: string): Uint8Array {
  return encoder.encode(text);
}

/** The format's hashing, over whichever SHA3-384 is fastest on the platform. */
export class Hasher {
  constructor(private readonly sha3: () => HashState) {}

  sum(...parts: Uint8Array[]): Uint8Array {
    const state = this.sha3();
    for (const part of parts) state.update(part);
    return state.digest();
  }

  /** Starts a digest whose data comes in pieces. */
  begin(label: string): HashState {
    const state = this.sha3();
    state.update(utf8(`${label}\0`));
    return state;
  }

  digest(label: string, data: Uint8Array | string): string {
    const state = this.begin(label);
    state.update(typeof data === "string" ? utf8(data) : data);
    return bytesToHex(state.digest());
  }

  /** A short stand-in that is equal just when the strings are, so that remembering a long id costs no more than a short one. */
  key(...parts: string[]): string {
    const joined = JSON.stringify(parts);
    if (plainKey.test(joined)) return joined;
    return String.fromCharCode(0, ...this.sum(utf8(joined)));
  }
}
