import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import newLibrary from "../dist/cedar-library.js";
import { Hasher } from "../dist/modules/core/hash.js";
import { Cedar } from "../dist/modules/policy/cedar.js";

export const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
export const hasher = new Hasher(() => createHash("sha3-384"));

/** A package that Writ made, and a time at which to judge it. */
export function genuine() {
  const evidence = path("../../testdata/ledger.writ");
  const bytes = readFileSync(evidence);
  const [, checkpoint] = JSON.parse(bytes.toString().split("\n")[1]);
  return { evidence, anchor: path("../../testdata/anchor.json"), bytes, checkpoint, at: `${checkpoint.time.slice(0, 19)}Z` };
}

/** The package with one digit of its first record's year changed. */
export function tampered(bytes) {
  const copy = Buffer.from(bytes);
  copy[copy.indexOf('"time":"', copy.indexOf("\n{")) + '"time":"'.length] ^= 1;
  return copy;
}

export function newCedar() {
  return new Cedar(newLibrary, () => readFileSync(new URL("cedar_wasm_bg.wasm", import.meta.resolve("@cedar-policy/cedar-wasm/web"))));
}

/** A source that gives the bytes in chunks of one size. */
export function sourceOf(content, size = 4096) {
  const bytes = Buffer.from(content);
  let at = 0;
  return () => bytes.subarray(at, (at += size));
}

/** Whole numbers below a bound, the same on every run. */
export function seeded(seed) {
  return (bound) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * bound);
  };
}
