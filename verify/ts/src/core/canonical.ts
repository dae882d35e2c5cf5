export type Json = null | boolean | number | string | Json[] | JsonObject;
export interface JsonObject {
  [name: string]: Json;
}

const maxDepth = 16;
export const maxValues = 250_000;
const invalid = -1;
const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

// The patterns are sticky and never backtrack far, so a line of any length is scanned in place.
const memberName = /"[a-z][a-z0-9_-]*":/y;
const integer = /0|-?[1-9][0-9]{0,15}/y;
const literal = /true|false|null/y;
// eslint-disable-next-line no-control-regex -- these are the characters that a string must escape
const plainText = /[^"\\\x00-\x1f]*/y;
const escape = /\\(?:["\\bfnrt]|u00(?:0[0-7bef]|1[0-9a-f]))/y;

interface Scan {
  readonly text: string;
  values: number;
}

/** The value of bytes that are canonical JSON, or undefined. */
export function parseCanonical(bytes: Uint8Array): Json | undefined {
  let text: string;
  try {
    text = decoder.decode(bytes);
  } catch {
    return undefined;
  }
  // Values are counted before any is built, since a built one is many times the size of its text.
  return endOfValue({ text, values: 0 }, 0, 0) === text.length ? (JSON.parse(text) as Json) : undefined;
}

/** Writes a value that is within the format's narrowing, where JSON.stringify escapes just as RFC 8785 does. */
export function canonical(value: unknown): string {
  return JSON.stringify(value, (_, member: unknown) =>
    isObject(member) ? Object.fromEntries(Object.entries(member).sort(([a], [b]) => (a < b ? -1 : 1))) : member,
  );
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function endOf(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : invalid;
}

function endOfValue(scan: Scan, at: number, depth: number): number {
  const { text } = scan;
  if (++scan.values > maxValues) return invalid;
  switch (text[at]) {
    case '"':
      return endOfString(text, at + 1);
    case "[":
      return depth < maxDepth ? endOfArray(scan, at + 1, depth + 1) : invalid;
    case "{":
      return depth < maxDepth ? endOfObject(scan, at + 1, depth + 1) : invalid;
    case "t":
    case "f":
    case "n":
      return endOf(literal, text, at);
    default: {
      const end = endOf(integer, text, at);
      return end - at < 16 || Number.isSafeInteger(Number(text.slice(at, end))) ? end : invalid;
    }
  }
}

function endOfString(text: string, at: number): number {
  while (at !== invalid) {
    at = endOf(plainText, text, at);
    if (text[at] === '"') return at + 1;
    at = endOf(escape, text, at);
  }
  return invalid;
}

function endOfArray(scan: Scan, at: number, depth: number): number {
  const { text } = scan;
  if (text[at] === "]") return at + 1;
  for (;;) {
    at = endOfValue(scan, at, depth);
    if (at === invalid) return invalid;
    if (text[at] === "]") return at + 1;
    if (text[at++] !== ",") return invalid;
  }
}

function endOfObject(scan: Scan, at: number, depth: number): number {
  const { text } = scan;
  if (text[at] === "}") return at + 1;
  for (let previous = ""; ; ) {
    const start = endOf(memberName, text, at);
    if (start === invalid) return invalid;
    const name = text.slice(at + 1, start - 2);
    if (name <= previous) return invalid;
    previous = name;
    at = endOfValue(scan, start, depth);
    if (at === invalid) return invalid;
    if (text[at] === "}") return at + 1;
    if (text[at++] !== ",") return invalid;
  }
}
