export const maxPolicyTokens = 200_000;
const maxRuleTokens = 1000;
const maxDepth = 32;
const excludedWords = ["ip", "decimal", "datetime", "duration", "unknown"];

// eslint-disable-next-line no-control-regex -- these are the characters that the dialect excludes
const controlCharacter = /[\x00-\x08\x0b\x0c\x0e-\x1f]|\r(?!\n)/;
const pieces = /[ \t\r\n]+|\/\/[^\n]*|("[^"\\\r\n]*(?:\\[^\r\n][^"\\\r\n]*)*"|\w+|[^])/g;
const escapes = /\\(?:(x2[aA]|u\{[0_]*2_*[aA]_*\})|[^])/g;

/** The strings, words and signs of a text, each with where it starts. */
export function* tokensOf(text: string): Generator<{ token: string; index: number }> {
  for (const { 1: token, index } of text.matchAll(pieces)) if (token !== undefined) yield { token, index };
}

/** How many tokens the texts have in all. The count stops once past a policy's limit. */
export function countTokens(texts: string[]): number {
  let count = 0;
  for (const text of texts) {
    for (const { token } of tokensOf(text)) {
      count += countOf(token);
      if (count > maxPolicyTokens) return count;
    }
  }
  return count;
}

/** What a token adds to a count: one, and one more for each `*` in a string, escaped or not. */
function countOf(token: string): number {
  let count = 1;
  if (token.startsWith('"')) for (const character of token) if (character === "*") count++;
  return count;
}

/** A source's rules, each up to its `;`. Undefined if the source leaves the dialect, or ends within a rule. */
export function splitRules(source: string): string[] | undefined {
  if (controlCharacter.test(source)) return undefined;
  const rules: string[] = [];
  let start = 0;
  let count = 0;
  let depth = 0;
  let previous = "";
  let beforePrevious = "";
  let afterBrace = false;
  let inTypeTest = false;
  for (const { token, index } of tokensOf(source)) {
    if (isExcluded(token) || (isNegation(token) && isNegation(previous))) return undefined;
    if ((beforePrevious === "has" && token === ".") || (inTypeTest && token === "in")) return undefined;
    afterBrace = token === "{" || (afterBrace && token !== ";");
    inTypeTest = inTypeTest ? /^[\w:]/.test(token) : afterBrace && token === "is";
    beforePrevious = previous;
    previous = token;
    if ("([{".includes(token) && ++depth > maxDepth) return undefined;
    if (")]}".includes(token) && depth > 0) depth--;
    if (count === 0) start = index;
    if (token === ";") {
      rules.push(source.slice(start, index + 1));
      count = 0;
    } else if ((count += countOf(token)) > maxRuleTokens) return undefined;
  }
  return count === 0 ? rules : undefined;
}

function isNegation(token: string): boolean {
  return token === "!" || token === "-";
}

function isExcluded(token: string): boolean {
  if (token.length === 1) return token === '"' || token === "/" || token > "\x7f";
  if (!token.startsWith('"')) return excludedWords.includes(token);
  for (const [, star] of token.matchAll(escapes)) if (star) return true;
  return false;
}
