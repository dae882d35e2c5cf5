import { check } from "../core/codes.js";
import type { Hasher } from "../core/hash.js";
import type { Bound, Registry } from "./registry.js";
import type { Draw, Reservation, Resolution } from "./shapes.js";

const maxConflicts = 1000;

export interface Conflict {
  id: string;
  draw: Draw;
  drawer: string | undefined;
  broken: Bound[];
  state: "open" | "upheld" | "allowed";
  /** Whether it is allowed by its drawer's precedence, which nobody else may borrow. */
  overridden: boolean;
  /** When being allowed ends. */
  until: string;
}

type Place = Pick<Reservation, "machine" | "action_hash">;

/** The latest conflicts under one registry, each in its place. */
export class Conflicts {
  /** The oldest first. */
  private readonly kept = new Map<string, Conflict>();

  constructor(private readonly hasher: Hasher) {}

  at(place: Place): Conflict | undefined {
    return this.kept.get(this.keyOf(place));
  }

  keep(place: Place, conflict: Conflict): void {
    this.forget(place);
    this.kept.set(this.keyOf(place), conflict);
    const [oldest = ""] = this.kept.keys();
    if (this.kept.size > maxConflicts) this.kept.delete(oldest);
  }

  forget(place: Place): void {
    this.kept.delete(this.keyOf(place));
  }

  clear(): void {
    this.kept.clear();
  }

  resolve(resolution: Resolution, signers: string[], registry: Registry): void {
    const conflict = [...this.kept.values()].find(({ id }) => id === resolution.conflict);
    check(conflict !== undefined && conflict.state !== "allowed", "stale-statement");
    const answeredFor = (bound: Bound) => registry.isAnsweredFor(bound, signers);
    if (resolution.allow) {
      check(conflict.broken.every(answeredFor), "unauthorized-statement");
      conflict.state = "allowed";
      conflict.until = resolution.expires;
    } else {
      check(conflict.state === "open", "stale-statement");
      check(conflict.broken.some(answeredFor) || signers.some((signer) => signer === conflict.drawer), "unauthorized-statement");
      conflict.state = "upheld";
    }
  }

  private keyOf({ machine, action_hash }: Place): string {
    return this.hasher.key(machine, action_hash);
  }
}
