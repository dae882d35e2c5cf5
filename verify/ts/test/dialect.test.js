import assert from "node:assert/strict";
import { test } from "node:test";
import { splitRules } from "../dist/modules/policy/dialect.js";
import { hasBadEscape } from "../dist/modules/policy/escapes.js";
import { newCedar, seeded } from "./support.js";

test("a source splits only at a `;` that is a token", () => {
  assert.deepEqual(splitRules('// ;\r\na ";\\";" ;\tb; // é "'), ['a ";\\";" ;', "b;"]);
  assert.equal(splitRules("a; b"), undefined);
});

test("the dialect ends where it is specified to", () => {
  const pairs = [
    ["\r\n", "\r"], ["//\x7f\n", "//\x0c\n"], ['"a"', '"a\n"'], ['"/"', "/"], ['"é"', "é"], ["!(-1)", "! // c\n -1"], ["ip_ zip", "a.ip"],
    ['"\\\\x2a"', '"\\\\\\x2A"'], ['"\\u{2a0}"', '"\\u{0_02_a_}"'], ["a ".repeat(1000), "a ".repeat(1001)],
    [`"${"*".repeat(999)}"`, `"${"*".repeat(1000)}"`], [`a "${"\\*".repeat(998)}"`, `a "${"\\*".repeat(999)}"`],
    [`${"* ".repeat(1000)}// *\n`, `${'"*" '.repeat(500)}*`],
    ['"unknown"', "unknown"], ["has a && b.c", 'has "a" // c\n .b'], ["{}; a is A in b", "{} a is A::B in b"], ["{ a is A && a in b }", "{ is in }"],
    [`))${"(".repeat(32)}"(" // (\n`, `${"([{".repeat(10)};(((`],
  ];
  for (const [within, beyond] of pairs) {
    assert.ok(splitRules(`${within};`), within);
    assert.equal(splitRules(`${beyond};`), undefined, beyond);
  }
});

test("the escapes that are refused early are just those that Cedar refuses", () => {
  const cedar = newCedar();
  const random = seeded(42);
  const pick = (choices) => choices[random(choices.length)];
  const digits = () => Array.from({ length: random(5) }, () => pick(["0", "00", "1", "7", "8", "d8", "DF", "ff", "10", "11", "_", "g"])).join("");
  const escape = () => pick([`\\${String.fromCharCode(32 + random(96))}`, "\\*", "\\é", `\\x${digits()}`, `\\u{${digits()}}`, `\\u{${digits()}`]);
  const scope = "permit(principal, action, resource)";
  const places = [(s) => `@id(${s}) ${scope};`, ...["A::# == 1", "# == 1", '"" like #', "context has #", "{#: 1}", "context[#]"].map((c) => (s) => `${scope} when { ${c.replace("#", () => s)} };`)];
  const verdicts = new Set();
  for (let round = 0; round < 3000; round++) {
    const rule = pick(places)(`"${escape()}"`);
    assert.equal(hasBadEscape(rule), !cedar.isRule(rule), rule);
    verdicts.add(hasBadEscape(rule));
  }
  assert.equal(verdicts.size, 2);
});
