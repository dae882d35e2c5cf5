import {
  emptyOr, exactly, type Guard, type Guarded, isBoolean, isCount, isHash, isName, isString, isTime, matching, oneOf, sized, where,
} from "../core/guards.js";
import { isEffectKind, isEnvelope, isRoot } from "../core/shapes.js";
import { isAmount } from "./amounts.js";

export const maxCommandWords = 16;
const maxDepth = 8;

const isPerson = matching(/^[!-~]{1,254}$/);

function distinct<T>(elements: Guard<T[]>, ...members: (keyof T)[]): Guard<T[]> {
  return where(elements, (all) => members.every((member) => new Set(all.map((element) => element[member])).size === all.length));
}

export const isDraw = exactly({ amount: isAmount, kind: isName, resource: isName });
export const isEnrolment = exactly({ ledger: isName, machine: isName, tenant: isName, owner: isPerson });

export const isReservation = exactly({
  action_hash: isHash, registry: isHash, after: isCount, draw: isDraw, id: isName, machine: isString, mandates: sized(isHash, 0, 10), until: isTime,
});

export const isVote = exactly({
  action_hash: isHash, asked: isCount, machine: isName, note: isString, request: isString, person: isPerson, time: isTime, yes: isBoolean,
});

const isRegistryRoot = exactly({ id: isHash, name: isName, rank: isCount });
const isResource = exactly({ name: isName, funds: isAmount });

const isAction = where(
  exactly({ kind: isName, resource: isName, command: sized(isString, 0, maxCommandWords), tool: isString, argument: isString, amount: isAmount }),
  ({ kind, command, tool }) => (tool === "") !== (command.length === 0) && !isEffectKind(kind),
);

const isConstraint = exactly({
  name: isName, resource: isName, root: isName, type: oneOf("floor", "budget", "freeze"), amount: isAmount, from: isTime, until: isTime,
});

const isRegistry = where(
  exactly({
    serial: isCount,
    mandates: isBoolean,
    roots: distinct(sized(isRegistryRoot, 1, 32), "id", "name"),
    resources: distinct(sized(isResource, 0, 256), "name"),
    actions: sized(isAction, 0, 256),
    constraints: distinct(sized(isConstraint, 0, 256), "name"),
  }),
  ({ roots, resources, actions, constraints }) =>
    [...actions, ...constraints].every(({ resource }) => resources.some(({ name }) => name === resource)) &&
    constraints.every(({ root }) => roots.some(({ name }) => name === root)),
);

const isLimit = exactly({ resource: isName, each: isAmount, total: emptyOr(isAmount) });

const isMandate = exactly({
  holder: isString,
  key: emptyOr(isHash),
  parent: emptyOr(isHash),
  depth: where(isCount, (depth) => depth <= maxDepth),
  not_before: isTime,
  not_after: isTime,
  kinds: sized(isName, 0, 64),
  workspaces: sized(isString, 0, 64),
  limits: distinct(sized(isLimit, 0, 64), "resource"),
});

const isResolution = exactly({ conflict: isHash, allow: isBoolean, expires: isTime });
const isSource = exactly({ layer: oneOf("team", "team-needs"), path: isString, text: isString });
const isPolicy = exactly({ serial: isCount, profile: isName, sources: where(sized(isSource, 1, 1000), ([first]) => first?.layer === "team") });

const bodies = [
  exactly({ tenant: isName, registry: isRegistry }),
  exactly({ tenant: isName, mandate: isMandate }),
  exactly({ tenant: isName, revocation: exactly({ mandate: isHash }) }),
  exactly({ tenant: isName, resolution: isResolution }),
  exactly({ tenant: isName, policy: isPolicy }),
] as const;
const isBody = (value: unknown): value is Guarded<(typeof bodies)[number]> => bodies.some((guard) => guard(value));

export const isStatement = exactly({ body: isBody, signatures: sized(exactly({ envelope: isEnvelope, signer: isRoot }), 1, 64) });

export type Constraint = Guarded<typeof isConstraint>;
export type Draw = Guarded<typeof isDraw>;
export type Limit = Guarded<typeof isLimit>;
export type MandateTerms = Guarded<typeof isMandate>;
export type PolicyTerms = Guarded<typeof isPolicy>;
export type RegistryRoot = Guarded<typeof isRegistryRoot>;
export type RegistryTerms = Guarded<typeof isRegistry>;
export type Reservation = Guarded<typeof isReservation>;
export type Resolution = Guarded<typeof isResolution>;
export type Statement = Guarded<typeof isStatement>;
export type Vote = Guarded<typeof isVote>;
