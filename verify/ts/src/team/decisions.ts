import { check } from "../core/codes.js";
import type { Quorum } from "../policy/quorum.js";
import type { Approvals } from "../replay/approvals.js";
import type { FindingName } from "../replay/findings.js";
import type { Decision } from "../replay/records.js";
import { sameDraw } from "./detector.js";
import type { Draw } from "./shapes.js";
import type { TeamState } from "./state.js";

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
  if (mandated && effects.length > 0 && !isCovered(state, decision, decision.mandate, "agent:*", `agent:${decision.agent}`)) faults.push("action-without-mandate");
  if (draw ? !registry?.hasActionFor(draw) : registry && effects.some((effect) => registry.hasActionNamedBy(effect))) faults.push("draw-misread");
  if (draw && goesAhead && !useReservation(state, decision, draw)) faults.push("draw-without-reservation");
  if (route === "prompted" && (draw || quorum.approvers > 0 || mandated)) faults.push("prompt-not-enough");
  if (route === "granted") faults.push(...faultsOfGrant(state, approvals, decision, quorum));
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

/** Marks the decision's reservation as used, and tells whether it has one to use. */
function useReservation({ held, registry }: TeamState, decision: Decision, draw: Draw): boolean {
  const reserved = held.get(decision.reserved);
  if (!reserved || reserved.used || reserved.registry !== registry?.id) return false;
  reserved.used =
    reserved.actionHash === decision.actionHash &&
    sameDraw(reserved.draw, draw) &&
    decision.time < reserved.until &&
    (!registry.terms.mandates || reserved.firstMandate === decision.mandate);
  return reserved.used;
}

function faultsOfGrant(state: TeamState, approvals: Approvals, decision: Decision, { approvers, independent }: Quorum): FindingName[] {
  const { hub, registry } = state;
  const mandated = registry?.terms.mandates === true;
  const grant = approvers > 0 || mandated ? approvals.behind(decision) : undefined;
  if (!grant) return [];
  const counted = [...grant.votes].filter(
    ([person, mandate]) => !(independent && person === hub?.owner) && (!mandated || isCovered(state, decision, mandate, `person:${person}`)),
  ).length;
  if (approvers > 0) return counted < approvers || grant.forRun ? ["too-few-approvers"] : [];
  const operators = hub ? ["operator", `person:${hub.owner}`] : ["operator"];
  return counted > 0 || isCovered(state, decision, grant.mandate, ...operators) ? [] : ["approval-without-mandate"];
}
