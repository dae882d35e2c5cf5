import canonicalize from "canonicalize";
import assert from "node:assert/strict";
import { test } from "node:test";
import { NoReport } from "../dist/modules/core/codes.js";
import { asText } from "../dist/modules/core/report.js";
import { hub, later, produce, reportOn, reportOnTexts, resultOf, time } from "./producer.js";
import { actionHash, join, reservationOf, runUnder, witnessed } from "./team-records.js";

const joined = join();
const leave = { type: "leave" };

test("an enrolment is for this ledger and its tenant, and comes once", () => {
  assert.deepEqual(resultOf(joined, leave, joined), []);
  assert.equal(resultOf(joined, joined), "unauthorized-statement");
  assert.equal(resultOf(join({ ledger: "other" })), "bad-hub-signature");
  assert.equal(resultOf({ ...joined, enrolment: { ...joined.enrolment, owner: "other" } }), "bad-hub-signature");
  assert.deepEqual(resultOf(join({ tenant: "other" })), ["other-tenant"]);
});

test("a hub's reservation is for this machine, and cannot be recorded again", () => {
  const reserved = (changes) => {
    const reservation = reservationOf("a", "1", { machine: "m", after: 3, ...changes });
    return { type: "reservation", reservation, signature: hub.sign("writ/reservation", reservation) };
  };
  const record = reserved();
  assert.match(reportOn([joined, record]).not_shown.at(-1), /\(reservations: 1\)/);
  for (const records of [[record, record], [record, leave, joined, record], [reserved({ after: 4 })], [reserved({ machine: "n" })], [{ ...record, signature: undefined }]]) {
    assert.equal(resultOf(joined, ...records), "bad-hub-signature");
  }
});

test("a quorum counts distinct people other than the owner, since the last refusal", () => {
  const { opening, decision } = runUnder('permit(principal, action, resource); @review("low") @approvers("2") @independent forbid(principal, action, resource);');
  const about = { run: "r", request: "q", action_hash: actionHash };
  const review = { ...decision, ...about, verdict: "review", risk: "low" };
  const request = { type: "request", ...about, expires: later };
  let clock = 0;
  const vote = (person, changes) => {
    const body = { action_hash: actionHash, asked: 6, machine: "m", note: "", request: "q", person, time: time.replace("000000", 100_000 + clock++), yes: true, ...changes };
    return { type: "vote", vote: body, signature: hub.sign("writ/vote", body) };
  };
  const granting = (answer, ...records) =>
    resultOf(joined, ...opening, review, request, ...records, { type: "answer", ...about, by: "operator", answer, expires: later }, { ...review, route: "granted" }, { type: "use", ...about, by: "operator" });
  const [first, refusal, second] = [vote("a"), vote("c", { yes: false }), vote("b")];
  assert.deepEqual(granting("once", first, request, second), []);
  assert.deepEqual(granting("run", first, second), ["too-few-approvers"]);
  for (const rest of [[vote("a")], [vote("owner")], [refusal, second], [second, leave, joined]]) assert.deepEqual(granting("once", first, ...rest), ["too-few-approvers"]);
  for (const stray of [first, vote("b", { asked: 5 })]) assert.deepEqual(granting("once", first, stray), ["vote-without-request", "too-few-approvers"]);
  assert.equal(granting("once", { ...first, signature: second.signature }), "bad-hub-signature");
  assert.deepEqual(resultOf(...opening, { ...review, route: "prompted" }), ["prompt-not-enough"]);
});

test("a witness is the last hub's, about the earlier checkpoint", () => {
  const texts = produce([joined, leave]);
  assert.match(asText(reportOnTexts(witnessed(texts))), /records\n {2}witnessed 2028\S+\n {2}hub {7}\w{16}, of tenant t\n {2}root/);
  for (const wrong of [witnessed(texts, { checkpoint: actionHash }), witnessed(produce([]))]) {
    const { code, line } = reportOnTexts(wrong);
    assert.deepEqual([code, line], ["bad-witness", 0]);
  }
  assert.throws(() => reportOnTexts(witnessed(texts, { time: "" })), NoReport);
});

test("only a hub that was joined may sign the claim", () => {
  const claimedByHub = (records) => {
    const { anchor, evidence } = produce(records);
    const lines = evidence.trimEnd().split("\n");
    const [, claim] = JSON.parse(lines.pop());
    return reportOnTexts({ anchor, evidence: [...lines, canonicalize(["claim", claim, hub.sign("writ/claim", claim)]), ""].join("\n") }).code;
  };
  assert.deepEqual([claimedByHub([joined]), claimedByHub([])], ["ok", "bad-claim-signature"]);
});
