import { tokensOf } from "./dialect.js";

const escapes = /\\(?:([nrt0\\'"]|x[0-7][0-9a-fA-F])|u\{([0-9a-fA-F][0-9a-fA-F_]*)\}|([^]))/g;

/** Whether a rule has an escape that Cedar refuses. Cedar would spend kilobytes on describing each, and one string can hold 600,000. */
export function hasBadEscape(rule: string): boolean {
  if (!rule.includes("\\")) return false;
  let previous = "";
  for (const { token } of tokensOf(rule)) {
    for (const [, , number, other] of token.matchAll(escapes)) {
      if (number !== undefined && !isScalar(number.replaceAll("_", ""))) return true;
      if (other !== undefined && !(other === "*" && previous === "like")) return true;
    }
    previous = token;
  }
  return false;
}

function isScalar(digits: string): boolean {
  const value = parseInt(digits, 16);
  return digits.length <= 6 && value <= 0x10ffff && (value < 0xd800 || value > 0xdfff);
}
