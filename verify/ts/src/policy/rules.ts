import { beyondCedar, type Cedar } from "./cedar.js";
import { splitRules, tokensOf } from "./dialect.js";
import { hasBadEscape } from "./escapes.js";
import { noQuorum, type Quorum } from "./quorum.js";
import { ranks, riskRank } from "./ranks.js";

const knownAnnotations = ["id", "reason", "review", "contain", "approvers", "independent"];

type Annotations = Record<string, string | null>;

export interface Rule {
  forbid: boolean;
  rank: number;
  quorum: Quorum;
  /** The rule as a permit, since Cedar lists every permit that matches only when no forbid does. */
  asPermit: string;
}

/** The rules of a source, or undefined if it breaks its policy. Cedar gets one at a time, as it would describe every error of them all. */
export function parseRules(cedar: Cedar, source: string): Rule[] | undefined {
  const texts = splitRules(source);
  if (!texts) return undefined;
  const rules: Rule[] = [];
  for (const text of texts) {
    const rule = parseRule(cedar, text);
    if (!rule) return undefined;
    rules.push(rule);
  }
  return rules;
}

// The rule stays text: its JSON form would round integers above 2^53.
function parseRule(cedar: Cedar, text: string): Rule | undefined {
  if (hasBadEscape(text) || !cedar.isRule(text)) return undefined;
  const start = startOfEffect(text);
  const forbid = text.startsWith("forbid", start);
  const annotations = start === 0 ? {} : cedar.annotations(text.slice(0, start));
  const rank = rankOf(forbid, annotations);
  const quorum = quorumOf(forbid, annotations);
  return rank === undefined || !quorum ? undefined : { forbid, rank, quorum, asPermit: `permit${text.slice(start + "permit".length)}` };
}

/** Where `permit` or `forbid` stands: the first word that names no annotation. */
function startOfEffect(rule: string): number {
  let named = false;
  for (const { token, index } of tokensOf(rule)) {
    if ("()".includes(token) || token.startsWith('"')) continue;
    if (token !== "@" && !named) return index;
    named = token === "@";
  }
  throw beyondCedar();
}

function rankOf(forbid: boolean, annotations: Annotations): number | undefined {
  const names = Object.keys(annotations);
  if (!names.every((name) => knownAnnotations.includes(name))) return undefined;
  if (names.includes("contain")) return forbid || names.includes("review") ? undefined : ranks.contain;
  if (names.includes("review")) return riskRank(annotations.review);
  return forbid ? ranks.deny : ranks.allow;
}

function quorumOf(forbid: boolean, { review, approvers, independent }: Annotations): Quorum | undefined {
  if (approvers === undefined && independent === undefined) return noQuorum;
  if (!forbid || review === undefined || (approvers !== undefined && !/^[1-9]$/.test(approvers ?? ""))) return undefined;
  return { approvers: Number(approvers ?? 1), independent: independent !== undefined };
}
