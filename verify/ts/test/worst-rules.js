import { countTokens } from "../dist/modules/policy/dialect.js";

const countOf = (text) => countTokens([text]);
const scope = "permit(principal, action, resource)";

/** The longest rule of a form that 1,000 tokens allow. */
function longest(form) {
  const perLink = countOf(form(1)) - countOf(form(0));
  return `${form(Math.floor((1000 - countOf(form(0))) / perLink))};`;
}

// Cedar folds `true` and `false` as it parses, so the operands are others. A denial is an error at the bottom of the chain.
const chains = [
  [(links) => `${"1 < 0 || ".repeat(links)}true`, "allow"],
  [(links) => `${"1 || ".repeat(links)}true`, "deny"],
  [(links) => `${"1 && ".repeat(links)}true`, "deny"],
  [(links) => `${"1 + ".repeat(links)}1 > 0`, "allow"],
  [(links) => `${"1 * ".repeat(links)}1 == 1`, "allow"],
  [(links) => `context${".a".repeat(links)}`, "deny"],
  [(links) => `true || context${".a".repeat(links)}`, "allow"],
  [(links) => `${"if false then false else ".repeat(links)}true`, "allow"],
  [(links) => `${"if ".repeat(links)}true${" then true else false".repeat(links)}`, "allow"],
];

/** With the condition's own brace, each reaches a depth of 32. */
const nests = [["(", ")"], ["[", "] != 1"], ["{a: ", "}.a"]];

/** The rules that make Cedar recurse deepest, each with its verdict. */
export const worstRules = [
  ...chains.flatMap(([chain, verdict]) =>
    nests.map(([open, close]) => [longest((links) => `${scope} when { ${open.repeat(31)}${chain(links)}${close.repeat(31)} }`), verdict]),
  ),
  // With no brackets around it a chain is longest.
  ...chains.map(([chain, verdict]) => [longest((links) => `${scope} when { ${chain(links)} }`), verdict]),
  [longest((links) => scope + " when { 0 < 1 }".repeat(links)), "allow"],
  [longest((links) => scope + " unless { false }".repeat(links)), "allow"],
];
