import type { Effect } from "../replay/records.js";
import { units } from "./amounts.js";
import { type Constraint, type Draw, maxCommandWords, type RegistryRoot, type RegistryTerms } from "./shapes.js";

/** A constraint, with its root looked up and its amount read. */
export interface Bound extends Omit<Constraint, "root" | "amount"> {
  root: RegistryRoot;
  amount: bigint;
}

export function precedes(one: RegistryRoot, other: RegistryRoot): boolean {
  return one.rank < other.rank;
}

/** A signed registry, known by its statement's id. */
export class Registry {
  readonly bounds: Bound[];

  constructor(
    readonly id: string,
    readonly terms: RegistryTerms,
  ) {
    this.bounds = terms.constraints.flatMap((constraint) =>
      terms.roots.filter(({ name }) => name === constraint.root).map((root) => ({ ...constraint, root, amount: units(constraint.amount) })),
    );
  }

  root(id: string | undefined): RegistryRoot | undefined {
    return this.terms.roots.find((root) => root.id === id);
  }

  funds(resource: string): bigint {
    return units(this.terms.resources.find(({ name }) => name === resource)?.funds ?? "0");
  }

  hasActionFor(draw: Draw): boolean {
    return this.terms.actions.some(({ kind, resource }) => kind === draw.kind && resource === draw.resource);
  }

  hasActionNamedBy({ kind, traits, target, command }: Effect): boolean {
    if (kind !== "execute") return false;
    const { actions } = this.terms;
    if (traits.includes("mcp")) return target !== "" && actions.some(({ tool }) => tool === target);
    const [program = "", ...rest] = command.split(" ", maxCommandWords);
    const words = [program.slice(program.lastIndexOf("/") + 1), ...rest];
    return actions.some((action) => action.command.length > 0 && action.command.every((word, at) => word === words[at]));
  }

  /** Whether a constraint's root, or one that precedes it, is among the signers. */
  isAnsweredFor(bound: Bound, signers: string[]): boolean {
    return this.terms.roots.some((root) => signers.includes(root.id) && (root === bound.root || precedes(root, bound.root)));
  }
}
