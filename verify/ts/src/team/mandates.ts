import { check } from "../core/codes.js";
import type { Decision } from "../replay/records.js";
import { units } from "./amounts.js";
import type { Registry } from "./registry.js";
import type { Limit, MandateTerms } from "./shapes.js";

const maxMandates = 10_000;
const maxBodyBytes = 16 << 20;

export interface Mandate extends MandateTerms {
  id: string;
  issuer: string;
  /** The issuer of the last of its chain. */
  root: string;
  /** Itself, its parent and so on. */
  chain: Mandate[];
  revoked: boolean;
}

/** A statement whose signatures verify. It has one signer for each of them. */
export interface Signed {
  id: string;
  signers: string[];
  bodyBytes: number;
}

/** The mandates that were issued, passed on and revoked. */
export class Mandates {
  private readonly known = new Map<string, Mandate>();
  private bodyBytes = 0;

  get(id: string | undefined): Mandate | undefined {
    return this.known.get(id ?? "");
  }

  issue(terms: MandateTerms, { id, signers, bodyBytes }: Signed, registry: Registry): void {
    check(!this.known.has(id), "stale-statement");
    const [issuer, another] = signers;
    check(issuer !== undefined && another === undefined, "unauthorized-statement");
    const parent = this.get(terms.parent);
    check(terms.parent === "" ? registry.root(issuer) !== undefined : parent?.key === issuer, "unauthorized-statement");
    check(!parent || narrows(terms, parent), "widened-mandate");
    this.bodyBytes += bodyBytes;
    check(this.known.size < maxMandates && this.bodyBytes <= maxBodyBytes, "too-large");
    const mandate: Mandate = { ...terms, id, issuer, root: parent?.root ?? issuer, chain: [], revoked: false };
    mandate.chain.push(mandate, ...(parent?.chain ?? []));
    this.known.set(id, mandate);
  }

  revoke(id: string, signers: string[]): void {
    const mandate = this.get(id);
    check(mandate?.chain.some(({ issuer }) => signers.includes(issuer)) === true, "unauthorized-statement");
    mandate.revoked = true;
  }

  /** The mandate, if it stands at that time. */
  standing(id: string, registry: Registry, time: string): Mandate | undefined {
    const mandate = this.get(id);
    if (!mandate || mandate.chain.some(({ revoked }) => revoked) || !registry.root(mandate.root)) return undefined;
    return mandate.not_before <= time && time < mandate.not_after ? mandate : undefined;
  }

  /** The holder of the mandate, if it covers the decision. */
  holderCovering(id: string, registry: Registry, decision: Decision): string | undefined {
    const mandate = this.standing(id, registry, decision.time);
    return mandate && covers(mandate, decision) ? mandate.holder : undefined;
  }
}

export function limitOf({ limits }: MandateTerms, resource: string): Limit | undefined {
  return limits.find((limit) => limit.resource === resource);
}

function includes({ workspaces }: MandateTerms, path: string): boolean {
  return workspaces.some((start) => start === "*" || start === path || (path.startsWith(start) && ["/", "\\"].includes(path.charAt(start.length))));
}

function covers(mandate: MandateTerms, { workspace, effects, draw }: Decision): boolean {
  const { kinds } = mandate;
  if (!includes(mandate, workspace) || !effects.every(({ kind }) => (draw && kind === "execute") || kinds.includes(kind))) return false;
  return !draw || (kinds.includes(draw.kind) && units(draw.amount) <= units(limitOf(mandate, draw.resource)?.each ?? "0"));
}

function narrows(child: MandateTerms, parent: MandateTerms): boolean {
  return (
    child.depth < parent.depth &&
    child.not_before >= parent.not_before &&
    child.not_after <= parent.not_after &&
    child.kinds.every((kind) => parent.kinds.includes(kind)) &&
    child.workspaces.every((path) => includes(parent, path)) &&
    child.limits.every((limit) => isWithin(limit, limitOf(parent, limit.resource)))
  );
}

function isWithin({ each, total }: Limit, outer: Limit | undefined): boolean {
  if (!outer || units(each) > units(outer.each)) return false;
  return outer.total === "" || (total !== "" && units(total) <= units(outer.total));
}
