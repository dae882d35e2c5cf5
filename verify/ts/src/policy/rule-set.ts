import type { Cedar, Request } from "./cedar.js";
import { countTokens, maxPolicyTokens } from "./dialect.js";
import { noQuorum, type Quorum, stricter } from "./quorum.js";
import { ranks } from "./ranks.js";
import { parseRules, type Rule } from "./rules.js";

const maxRememberedMatches = 1024;
const longestRememberedKey = 256;

export interface RuleSource {
  layer: string;
  text: string;
}

/** What the matching rules of a set come to, for one effect. */
export interface Matches {
  lowestPermit: number;
  highestForbid: number;
  quorum: Quorum;
}

/** The rules of some sources, parsed once and held by Cedar's library until they are released. */
export class RuleSet {
  readonly broken: boolean;
  readonly contains: boolean;
  readonly tokens: number;
  private readonly rules: Omit<Rule, "asPermit">[];
  private readonly slot: number | undefined;
  private readonly remembered = new Map<string, Matches | undefined>();

  constructor(
    private readonly cedar: Cedar,
    sources: RuleSource[],
  ) {
    const unmarked = sources.map(({ layer, text }) => ({ layer, text: text.replace(/^\ufeff/, "") }));
    this.tokens = countTokens(unmarked.map(({ text }) => text));
    const rules = this.tokens > maxPolicyTokens ? undefined : parseSources(cedar, unmarked);
    this.broken = !rules;
    this.rules = rules?.map(({ forbid, rank, quorum }) => ({ forbid, rank, quorum })) ?? [];
    this.contains = this.rules.some(({ rank }) => rank === ranks.contain);
    this.slot = rules?.length ? cedar.load(rules.map(({ asPermit }) => asPermit)) : undefined;
  }

  /** Undefined if evaluating any rule is an error. */
  match(boxed: boolean, request: () => Request): Matches | undefined {
    const positions = this.slot === undefined ? [] : this.cedar.matching(this.slot, request());
    if (!positions) return undefined;
    const matches: Matches = { lowestPermit: ranks.deny, highestForbid: ranks.allow, quorum: noQuorum };
    for (const { forbid, rank, quorum } of positions.flatMap((position) => this.rules[position] ?? [])) {
      matches.quorum = stricter(matches.quorum, quorum);
      if (forbid) matches.highestForbid = Math.max(matches.highestForbid, rank);
      else if (boxed || rank !== ranks.contain) matches.lowestPermit = Math.min(matches.lowestPermit, rank);
    }
    return matches;
  }

  /** As match, for requests that recur. The key must determine the request. */
  matchRemembering(key: string, boxed: boolean, request: () => Request): Matches | undefined {
    if (this.remembered.has(key)) return this.remembered.get(key);
    const matches = this.match(boxed, request);
    if (this.remembered.size >= maxRememberedMatches) this.remembered.clear();
    if (key.length <= longestRememberedKey) this.remembered.set(key, matches);
    return matches;
  }

  release(): void {
    if (this.slot !== undefined) this.cedar.release(this.slot);
  }
}

function parseSources(cedar: Cedar, sources: RuleSource[]): Rule[] | undefined {
  const cannotPermit = sources.some(({ layer }) => layer === "team") ? ["untrusted", "user", "repository"] : ["untrusted"];
  const kept: Rule[] = [];
  for (const { layer, text } of sources) {
    const rules = parseRules(cedar, text);
    if (!rules) return undefined;
    for (const rule of rules) if (rule.forbid || !cannotPermit.includes(layer)) kept.push(rule);
  }
  return kept;
}
