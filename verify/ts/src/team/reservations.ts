import { canonical } from "../core/canonical.js";
import { check } from "../core/codes.js";
import type { Hasher } from "../core/hash.js";
import type { FindingName } from "../replay/findings.js";
import type { RecordOf } from "../replay/records.js";
import { units } from "./amounts.js";
import type { Conflict } from "./conflicts.js";
import { applying, brokenBy, byPrecedence, chargesOf, drawerOf, foundation, sameDraw } from "./detector.js";
import type { Reservation } from "./shapes.js";
import type { TeamState } from "./state.js";
import type { Tally } from "./tallies.js";

const maxHeld = 5000;
const maxTallies = 500_000;

/** Keeps a recorded conflict, if it is the one that the detector finds. */
export function admitConflict(hasher: Hasher, state: TeamState, record: RecordOf<"conflict">): void {
  const { reservation, index, time } = record;
  const { draw, until } = reservation;
  const registry = foundation(state, reservation, time);
  check(!state.hub && registry !== undefined && state.conflicts.at(reservation)?.state !== "open", "false-conflict");
  const broken = brokenBy(state, registry, draw, applying(registry, reservation, time));
  check(broken.length > 0 && canonical(record.constraints) === canonical(broken.map(({ name }) => name)), "false-conflict");
  const drawer = drawerOf(state, registry, reservation);
  const found = byPrecedence(drawer, broken);
  check(units(record.drawn) === state.tallies.sum(["resource", draw.resource]) && record.state === found, "false-conflict");
  const id = hasher.digest("writ/conflict-id", canonical({ index, reservation }));
  const overridden = found === "overridden";
  state.conflicts.keep(reservation, { id, draw, drawer: drawer?.id, broken, state: overridden ? "allowed" : found, overridden, until });
}

/** Charges and holds a reservation that no hub made, if the detector lets it through. */
export function reserve(state: TeamState, { reservation, time }: RecordOf<"reservation">): FindingName | undefined {
  const { draw, mandates } = reservation;
  const registry = foundation(state, reservation, time);
  check(registry !== undefined, "omitted-conflict");
  const bounds = applying(registry, reservation, time);
  const broken = brokenBy(state, registry, draw, bounds);
  const conflict = state.conflicts.at(reservation);
  const drawer = drawerOf(state, registry, reservation)?.id;
  check(conflict?.state !== "open" && (broken.length === 0 || excuses(conflict, { draw, drawer, broken }, time)), "omitted-conflict");
  state.conflicts.forget(reservation);

  const amount = units(draw.amount);
  const charges = chargesOf(state, reservation, bounds).map(({ name, total }) => ({ tally: state.tallies.charge(name, amount), total }));
  hold(state, reservation, charges.map(({ tally }) => tally));

  if (!registry.terms.mandates) return undefined;
  const allStand = mandates.length > 0 && mandates.every((id) => state.mandates.standing(id, registry, time));
  return allStand && charges.every(({ tally, total }) => total === undefined || tally.sum <= total) ? undefined : "over-mandate";
}

export function hold(state: TeamState, { id, action_hash, draw, registry, until, mandates }: Reservation, charged: Tally[]): void {
  state.held.set(id, { actionHash: action_hash, draw, registry, until, mandates, charged, used: false });
  check(state.held.size <= maxHeld && state.tallies.size <= maxTallies, "too-large");
}

export function settle(state: TeamState, { id, spent }: RecordOf<"settle">): FindingName | undefined {
  const held = state.held.get(id);
  state.held.delete(id);
  if (!held || spent) return undefined;
  const amount = units(held.draw.amount);
  for (const tally of held.charged) tally.sum -= amount;
  return held.used ? "released-after-use" : undefined;
}

function excuses(conflict: Conflict | undefined, { draw, drawer, broken }: Pick<Conflict, "draw" | "drawer" | "broken">, time: string): boolean {
  if (conflict?.state !== "allowed" || time >= conflict.until || (conflict.overridden && conflict.drawer !== drawer)) return false;
  return sameDraw(conflict.draw, draw) && broken.every((bound) => conflict.broken.includes(bound));
}
