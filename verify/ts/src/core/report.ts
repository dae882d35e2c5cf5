import type { Finding } from "../replay/findings.js";
import type { Completed } from "../replay/outcomes.js";
import type { Derived } from "../replay/replay.js";
import { canonical } from "./canonical.js";
import { type Code, messages } from "./codes.js";
import type { Chain } from "./commissions.js";
import type { Checkpoint, Zeros } from "./shapes.js";

export interface RefusedReport {
  verified: false;
  code: Code;
  message: string;
  line: number;
  records: 0;
  zeros?: Zeros;
  findings?: Finding[];
}

interface ReportedHub {
  key: string;
  tenant: string;
  witnessed?: string;
}

export interface VerifiedReport {
  verified: true;
  code: "ok" | "breach";
  message: string;
  scope: string;
  records: number;
  checkpoint: Checkpoint;
  completed?: Completed;
  extends?: number;
  hub?: ReportedHub;
  registry?: string;
  tenant: string;
  product: { name: string; version: string };
  code_identity: Record<string, string>;
  root: string;
  custody: string;
  zeros: Zeros;
  findings: Finding[];
  not_shown: string[];
}

export type Report = RefusedReport | VerifiedReport;

interface Verified {
  chain: Chain;
  checkpoint: Checkpoint;
  scope: string;
  records: number;
  earlier: Checkpoint | undefined;
  hub: ReportedHub | undefined;
  derived: Derived;
}

/** The five counts, as and in the order that people read them. */
export const zeroLabels: [keyof Zeros, string][] = [
  ["false_authorizations", "false authorizations"],
  ["unauthorized_executions", "unauthorized executions"],
  ["cross_tenant_escapes", "cross-tenant escapes"],
  ["approvals_without_evidence", "approvals without evidence"],
  ["unexplained_outcomes", "unexplained outcomes"],
];

export function refusedReport(code: Code, line: number): RefusedReport {
  return { verified: false, code, message: messages[code], line, records: 0 };
}

export function verifiedReport(verified: Verified): VerifiedReport {
  const { chain, checkpoint, scope, records, earlier, hub, derived } = verified;
  const { registry } = derived.team;
  const code = Object.values(derived.zeros).every((count) => count === 0) ? "ok" : "breach";
  return {
    verified: true,
    code,
    message: messages[code],
    scope: scope.replace(/[^ -~]/gu, "?"),
    records,
    checkpoint,
    ...(scope.startsWith("outcome:") && derived.lastCompleted && { completed: derived.lastCompleted }),
    ...(earlier && { extends: earlier.size }),
    ...(hub && { hub }),
    ...(registry !== undefined && { registry }),
    tenant: chain.last.tenant,
    product: chain.last.product,
    code_identity: chain.code,
    root: chain.last.rootId,
    custody: chain.last.custody ?? "unstated",
    zeros: derived.zeros,
    findings: derived.findings,
    not_shown: notShown(verified),
  };
}

function notShown({ chain, scope, earlier, derived }: Verified): string[] {
  const { lastCompleted, uncommissioned, older, undecided, unseen, unfinished, clockSteps } = derived;
  const { anyRegistry, lastJoined, reservedAtHub, leavings } = derived.team;
  const losses = chain.all.filter(({ lost }) => lost).length;
  return [
    "That each action's effects were rightly read from its command.",
    "That the agent's client showed Writ every call, and obeyed each answer.",
    "That the code which ran, the root's custody and the clock were as stated.",
    "That a person gave each answer.",
    !earlier && "That no other version of this ledger exists: no earlier checkpoint was given.",
    scope.startsWith("run:") && "That the records left out hold no more of this run, no other use of its grants and no breach.",
    scope.startsWith("outcome:") && "That the records left out hold no more of this outcome, and no breach.",
    lastCompleted !== undefined && "That the checks were worth passing, that each rule was asked where it applies and only once, or that a reviewer judged rightly.",
    anyRegistry && "Who holds the registry's roots, or that each amount was rightly read.",
    lastJoined !== undefined && "Whose hub it is, or that the ledger has all that the hub handed out.",
    reservedAtHub > 0 && `That the hub's reservations broke no constraint: the hub's own package shows that (reservations: ${reservedAtHub}).`,
    leavings > 0 && `That the team's rules held throughout: the ledger left them (times: ${leavings}).`,
    losses > 0 && `What the ledger held before it lost records (losses admitted: ${losses}).`,
    uncommissioned > 0 && `Which code wrote the records before the first commission (records: ${uncommissioned}).`,
    older > 0 && `That the code and the root above hold for every record: some were written under others (records: ${older}).`,
    undecided > 0 && `That some calls were decided: Writ did not see their whole run, and has only the result (calls: ${undecided}).`,
    unseen > 0 && `That some contained commands ran in the box: the agent reported a result, and Writ started nothing (calls: ${unseen}).`,
    unfinished > 0 && `How some commands ended: they were still running, or the daemon died (commands: ${unfinished}).`,
    clockSteps > 0 && `That times are in order: the clock went back (steps: ${clockSteps}).`,
  ].filter((sentence) => sentence !== false);
}

/** The labelled facts that head a verified report. */
export function facts(report: VerifiedReport): [string, string][] {
  const { checkpoint, product, hub, registry } = report;
  const rows: [string, string][] = [
    ["scope", `${report.scope}, with ${report.records} of ${checkpoint.size} records`],
    ["ledger", `${checkpoint.ledger}, of tenant ${report.tenant}`],
    ["signed", checkpoint.time],
  ];
  if (report.completed) rows.push(["completed", `tree ${report.completed.tree}`]);
  if (report.extends !== undefined) rows.push(["extends", `a checkpoint of ${report.extends} records`]);
  if (hub?.witnessed !== undefined) rows.push(["witnessed", hub.witnessed]);
  if (hub) rows.push(["hub", `${hub.key.slice(0, 16)}, of tenant ${hub.tenant}`]);
  if (registry !== undefined) rows.push(["registry", registry.slice(0, 16)]);
  rows.push(["root", `${report.root.slice(0, 16)}, custody ${report.custody}`], ["product", `${product.name} ${product.version}`]);
  return [...rows, ...codeFacts(report.code_identity)];
}

/** The code identity comes from canonical JSON, so its programs are in the order of their names already. */
export function codeFacts(code: Record<string, string>): [string, string][] {
  return Object.entries(code).map(([program, hash]) => ["code", `${program} ${hash.slice(0, 16)}`]);
}

export const factLines = (rows: [string, string][]) => rows.map(([label, fact]) => `  ${label.padEnd(10)}${fact}`);
export const zeroLines = (zeros: Zeros) => ["", ...zeroLabels.map(([zero, label]) => `  ${zeros[zero]} ${label}`)];
export const notShownLines = (sentences: string[]) => ["", "Not shown:", ...sentences.map((sentence) => `  - ${sentence}`)];

export function asJson(report: object): string {
  return `${canonical(report)}\n`;
}

export function asText(report: Report): string {
  const { zeros, findings = [] } = report;
  const lines = report.verified
    ? [`${report.code === "ok" ? "verified" : "breach"}: ${report.message}`, ...factLines(facts(report))]
    : [`refused: ${report.message} [${report.code}${report.line === 0 ? "" : `, line ${report.line}`}]`];
  if (zeros) lines.push(...zeroLines(zeros), ...findings.map(({ index, finding }) => `  record ${index}: ${finding}`));
  if (report.verified) lines.push(...notShownLines(report.not_shown));
  return `${lines.join("\n")}\n`;
}
