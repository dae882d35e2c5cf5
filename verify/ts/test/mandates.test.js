// Root signatures are slow to make, so these tests start from statements whose signers are already known.
import canonicalize from "canonicalize";
import assert from "node:assert/strict";
import { test } from "node:test";
import { noQuorum } from "../dist/modules/policy/quorum.js";
import { Approvals } from "../dist/modules/replay/approvals.js";
import { Findings } from "../dist/modules/replay/findings.js";
import { faultsOf } from "../dist/modules/team/decisions.js";
import { admitConflict, reserve } from "../dist/modules/team/reservations.js";
import { TeamState } from "../dist/modules/team/state.js";
import { applyStatement } from "../dist/modules/team/statements.js";
import { hasher } from "./support.js";

const [earlier, time, later] = [2026, 2027, 2028].map((year) => `${year}-01-01T00:00:00.000000Z`);
const rootsOf = (ranks) => Object.entries(ranks).map(([name, rank]) => ({ id: name, name, rank }));
const registry = {
  serial: 1,
  mandates: true,
  roots: rootsOf({ board: 0, finance: 1, sales: 1, intern: 2 }),
  resources: [{ name: "cash", funds: "100" }],
  actions: [{ kind: "pay", resource: "cash", command: ["pay"], tool: "" }],
  constraints: [{ name: "month", resource: "cash", root: "finance", type: "budget", amount: "10", from: earlier, until: later }],
};
const limited = (each, total) => ({ limits: [{ resource: "cash", each, total }] });
const terms = { holder: "agent:*", key: "deputy", parent: "", depth: 1, not_before: earlier, not_after: later, kinds: ["pay", "read"], workspaces: ["/w"], ...limited("20", "") };
const drawOf = (amount) => ({ amount, kind: "pay", resource: "cash" });

/** A team in which each root has issued a mandate, whose id is the root's name. */
function newTeam(changes) {
  const state = new TeamState(hasher);
  const sign = (id, body, ...signers) => applyStatement(hasher, state, body, { id, signers, bodyBytes: 1 });
  const ids = registry.roots.map(({ id }) => id);
  sign("registry", { registry: { ...registry, ...changes } }, ...ids);
  for (const id of ids) sign(id, { mandate: terms }, id);
  const recordOf = (amount, ...mandates) => ({
    time, index: 7, reservation: { action_hash: "h", registry: "registry", draw: drawOf(amount), id: `r${state.held.size}`, machine: "", mandates, until: later },
  });
  return {
    sign,
    passOn: (id, changes, signer = "deputy") => sign(id, { mandate: { ...terms, parent: "sales", depth: 0, ...changes } }, signer),
    reserve: (amount, ...mandates) => reserve(state, recordOf(amount, ...mandates)),
    /** Records a conflict, and gives a way to resolve it. */
    conflict(mandate, found) {
      const record = recordOf("11", mandate);
      admitConflict(hasher, state, { ...record, constraints: ["month"], drawn: "0", state: found });
      const conflict = hasher.digest("writ/conflict-id", canonicalize({ index: 7, reservation: record.reservation }));
      return (allow, signer) => sign("", { resolution: { conflict, allow, expires: later } }, signer);
    },
    faults: (changes, approvals) => faultsOf(state, approvals, { verdict: "allow", time, agent: "codex", workspace: "/w/a", mandate: "sales", effects: [{ kind: "read" }], ...changes }, noQuorum),
  };
}

test("a new registry needs all of its roots and more than half of the old, and a policy needs the first", () => {
  const { sign } = newTeam();
  const next = { registry: { ...registry, serial: 2, roots: rootsOf({ finance: 0 }) } };
  assert.throws(() => sign("", next, "finance", "board", "board"), { code: "unauthorized-statement" });
  assert.throws(() => sign("", next, "board", "sales", "intern"), { code: "unauthorized-statement" });
  sign("", next, "finance", "board", "sales");
  const policy = { policy: { serial: 0, sources: [] } };
  assert.throws(() => sign("", policy, "board"), { code: "unauthorized-statement" });
  sign("", policy, "finance");
  assert.throws(() => sign("", policy, "finance"), { code: "stale-statement" });
});

test("a mandate is passed on only by its key, and only narrower", () => {
  const { passOn } = newTeam();
  assert.throws(() => passOn("child", {}, "sales"), { code: "unauthorized-statement" });
  const wider = [{ depth: 1 }, { not_after: "2029" }, { not_before: "2025" }, { kinds: ["write"] }, { workspaces: ["/wx"] }, { workspaces: ["*"] }, limited("20.000000000000000001", "")];
  for (const changes of wider) assert.throws(() => passOn("child", changes), { code: "widened-mandate" }, JSON.stringify(changes));
  passOn("child", { workspaces: ["/w/a", "/w\\b"], ...limited("20.0", "5") });
  assert.throws(() => passOn("child", {}), { code: "stale-statement" });
});

test("an action needs a mandate that covers it, with nothing revoked above", () => {
  const { passOn, sign, faults } = newTeam();
  passOn("child", { holder: "agent:codex" });
  assert.deepEqual([faults({ mandate: "child" }), faults({ mandate: "", effects: [] })], [[], []]);
  for (const changes of [{ mandate: "" }, { mandate: "child", agent: "other" }, { time: later }, { workspace: "/wx" }, { effects: [{ kind: "write" }] }]) {
    assert.deepEqual(faults(changes), ["action-without-mandate"], JSON.stringify(changes));
  }
  const asking = (amount) => faults({ verdict: "review", effects: [{ kind: "execute" }], draw: drawOf(amount) });
  assert.deepEqual([asking("20"), asking("20.1")], [[], ["action-without-mandate"]]);
  assert.throws(() => sign("", { revocation: { mandate: "sales" } }, "deputy", "board"), { code: "unauthorized-statement" });
  sign("", { revocation: { mandate: "sales" } }, "sales");
  assert.deepEqual(faults({ mandate: "child" }), ["action-without-mandate"]);
});

test("mandates that were passed on share their parent's total", () => {
  const { passOn, sign, reserve } = newTeam();
  sign("parent", { mandate: { ...terms, ...limited("5", "5") } }, "sales");
  assert.throws(() => passOn("endless", { parent: "parent", ...limited("5", "") }), { code: "widened-mandate" });
  for (const id of ["one", "two"]) passOn(id, { parent: "parent", ...limited("5", "5") });
  assert.deepEqual([reserve("3", "one"), reserve("2", "two"), reserve("0.1", "two")], [undefined, undefined, "over-mandate"]);
});

test("where mandates are not used, a reservation still cannot borrow one that does not cover its decision", () => {
  const { reserve, faults } = newTeam({ mandates: false });
  for (const mandates of [[], ["board"], ["board"]]) reserve("1", ...mandates);
  const drawing = (reserved, workspace) => faults({ actionHash: "h", draw: drawOf("1"), reserved, workspace });
  assert.deepEqual([drawing("r0", "/x"), drawing("r1", "/w"), drawing("r2", "/x")], [[], [], ["draw-without-reservation"]]);
});

test("the operator's mandate approves a draw only if the reservation lists it", () => {
  const { sign, reserve, faults } = newTeam();
  const mandate = hasher.digest("mandate", "");
  sign(mandate, { mandate: { ...terms, holder: "operator" } }, "board");
  const about = { request: "q", actionHash: "h", run: "r", time, expires: later };
  const approvals = new Approvals(hasher, undefined, new Findings());
  approvals.request(about);
  approvals.answer({ ...about, by: "operator", answer: "once", mandate });
  reserve("1", "sales", mandate);
  reserve("1", "sales");
  const granted = (reserved) => faults({ ...about, verdict: "review", route: "granted", draw: drawOf("1"), reserved }, approvals);
  assert.deepEqual([granted("r0"), granted("r1")], [[], ["approval-without-mandate"]]);
});

test("precedence decides a conflict, and only a constraint's root or one before it can allow one", () => {
  const overriding = newTeam();
  overriding.conflict("board", "overridden");
  assert.throws(() => overriding.reserve("12", "board"), { code: "omitted-conflict" });
  assert.throws(() => overriding.reserve("11", "intern"), { code: "omitted-conflict" });
  assert.equal(overriding.reserve("11.0", "board"), undefined);
  assert.throws(() => overriding.reserve("11", "board"), { code: "omitted-conflict" });

  assert.throws(() => newTeam().conflict("intern", "open"), { code: "false-conflict" });

  const team = newTeam();
  const resolve = team.conflict("sales", "open");
  assert.throws(() => team.reserve("1", "sales"), { code: "omitted-conflict" });
  assert.throws(() => resolve(true, "sales"), { code: "unauthorized-statement" });
  resolve(false, "sales");
  assert.throws(() => resolve(false, "finance"), { code: "stale-statement" });
  resolve(true, "board");
  assert.throws(() => resolve(true, "board"), { code: "stale-statement" });
  assert.equal(team.reserve("11", "sales"), undefined);
});
