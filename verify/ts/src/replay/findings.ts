import type { Zeros } from "../core/shapes.js";

const zeroOf = {
  "verdict-too-generous": "false_authorizations",
  "policy-not-in-force": "false_authorizations",
  "rules-not-trusted": "false_authorizations",
  "other-workspace": "false_authorizations",
  "run-restated": "false_authorizations",
  "risk-too-high": "false_authorizations",
  "grant-expired": "false_authorizations",
  "grant-of-another-run": "false_authorizations",
  "false-continuation": "false_authorizations",
  "clear-without-evidence": "false_authorizations",
  "completion-without-gate": "false_authorizations",
  "team-policy-not-in-force": "false_authorizations",
  "action-without-mandate": "false_authorizations",
  "approval-without-mandate": "false_authorizations",
  "over-mandate": "false_authorizations",
  "draw-misread": "false_authorizations",
  "draw-without-reservation": "false_authorizations",
  "released-after-use": "false_authorizations",
  "too-few-approvers": "false_authorizations",
  "prompt-not-enough": "false_authorizations",
  "execution-without-permit": "unauthorized_executions",
  "executed-twice": "unauthorized_executions",
  "wrong-containment": "unauthorized_executions",
  "ran-unpermitted": "unauthorized_executions",
  "other-tenant": "cross_tenant_escapes",
  "request-without-decision": "approvals_without_evidence",
  "answer-without-request": "approvals_without_evidence",
  "use-without-grant": "approvals_without_evidence",
  "use-without-decision": "approvals_without_evidence",
  "grant-without-use": "approvals_without_evidence",
  "vote-without-request": "approvals_without_evidence",
  "basis-without-plan": "approvals_without_evidence",
  "waiver-without-basis": "approvals_without_evidence",
  "judgment-without-packet": "approvals_without_evidence",
  "verdict-unexplained": "unexplained_outcomes",
  "exit-without-execution": "unexplained_outcomes",
  "result-without-decision": "unexplained_outcomes",
} as const satisfies Record<string, keyof Zeros>;

const maxListed = 20;

export type FindingName = keyof typeof zeroOf;

export interface Finding {
  finding: FindingName;
  index: number;
}

export function noBreaches(): Zeros {
  return { approvals_without_evidence: 0, cross_tenant_escapes: 0, false_authorizations: 0, unauthorized_executions: 0, unexplained_outcomes: 0 };
}

export class Findings {
  readonly listed: Finding[] = [];
  readonly zeros = noBreaches();

  add(finding: FindingName, index: number): void {
    this.zeros[zeroOf[finding]]++;
    if (this.listed.length < maxListed) this.listed.push({ finding, index });
  }

  /** No finding is made about context. */
  about(record: { counted: boolean; index: number }, finding: FindingName): void {
    if (record.counted) this.add(finding, record.index);
  }
}
