import type { Hasher } from "../core/hash.js";
import { Conflicts } from "./conflicts.js";
import { Mandates } from "./mandates.js";
import type { Registry } from "./registry.js";
import type { Draw } from "./shapes.js";
import { Tallies, type Tally } from "./tallies.js";

export interface Hub {
  key: string;
  tenant: string;
  machine: string;
  owner: string;
}

/** What is kept of a reservation until it is settled. */
export interface Held {
  actionHash: string;
  draw: Draw;
  registry: string;
  until: string;
  mandates: string[];
  charged: Tally[];
  used: boolean;
}

/** All that a ledger forgets when it leaves its team. */
export class TeamState {
  tenant: string | undefined;
  registry: Registry | undefined;
  /** The digest is that of the team policy's sources. */
  policy: { serial: number; digest: string } | undefined;
  hub: Hub | undefined;
  readonly mandates = new Mandates();
  /** By id. */
  readonly held = new Map<string, Held>();
  readonly conflicts: Conflicts;
  readonly tallies: Tallies;

  constructor(hasher: Hasher) {
    this.conflicts = new Conflicts(hasher);
    this.tallies = new Tallies(hasher);
  }
}
