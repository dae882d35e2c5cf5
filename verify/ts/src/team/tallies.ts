import type { Hasher } from "../core/hash.js";

/** A resource's own tally, or its tally under a constraint's name or a mandate's id. */
export type TallyName = ["resource", string] | ["constraint" | "mandate", string, string];

export interface Tally {
  sum: bigint;
}

/** What has been drawn. A tally is kept from the first time that it is charged. */
export class Tallies {
  private readonly charged = new Map<string, Tally>();

  constructor(private readonly hasher: Hasher) {}

  get size(): number {
    return this.charged.size;
  }

  sum(name: TallyName): bigint {
    return this.charged.get(this.hasher.key(...name))?.sum ?? 0n;
  }

  charge(name: TallyName, amount: bigint): Tally {
    const key = this.hasher.key(...name);
    const tally = this.charged.get(key) ?? { sum: 0n };
    tally.sum += amount;
    this.charged.set(key, tally);
    return tally;
  }
}
