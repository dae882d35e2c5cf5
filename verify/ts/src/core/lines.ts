import { concatBytes } from "@noble/hashes/utils.js";
import { type Json, parseCanonical } from "./canonical.js";
import { check } from "./codes.js";

/** Gives the input's next bytes, which it must not reuse, and none at the end. */
export type Source = () => Uint8Array;

export interface Line {
  /** Without the line feed. */
  bytes: Uint8Array;
  value: Json;
}

export const maxLineBytes = 8 << 20;
export const lineFeed = 0x0a;
export const carriageReturn = 0x0d;
export const utf8Mark = [0xef, 0xbb, 0xbf];
const byteOrderMarks = [utf8Mark, [0xff, 0xfe], [0xfe, 0xff]];

export function startsWith(bytes: Uint8Array, prefix: number[]): boolean {
  return prefix.every((byte, at) => bytes[at] === byte);
}

export function sourceOf(bytes: Uint8Array): Source {
  const chunks = [bytes];
  return () => chunks.pop() ?? new Uint8Array();
}

/** Reads a source whole, unless it has more bytes than the limit. */
export function readAll(source: Source, limit: number): Uint8Array | undefined {
  const chunks = [];
  let length = 0;
  for (let chunk = source(); chunk.length > 0; chunk = source()) {
    length += chunk.length;
    if (length > limit) return undefined;
    chunks.push(chunk);
  }
  return concatBytes(...chunks);
}

export class LineReader {
  /** The line just read, counted from 1. */
  number = 0;
  private rest: Uint8Array = new Uint8Array();

  constructor(private readonly source: Source) {}

  /** The next line of a package. */
  next(): Line {
    const first = this.number === 0;
    const { bytes, ended } = this.raw();
    check(!first || !byteOrderMarks.some((mark) => startsWith(bytes, mark)), "converted-text");
    check(ended, "truncated");
    check(bytes.at(-1) !== carriageReturn, "converted-text");
    const value = parseCanonical(bytes);
    check(value !== undefined, first ? "not-a-package" : "not-canonical");
    return { bytes, value };
  }

  /** The bytes before the next line feed, and whether there was one. */
  raw(): { bytes: Uint8Array; ended: boolean } {
    this.number++;
    let held: Uint8Array = new Uint8Array();
    let length = 0;
    while (!this.atEnd()) {
      const feed = this.rest.indexOf(lineFeed);
      const piece = feed < 0 ? this.rest : this.rest.subarray(0, feed);
      this.rest = this.rest.subarray(piece.length + 1);
      check(length + piece.length <= maxLineBytes, "too-large");
      if (feed >= 0 && length === 0) return { bytes: piece, ended: true };
      // Pieces are copied at once, so that a trickle of tiny reads holds no more than a few large ones.
      if (length + piece.length > held.length) {
        const larger = new Uint8Array(Math.min(2 * (length + piece.length), maxLineBytes));
        larger.set(held);
        held = larger;
      }
      held.set(piece, length);
      length += piece.length;
      if (feed >= 0) return { bytes: held.subarray(0, length), ended: true };
    }
    return { bytes: held.subarray(0, length), ended: false };
  }

  /** Whether these bytes come next. They stay unread. */
  continuesWith(prefix: number[]): boolean {
    while (this.rest.length < prefix.length) {
      const more = this.source();
      if (more.length === 0) break;
      this.rest = concatBytes(this.rest, more);
    }
    return startsWith(this.rest, prefix);
  }

  atEnd(): boolean {
    if (this.rest.length === 0) this.rest = this.source();
    return this.rest.length === 0;
  }
}
