import canonicalize from "canonicalize";
import assert from "node:assert/strict";
import { test } from "node:test";
import { canonical, parseCanonical } from "../dist/modules/core/canonical.js";
import { isBytes } from "../dist/modules/core/guards.js";
import { seeded } from "./support.js";

const accepts = (text) => parseCanonical(Buffer.from(text)) !== undefined;
const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);

test("accepts canonical JSON up to each limit", () => {
  const texts = ["null", "0", "9007199254740991", "-9007199254740991", '{"a":1,"a-":2,"a0":3,"a_":4}', '"\\u001f\\b\x7f\u2028\ufeff😀/"', nested(16)];
  for (const text of texts) assert.ok(accepts(text), text);
});

test("a line has at most 250,000 values, of any kind", () => {
  const line = (values) => `{"a":[[],${"0,".repeat(values - 4)}{}]}`;
  assert.deepEqual([accepts(line(250_000)), accepts(line(250_001))], [true, false]);
});

test("refuses every other spelling", () => {
  const numbers = ["-0", "01", "1.0", "1e2", "9007199254740992", "-9007199254740992", "10000000000000000", "-"];
  const strings = ['"\\/"', '"\\u0041"', '"\\u000a"', '"\\u001F"', '"\\ud800"', '"\\ud83d\\ude00"', '"\t"', '"open'];
  const structures = ["", " 1", "[1,]", "[1]]", '{"b":1,"a":2}', '{"a":1,"a":1}', '{"A":1}', '{"":1}', '{"__proto__":1}', "\ufeff1", nested(17), nested(1e6)];
  const encodings = [[0x22, 0xc0, 0x80, 0x22], [0x22, 0xed, 0xa0, 0x80, 0x22], [0x22, 0xff, 0x22]];
  for (const text of [...numbers, ...strings, ...structures, ...encodings]) assert.ok(!accepts(text), String(text).slice(0, 40));
});

function randomValue(random, depth) {
  const some = (make) => Array.from({ length: random(4) }, make);
  const pick = (choices) => choices[random(choices.length)];
  switch (random(depth > 3 ? 3 : 5)) {
    case 0:
      return pick([null, true, false, 0, -1, random(1000), 2 ** 53 - 1]);
    case 1:
      return some(() => String.fromCodePoint(random(128))).join("");
    case 2:
      return some(() => pick(["é", "😀", "\\", '"', "\uffff"])).join("");
    case 3:
      return some(() => randomValue(random, depth + 1));
    default:
      return Object.fromEntries(some(() => [pick(["a", "b", "a-b", "a_b", "a1", "constructor"]), randomValue(random, depth + 1)]));
  }
}

function isNarrow(value) {
  if (typeof value === "number") return Number.isSafeInteger(value);
  if (typeof value !== "object" || value === null) return true;
  return (Array.isArray(value) || Object.keys(value).every((name) => /^[a-z][a-z0-9_-]*$/.test(name))) && Object.values(value).every(isNarrow);
}

function oracleAccepts(bytes) {
  try {
    const value = JSON.parse(bytes.toString());
    return isNarrow(value) && Buffer.from(canonicalize(value)).equals(bytes);
  } catch {
    return false;
  }
}

test("agrees with another implementation of RFC 8785, on random values and their mutations", () => {
  const random = seeded(8785);
  const verdicts = new Set();
  for (let round = 0; round < 20_000; round++) {
    const value = randomValue(random, 0);
    const bytes = Buffer.from(canonicalize(value));
    assert.equal(canonical(value), bytes.toString());
    assert.deepEqual(parseCanonical(bytes), value);
    bytes[random(bytes.length)] = random(2) ? random(256) : bytes[random(bytes.length)];
    assert.equal(accepts(bytes), oracleAccepts(bytes), bytes.toString("hex"));
    verdicts.add(accepts(bytes));
  }
  assert.equal(verdicts.size, 2);
});

test("bytes have one spelling", () => {
  const random = seeded(4648);
  for (let round = 0; round < 20_000; round++) {
    const text = Array.from({ length: random(9) }, () => "ABEQgw8/+==-\n"[random(13)]).join("");
    assert.equal(isBytes(text), Buffer.from(text, "base64").toString("base64") === text, text);
  }
  assert.ok(isBytes("A".repeat(8 << 20)));
});
