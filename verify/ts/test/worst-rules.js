import { tokensOf } from "../dist/modules/policy/dialect.js";

const countOf = (text) => [...tokensOf(text)].length;

/** A permit whose condition repeats a link as often as 4,000 tokens allow, within brackets that reach a depth of 32. */
function longest([head, link, tail], [open, close, levels]) {
  const rule = (links) => `permit(principal, action, resource) when { ${open.repeat(levels)}${head}${link.repeat(links)}${tail}${close.repeat(levels)} }`;
  return `${rule(Math.floor((4000 - countOf(rule(0))) / countOf(link)))};`;
}

const parentheses = ["(", ")", 31];
const sets = ["[", "] != 1", 31];
const records = ["false || true && !({a: ", "}.a != true)", 15];

/** By name, the rules that make Cedar recurse deepest, each with its verdict. A denial is an error at the bottom of the chain. */
export const worstRules = Object.entries({
  "||": [["", "false || ", "true"], "allow"],
  "&&": [["", "true && ", "true"], "allow"],
  "+": [["", "1 + ", "1 > 0"], "allow"],
  "-": [["", "1 - ", "1 < 0"], "allow"],
  "*": [["", "1 * ", "1 == 1"], "allow"],
  ".a": [["context", " .a", ""], "deny"],
  ".a, skipped": [["true || context", " .a", ""], "allow"],
  "has a.a": [["true != false && context has a", " .a", " || true"], "allow"],
  "else if": [["", "if false then false else ", "true"], "allow"],
  "if, unfinished": [["", "if ", ""], "deny"],
}).flatMap(([name, [chain, verdict]]) => Object.entries({ parentheses, sets, records }).map(([nest, brackets]) => ({ name: `${name} in ${nest}`, text: longest(chain, brackets), verdict })));

worstRules.push(
  { name: "when", text: `permit(principal, action, resource)${" when { true }".repeat(998)};`, verdict: "allow" },
  { name: "unless", text: `permit(principal, action, resource)${" unless { false }".repeat(998)};`, verdict: "allow" },
  { name: "if in conditions", text: `permit(principal, action, resource) when { ${"if ".repeat(797)}true${" then true else false".repeat(797)} };`, verdict: "allow" },
);
