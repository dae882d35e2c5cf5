import type { Cedar } from "./cedar.js";
import { RuleSet, type RuleSource } from "./rule-set.js";

const maxSets = 128;
/** Above the largest policy's text, so that fetching one half of a policy never evicts the other. */
const maxText = 1536 << 10;

/** The rule sets used most lately. Parsed rules are far larger than their text, so only a few are kept. */
export class Shelf {
  /** The least lately used first. */
  private readonly sets = new Map<string, { set: RuleSet; length: number }>();
  private length = 0;

  constructor(private readonly cedar: Cedar) {}

  /** The key must determine the sources. */
  fetch(key: string, sources: RuleSource[]): RuleSet {
    const entry = this.sets.get(key) ?? this.parse(sources);
    this.sets.delete(key);
    this.sets.set(key, entry);
    return entry.set;
  }

  private parse(sources: RuleSource[]): { set: RuleSet; length: number } {
    const length = sources.reduce((sum, { text }) => sum + text.length, 0);
    this.length += length;
    for (const [key, oldest] of this.sets) {
      if (this.sets.size < maxSets && this.length <= maxText) break;
      oldest.set.release();
      this.length -= oldest.length;
      this.sets.delete(key);
    }
    return { set: new RuleSet(this.cedar, sources), length };
  }
}
