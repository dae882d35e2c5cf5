import { check } from "../core/codes.js";
import type { Quorum } from "../policy/quorum.js";
import type { Approvals } from "../replay/approvals.js";
import type { FindingName } from "../replay/findings.js";
import type { Decision } from "../replay/records.js";
import { sameDraw } from "./detector.js";
import type { Draw } from "./shapes.js";
import type { Held, TeamState } from "./state.js";

/** The team's checks of a decision that has been judged. */
export function faultsOf(state: TeamState, approvals: Approvals, decision: Decision, quorum: Quorum): FindingName[] {
  const { verdict, draw, effects } = decision;
  if (verdict === "deny") {
    check(decision.firstRule !== "conflict" || state.hub !== undefined || isHeldByConflict(state, decision), "false-conflict");
    return [];
  }
  const { registry } = state;
  const mandated = registry?.terms.mandates === true;
  const route = verdict === "review" ? decision.route : undefined;
  const goesAhead = verdict !== "review" || route === "granted" || route === "continued";
  const faults: FindingName[] = [];
  if (mandated && effects.length > 0 && !coversAgent(state, decision, decision.mandate)) faults.push("action-without-mandate");
  if (draw ? !registry?.hasActionFor(draw) : registry && effects.some((effect) => registry.hasActionNamedBy(effect))) faults.push("draw-misread");
  const used = draw && goesAhead ? useReservation(state, decision, draw) : undefined;
  if (draw && goesAhead && !used) faults.push("draw-without-reservation");
  if (route === "prompted" && (draw || quorum.approvers > 0 || mandated)) faults.push("prompt-not-enough");
  if (route === "granted") faults.push(...faultsOfGrant(state, approvals, decision, quorum, used));
  return faults;
}

function isHeldByConflict({ conflicts }: TeamState, { actionHash }: Decision): boolean {
  const conflict = conflicts.at({ machine: "", action_hash: actionHash });
  return conflict !== undefined && conflict.state !== "allowed";
}

/** Whether the mandate covers the decision, and has one of these holders. */
function isCovered({ mandates, registry }: TeamState, decision: Decision, mandate: string, ...holders: string[]): boolean {
  const holder = registry && mandates.holderCovering(mandate, registry, decision);
  return holder !== undefined && holders.includes(holder);
}

function coversAgent(state: TeamState, decision: Decision, mandate: string): boolean {
  return isCovered(state, decision, mandate, "agent:*", `agent:${decision.agent}`);
}

/** Marks the decision's reservation as used, if it has one to use, and gives it. */
function useReservation(state: TeamState, decision: Decision, draw: Draw): Held | undefined {
  const { held, registry } = state;
  const reserved = held.get(decision.reserved);
  if (!reserved || reserved.used || reserved.registry !== registry?.id) return undefined;
  const [first] = reserved.mandates;
  reserved.used =
    reserved.actionHash === decision.actionHash &&
    sameDraw(reserved.draw, draw) &&
    decision.time < reserved.until &&
    (registry.terms.mandates ? first === decision.mandate : first === undefined || coversAgent(state, decision, first));
  return reserved.used ? reserved : undefined;
}

function faultsOfGrant(state: TeamState, approvals: Approvals, decision: Decision, { approvers, independent }: Quorum, used: Held | undefined): FindingName[] {
  const { hub, registry } = state;
  const mandated = registry?.terms.mandates === true;
  const grant = approvers > 0 || mandated ? approvals.behind(decision) : undefined;
  if (!grant) return [];
  // An approver's mandate is charged only if the reservation lists it.
  const approves = (mandate: string, ...holders: string[]) => (!used || used.mandates.includes(mandate)) && isCovered(state, decision, mandate, ...holders);
  const counted = [...grant.votes].filter(
    ([person, mandate]) => !(independent && person === hub?.owner) && (!mandated || approves(mandate, `person:${person}`)),
  ).length;
  if (approvers > 0) return counted < approvers || grant.forRun ? ["too-few-approvers"] : [];
  const operators = hub ? ["operator", `person:${hub.owner}`] : ["operator"];
  return counted > 0 || approves(grant.mandate, ...operators) ? [] : ["approval-without-mandate"];
}
