import type { Hasher } from "../core/hash.js";
import type { Effect } from "../replay/records.js";
import { maxPolicyTokens } from "./dialect.js";
import { noQuorum, type Quorum, stricter } from "./quorum.js";
import { ranks } from "./ranks.js";
import { type Action, namelessKey, namelessRequestFor, requestFor } from "./request.js";
import type { RuleSet, RuleSource } from "./rule-set.js";
import type { Shelf } from "./shelf.js";

interface RankedEffect {
  effect: Effect;
  rank: number;
}

/** What a policy says of an action. */
interface Ruling {
  rank: number;
  quorum: Quorum;
}

const denial: Ruling = { rank: ranks.deny, quorum: noQuorum };

/** A recorded policy. It is parsed when a decision first needs it, in two halves, as many policies share one profile. */
export class Policy {
  private readonly profile: () => RuleSet;
  private readonly others: () => RuleSet;

  constructor(hasher: Hasher, shelf: Shelf, sources: RuleSource[]) {
    this.profile = fetcher(hasher, shelf, sources.filter(({ layer }) => layer === "profile"));
    this.others = fetcher(hasher, shelf, sources.filter(({ layer }) => !["profile", "needs", "team-needs"].includes(layer)));
  }

  ruling(action: Action): Ruling {
    const profile = this.profile();
    const others = this.others();
    if (profile.broken || others.broken || profile.tokens + others.tokens > maxPolicyTokens) return denial;
    if (action.effects.length === 0) return { rank: action.boxed && profile.contains ? ranks.contain : ranks.allow, quorum: noQuorum };

    const ranked: RankedEffect[] = [];
    let quorum = noQuorum;
    for (const effect of action.effects) {
      const nameless = profile.matchRemembering(namelessKey(action, effect), action.boxed, () => namelessRequestFor(action, effect));
      const named = others.match(action.boxed, () => requestFor(action, effect));
      if (!nameless || !named) return denial;
      quorum = stricter(quorum, stricter(nameless.quorum, named.quorum));
      const permit = Math.min(nameless.lowestPermit, named.lowestPermit);
      ranked.push({ effect, rank: Math.max(permit, nameless.highestForbid, named.highestForbid) });
    }
    const rank = ranked.reduce<number>((highest, { rank }) => Math.max(highest, rank), hasRider(ranked) ? ranks.medium : ranks.allow);
    return rank === ranks.deny ? denial : { rank, quorum };
  }
}

function fetcher(hasher: Hasher, shelf: Shelf, sources: RuleSource[]): () => RuleSet {
  const kept = sources.map(({ layer, text }) => ({ layer, text }));
  let key: string | undefined;
  return () => shelf.fetch((key ??= hasher.key(JSON.stringify(kept))), kept);
}

/** Whether a contained effect could ride on an opening in the box that was made for another command. */
function hasRider(ranked: RankedEffect[]): boolean {
  const opened = new Set(ranked.filter(({ effect, rank }) => rank === ranks.allow && leavesBox(effect)).map(({ effect }) => effect.command));
  return opened.size > 0 && ranked.some(({ effect, rank }) => rank === ranks.contain && isOpaque(effect) && (effect.command === "" || !opened.has(effect.command)));
}

function leavesBox({ kind, zone }: Effect): boolean {
  return kind === "network" || kind === "secret" || ((kind === "read" || kind === "write" || kind === "delete") && zone !== "workspace");
}

function isOpaque({ kind, traits }: Effect): boolean {
  return kind === "unknown" || (kind === "execute" && !traits.includes("reader") && !traits.includes("modelled"));
}
