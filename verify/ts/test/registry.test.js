import assert from "node:assert/strict";
import { test } from "node:test";
import { reportOn, resultOf, time } from "./producer.js";
import { drawOf, registryId, registryRecord, reservationOf, runUnder } from "./team-records.js";

const { opening, decision } = runUnder("permit(principal, action, resource);");
const under = (...records) => resultOf(registryRecord, ...opening, ...records);
const reserve = (...terms) => ({ type: "reservation", reservation: reservationOf(...terms) });
const conflict = { type: "conflict", reservation: reservationOf("c", "11"), constraints: ["reserve"], drawn: "0.0", state: "upheld" };
const paying = { ...decision, draw: drawOf("4.00"), reserved: "a" };

function changed(change) {
  const record = JSON.parse(JSON.stringify(registryRecord));
  change(record.statement.body.registry, record.statement);
  return record;
}

test("a registry is reported until the ledger leaves, and is accepted once", () => {
  assert.equal(reportOn([registryRecord]).registry, registryId);
  const left = reportOn([registryRecord, { type: "leave" }]);
  assert.equal(left.registry, undefined);
  assert.match(left.not_shown.slice(5).join(" "), /^Who holds the registry's roots.*left them \(times: 1\)\.$/);
  assert.equal(resultOf(registryRecord, registryRecord), "stale-statement");
});

test("a statement needs its shape, and then every leg", () => {
  const misshapen = [
    (registry) => registry.roots.push({ ...registry.roots[0], name: "other" }),
    (registry) => (registry.resources[0].funds = "01"),
    (registry) => (registry.actions[0].tool = "both"),
    (registry) => (registry.actions[0].kind = "execute"),
    (registry) => (registry.constraints[0].root = "absent"),
    (_, { body }) => (body.revocation = { mandate: registryId }),
    (_, { signatures }) => signatures.pop(),
  ];
  for (const change of misshapen) assert.equal(resultOf(changed(change)), "malformed-record", String(change));
  assert.equal(resultOf(changed((registry) => registry.serial++)), "bad-statement-signature");
  assert.equal(resultOf(changed((_, { signatures }) => signatures[0].envelope.pop())), "bad-statement-signature");
});

test("a floor holds to the last decimal, and what is released can be drawn again", () => {
  assert.deepEqual(under(reserve("a", "9.999999999999999999"), reserve("b", "0.000000000000000001"), reserve("c", "0")), []);
  assert.equal(under(reserve("a", "10"), reserve("b", "0.000000000000000001")), "omitted-conflict");
  assert.deepEqual(under(reserve("a", "10"), { type: "settle", id: "a" }, reserve("a", "10")), []);
  assert.equal(under(reserve("a", "10"), { type: "settle", id: "a", spent: true }, reserve("a", "10")), "omitted-conflict");
  assert.equal(under(reserve("a", "1", { until: time })), "omitted-conflict");
});

test("a conflict, and a denial for one, must be what the detector finds", () => {
  const denial = { ...decision, verdict: "deny", reasons: [{ rule: "conflict" }] };
  assert.deepEqual(under(conflict, denial), []);
  assert.equal(under(denial), "false-conflict");
  for (const lie of [{ drawn: "1" }, { state: "open" }, { constraints: [] }, { reservation: reservationOf("c", "10") }]) {
    assert.equal(under({ ...conflict, ...lie }), "false-conflict", JSON.stringify(lie));
  }
});

test("a draw uses its own reservation, once, and that cannot then be released", () => {
  assert.deepEqual(under(reserve("a", "4"), paying, paying, { type: "settle", id: "a" }), ["draw-without-reservation", "released-after-use"]);
  assert.deepEqual(under(reserve("a", "3"), paying, { type: "settle", id: "a" }), ["draw-without-reservation"]);
  assert.deepEqual(resultOf(...opening, paying), ["draw-misread", "draw-without-reservation"]);
});

test("an effect that names an action needs a draw", () => {
  const running = (effect) => ({ ...decision, effects: [{ kind: "execute", ...effect }] });
  const naming = [{ command: "/bin/bank pay 4" }, { target: "bank/pay", traits: ["mcp"] }];
  const others = [{ command: "bank" }, { command: "bank  pay" }, { command: "bank pay", traits: ["mcp"] }, { command: "bank pay", kind: "read" }];
  assert.deepEqual(under(...naming.map(running)), ["draw-misread", "draw-misread"]);
  assert.deepEqual(under(...others.map(running)), []);
});

test("a policy may not have a team's rules that nobody signed", () => {
  const team = runUnder("permit(principal, action, resource);", "team");
  assert.deepEqual(resultOf(...team.opening, team.decision), ["team-policy-not-in-force"]);
});
