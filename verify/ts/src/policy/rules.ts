import { beyondCedar, type Cedar } from "./cedar.js";
import { ranks, riskRank } from "./ranks.js";

const maxNesting = 200;
/** Cedar's library recurses once for each operator of a chain. This many fit its stack, whose overflow would not always trap. */
const maxOperators = 15_000;
const knownAnnotations = ["id", "reason", "review", "contain"];

/** Comments, strings, words and the signs that matter here. An unclosed string runs to the end, so no text is scanned twice. */
const tokens = /\/\/[^\n\r]*|"[^"\\]*(?:\\[^][^"\\]*)*"?|\w+|&&|\|\||[@;+*.[-]/g;
const operators = new Set(["&&", "||", "+", "-", "*", ".", "[", "if", "when", "unless"]);

export interface Rule {
  forbid: boolean;
  rank: number;
  /** The rule as a permit, since Cedar lists every permit that matches only when no forbid does. */
  asPermit: string;
}

export function nestsTooDeep(source: string): boolean {
  let depth = 0;
  for (const [bracket] of source.matchAll(/[()[\]{}]/g)) {
    depth = "([{".includes(bracket) ? depth + 1 : Math.max(depth - 1, 0);
    if (depth > maxNesting) return true;
  }
  return false;
}

/** The rules of a source that does not nest too deep, or undefined if it breaks its policy. */
export function parseRules(cedar: Cedar, source: string): Rule[] | undefined {
  if (hasEndlessRule(source)) throw beyondCedar();
  const texts = cedar.split(source.startsWith("\ufeff") ? source.slice(1) : source);
  const rules = texts?.map((text) => parseRule(cedar, text));
  return rules?.every((rule) => rule !== undefined) ? rules : undefined;
}

function hasEndlessRule(source: string): boolean {
  let count = 0;
  for (const [token] of source.matchAll(tokens)) {
    if (token === ";") count = 0;
    else if (operators.has(token) && ++count > maxOperators) return true;
  }
  return false;
}

// The rule stays text: its JSON form would round integers above 2^53.
function parseRule(cedar: Cedar, text: string): Rule | undefined {
  const start = startOfEffect(text);
  const forbid = text.startsWith("forbid", start);
  const rank = rankOf(forbid, start === 0 ? {} : cedar.annotations(text.slice(0, start)));
  return rank === undefined ? undefined : { forbid, rank, asPermit: `permit${text.slice(start + "permit".length)}` };
}

/** Where `permit` or `forbid` stands: the first word that names no annotation. */
function startOfEffect(rule: string): number {
  let named = false;
  for (const { 0: token, index } of rule.matchAll(tokens)) {
    if (token.startsWith("//") || token.startsWith('"')) continue;
    if (token !== "@" && !named) return index;
    named = token === "@";
  }
  throw beyondCedar();
}

function rankOf(forbid: boolean, annotations: Record<string, string | null>): number | undefined {
  const names = Object.keys(annotations);
  if (!names.every((name) => knownAnnotations.includes(name))) return undefined;
  if (names.includes("contain")) return forbid || names.includes("review") ? undefined : ranks.contain;
  if (names.includes("review")) return riskRank(annotations.review);
  return forbid ? ranks.deny : ranks.allow;
}
