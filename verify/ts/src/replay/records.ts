import { isObject, type Json, type JsonObject } from "../core/canonical.js";
import { check, Refusal } from "../core/codes.js";
import { emptyOr, type Guard, isBoolean, isBytes, isString, isTime, matching, oneOf } from "../core/guards.js";
import { isEffectKind, isInstanceKey } from "../core/shapes.js";
import { isAmount } from "../team/amounts.js";
import { isDraw, isEnrolment, isReservation, isStatement, isVote } from "../team/shapes.js";

const maxEffects = 20_000;
const maxSources = 10_000;
const maxListStrings = 1000;

const isVerdict = oneOf("allow", "contain", "review", "deny");
const isRisk = oneOf("low", "medium", "high");
const isLayer = oneOf("profile", "team", "team-needs", "user", "repository", "untrusted", "needs");
const isAnswerer = oneOf("operator", "agent-prompt");
const isGitId = matching(/^(?:[0-9a-f]{40}|[0-9a-f]{64})$/);
const isExpiry = emptyOr(isTime);

/** A member's value, where an absent one stands for the empty value of its type and null does not. */
function member<T>(value: Json | undefined, guard: Guard<T>, absent: Json = ""): T {
  const present: unknown = value === undefined ? absent : value;
  check(guard(present), "malformed-record");
  return present;
}

const required = <T>(value: Json | undefined, guard: Guard<T>) => member(value, guard, null);
const text = (value: Json | undefined) => member(value, isString);
const flag = (value: Json | undefined) => member(value, isBoolean, false);
const object = (value: Json | undefined) => member(value, isObject, {});

function list(value: Json | undefined, limit = Infinity): Json[] {
  return member(value, (array): array is Json[] => Array.isArray(array) && array.length <= limit, []);
}

const strings = (value: Json | undefined) => list(value, maxListStrings).map(text);

function readEffect(value: Json) {
  const { kind, target, zone, command, traits } = object(value);
  return { kind: member(kind, isEffectKind), target: text(target), zone: text(zone), command: text(command), traits: list(traits).map(text) };
}

function readSource(value: Json) {
  const whole = object(value);
  return { layer: member(whole.layer, isLayer), text: text(whole.text), whole };
}

function readTerms(value: Json | undefined) {
  const whole = object(value);
  const { outcome, workspace, plan, checks, rules, criteria } = whole;
  return { outcome: text(outcome), workspace: text(workspace), plan: text(plan), checks: strings(checks), rules: strings(rules), criteria: strings(criteria), whole };
}

function readDecision(json: JsonObject) {
  const verdict = member(json.verdict, isVerdict);
  return {
    call: text(json.call),
    parent: text(json.parent),
    agent: text(json.agent),
    tool: text(json.tool),
    workspace: text(json.workspace),
    policy: text(json.policy),
    actionHash: text(json.action_hash),
    request: text(json.request),
    verdict,
    risk: verdict === "review" ? member(json.risk, isRisk) : text(json.risk),
    route: text(json.route),
    shell: flag(json.shell),
    boxed: flag(json.boxed),
    effects: list(json.effects, maxEffects).map(readEffect),
    draw: json.draw === undefined ? undefined : required(json.draw, isDraw),
    mandate: text(json.mandate),
    reserved: text(json.reserved),
    firstRule: text(object(list(json.reasons)[0]).rule),
  };
}

function readMembers(type: string, json: JsonObject) {
  const approval = () => ({ request: text(json.request), actionHash: text(json.action_hash) });
  const inRound = () => ({ basis: text(json.basis), tree: text(json.tree), round: text(json.round) });
  switch (type) {
    case "start":
      return { type, commission: text(json.commission), code: object(json.code) };
    case "commission":
      return { type, commission: text(json.commission) };
    case "run":
      return { type, workspace: text(json.workspace), joined: flag(json.joined) };
    case "trust":
      return { type, workspace: text(json.workspace), digest: text(json.digest) };
    case "policy":
      return { type, workspace: text(json.workspace), digest: text(json.digest), sources: list(json.sources, maxSources).map(readSource) };
    case "decision":
      return { type, ...readDecision(json) };
    case "request":
      return { type, ...approval(), expires: member(json.expires, isExpiry) };
    case "answer":
      return {
        type, ...approval(), call: text(json.call), answer: text(json.answer), by: member(json.by, isAnswerer), expires: member(json.expires, isExpiry), mandate: text(json.mandate),
      };
    case "use":
      return { type, ...approval(), call: text(json.call), by: member(json.by, isAnswerer) };
    case "close":
      return { type, request: text(json.request) };
    case "execution":
      return { type, call: text(json.call), actionHash: text(json.action_hash), boxed: flag(json.boxed) };
    case "exit":
      return { type, call: text(json.call) };
    case "result":
      return { type, call: text(json.call) };
    case "outcome":
      return { type, workspace: text(json.workspace), plan: object(json.plan) };
    case "basis":
      return { type, workspace: text(json.workspace), terms: readTerms(json.terms) };
    case "check":
      return { type, ...inRound(), name: text(json.name), passed: flag(json.passed) };
    case "packet":
      return { type, ...inRound(), packet: text(json.packet), questions: strings(json.questions) };
    case "judgment":
      return { type, basis: text(json.basis), packet: text(json.packet), passed: strings(json.passed) };
    case "waiver":
      return { type, basis: text(json.basis), questions: strings(json.questions) };
    case "gate":
      return { type, ...inRound(), clear: flag(json.clear), untouched: strings(json.untouched) };
    case "completion":
      return { type, workspace: text(json.workspace), basis: text(json.basis), tree: member(json.tree, isGitId), commit: member(json.commit, isGitId) };
    case "abandon":
      return { type };
    case "statement":
      return { type, statement: required(json.statement, isStatement) };
    case "join":
      return { type, enrolment: required(json.enrolment, isEnrolment), key: required(json.key, isInstanceKey), signature: required(json.signature, isBytes) };
    case "leave":
      return { type };
    case "reservation":
      return { type, reservation: required(json.reservation, isReservation), signature: member(json.signature, isBytes) };
    case "conflict":
      return { type, reservation: required(json.reservation, isReservation), constraints: strings(json.constraints), drawn: required(json.drawn, isAmount), state: text(json.state) };
    case "settle":
      return { type, id: text(json.id), spent: flag(json.spent) };
    case "vote":
      return { type, vote: required(json.vote, isVote), signature: required(json.signature, isBytes), mandate: text(json.mandate) };
    case "team":
    case "stop":
    case "hosts":
    case "snapshot":
    case "change":
    case "undo":
    case "prune":
    case "checkpoint":
    case "refusal":
    case "sendback":
    case "matrix":
    case "opinion":
    case "council":
    case "reply":
    case "conclusion":
    case "pin":
    case "server":
    case "device":
    case "attempt":
    case "evidence":
    case "census":
    case "archive":
      return { type };
    default:
      throw new Refusal("unknown-record");
  }
}

/** The members that replay reads, with their types checked and the absent ones filled in. */
export function readRecord(json: JsonObject, index: number, scope: string) {
  const time = member(json.time, isTime);
  const run = text(json.run);
  const outcome = text(json.outcome);
  const tenant = text(json.tenant);
  check(isString(json.type), "malformed-record");
  const counted = scope === "ledger" || scope === `run:${run}` || scope === `outcome:${outcome}`;
  return Object.assign(readMembers(json.type, json), { index, time, run, outcome, tenant, counted });
}

export type LedgerRecord = ReturnType<typeof readRecord>;
export type RecordOf<T extends LedgerRecord["type"]> = Extract<LedgerRecord, { type: T }>;
export type Decision = RecordOf<"decision">;
export type Effect = ReturnType<typeof readEffect>;
