import { units } from "./amounts.js";
import { limitOf } from "./mandates.js";
import { type Bound, precedes, type Registry } from "./registry.js";
import type { Draw, RegistryRoot, Reservation } from "./shapes.js";
import type { TeamState } from "./state.js";
import type { TallyName } from "./tallies.js";

/** A tally that a reservation adds to. A mandate's has the total that it may reach. */
export interface Charge {
  name: TallyName;
  total?: bigint;
}

export function sameDraw(one: Draw, other: Draw): boolean {
  return one.kind === other.kind && one.resource === other.resource && units(one.amount) === units(other.amount);
}

/** The registry, if the reservation is founded on it at that time. */
export function foundation({ registry, held }: TeamState, reservation: Reservation, time: string): Registry | undefined {
  const founded = registry?.id === reservation.registry && registry.hasActionFor(reservation.draw) && time < reservation.until && !held.has(reservation.id);
  return founded ? registry : undefined;
}

export function drawerOf({ mandates }: TeamState, registry: Registry, reservation: Reservation): RegistryRoot | undefined {
  return registry.root(mandates.get(reservation.mandates[0])?.root);
}

export function applying(registry: Registry, reservation: Reservation, time: string): Bound[] {
  return registry.bounds.filter(({ resource, from, until }) => resource === reservation.draw.resource && from <= reservation.until && time < until);
}

/** Those of the constraints that apply which the draw breaks. */
export function brokenBy({ tallies }: TeamState, registry: Registry, draw: Draw, bounds: Bound[]): Bound[] {
  const { resource } = draw;
  const amount = units(draw.amount);
  const left = registry.funds(resource) - tallies.sum(["resource", resource]);
  const room = (bound: Bound) => (bound.type === "floor" ? left - bound.amount : bound.amount - tallies.sum(["constraint", bound.name, resource]));
  return bounds.filter((bound) => bound.type === "freeze" || (amount > 0n && amount > room(bound)));
}

export function byPrecedence(drawer: RegistryRoot | undefined, broken: Bound[]): "upheld" | "overridden" | "open" {
  if (!drawer || broken.some(({ root }) => precedes(root, drawer))) return "upheld";
  return broken.every(({ root }) => precedes(drawer, root)) ? "overridden" : "open";
}

export function chargesOf({ mandates }: TeamState, reservation: Reservation, bounds: Bound[]): Charge[] {
  const { resource } = reservation.draw;
  const charges: Charge[] = [{ name: ["resource", resource] }];
  for (const { type, name } of bounds) if (type === "budget") charges.push({ name: ["constraint", name, resource] });
  for (const mandate of new Set(reservation.mandates.flatMap((id) => mandates.get(id)?.chain ?? []))) {
    const total = limitOf(mandate, resource)?.total;
    if (total) charges.push({ name: ["mandate", mandate.id, resource], total: units(total) });
  }
  return charges;
}
