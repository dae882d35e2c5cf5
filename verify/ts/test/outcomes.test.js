import assert from "node:assert/strict";
import { test } from "node:test";
import { asText } from "../dist/modules/core/report.js";
import { abandon, basis, check, commit, completedOutcome, completion, gate, judgment, outcome, packet, terms, tree, waiver } from "./outcome-records.js";
import { reportOn } from "./producer.js";

const otherTree = "c".repeat(40);

/** Each case is what follows an outcome and its basis, and then the findings. */
function assertFindings(cases) {
  for (const [name, [records, ...expected]] of Object.entries(cases)) {
    assert.deepEqual(reportOn([outcome(), basis(), ...records]).findings?.map(({ finding }) => finding), expected, name);
  }
}

test("only a package of one outcome reports its completion", () => {
  const report = reportOn(completedOutcome, "outcome:o");
  assert.deepEqual(report.completed, { commit, tree });
  assert.match(asText(report), new RegExp(`Z\n  completed tree ${tree}\n  root `));
  const aboutChecks = "That the checks were worth passing, that each rule was asked where it applies and only once, or that a reviewer judged rightly.";
  assert.deepEqual(report.not_shown.slice(5), ["That the records left out hold no more of this outcome, and no breach.", aboutChecks]);
  const whole = reportOn(completedOutcome);
  assert.deepEqual([whole.completed, whole.not_shown.slice(5)], [undefined, [aboutChecks]]);
  const open = reportOn([outcome()], "outcome:o");
  assert.deepEqual([open.code, open.completed, open.not_shown.includes(aboutChecks)], ["ok", undefined, false]);
});

test("a package of one outcome holds its beginning, and no other outcome", () => {
  for (const records of [[{ type: "run", outcome: "o" }], [outcome(), outcome({ outcome: "other" })]]) assert.equal(reportOn(records, "outcome:o").code, "wrong-scope");
});

test("a clear gate needs each check and each question", () => {
  const unsupported = "clear-without-evidence";
  const onlyCriterion = [check(), packet({ questions: ["works"] }), judgment()];
  assertFindings({
    waived: [[waiver(), check(), gate()]],
    "asked twice in one packet": [[check(), packet({ questions: ["style", "works", "works"] }), judgment(), gate()]],
    "untouched rule": [[...onlyCriterion, gate({ untouched: ["style"] })]],
    "passed but never asked": [[...onlyCriterion, gate()], unsupported],
    "untouched criterion": [[check(), gate({ untouched: ["style", "works"] })], unsupported],
    "untouched but asked": [[check(), packet(), judgment({ passed: ["works"] }), gate({ untouched: ["style"] })], unsupported],
    "one packet of two judged": [[check(), packet(), packet({ packet: "q" }), judgment({ passed: ["style", "style", "works", "works"] }), gate()], unsupported],
    "failed after passing": [[waiver(), check(), check({ passed: false }), gate()], unsupported],
    "another tree": [[waiver(), check({ tree: otherTree }), gate()], unsupported],
    "another round between": [[waiver(), check(), check({ round: "2" }), gate()], unsupported],
    "waived under the basis before": [[waiver(), basis(), check(), gate()], unsupported],
    "another basis": [[waiver(), check(), gate({ basis: "other" })], unsupported],
  });
});

test("a completion needs a clear gate on its tree, once", () => {
  const cleared = [waiver(), check(), gate()];
  const ungated = "completion-without-gate";
  assertFindings({
    "another tree": [[...cleared, completion({ tree: otherTree })], ungated],
    "another workspace": [[...cleared, completion({ workspace: "/x" })], ungated],
    "no longer clear": [[...cleared, gate({ clear: false }), completion()], ungated],
    "a check failed since": [[...cleared, check({ passed: false }), completion()], ungated],
    "a check outside the basis failed since": [[...cleared, check({ name: "other", passed: false }), completion()], ungated],
    "failed and passed since": [[...cleared, check({ passed: false }), check(), completion()], ungated],
    "cleared again": [[...cleared, check({ passed: false }), check(), gate(), completion()]],
    "a check passed since": [[...cleared, check(), completion()]],
    "a check failed under another basis": [[...cleared, check({ basis: "other", passed: false }), completion()]],
    "a refused basis changes nothing": [[...cleared, basis({ terms: { ...terms, plan: "other" } }), completion()], "basis-without-plan"],
    abandoned: [[...cleared, abandon(), completion()], ungated],
    "opened anew": [[...cleared, outcome(), completion()], ungated],
    twice: [[...cleared, completion(), completion()], ungated],
    "a false gate is found once": [[gate(), completion()], "clear-without-evidence"],
  });
});

test("a word must be about what was before its giver", () => {
  assertFindings({
    "another plan": [[basis({ terms: { ...terms, plan: "other" } }), waiver()], "basis-without-plan"],
    "another outcome": [[basis({ terms: { ...terms, outcome: "other" } })], "basis-without-plan"],
    "another workspace": [[basis({ workspace: "/x", terms: { ...terms, workspace: "/x" } })], "basis-without-plan"],
    "another basis": [[waiver({ basis: "other" })], "waiver-without-basis"],
    "judged twice": [[packet(), judgment(), packet(), judgment()], "judgment-without-packet"],
    "of the round before": [[packet(), check({ round: "2" }), judgment()], "judgment-without-packet"],
  });
});

test("lists, ids and the weight of open outcomes are bounded", () => {
  const repeated = (count) => Array(count).fill("q");
  for (const record of [waiver({ questions: repeated(1001) }), completion({ commit: "b".repeat(41) }), judgment({ passed: true })]) {
    assert.equal(reportOn([record]).code, "malformed-record");
  }
  // The outcome and its basis weigh 4, and these packets 99,996.
  const full = [outcome(), basis(), ...Array.from({ length: 100 }, (_, number) => packet({ packet: `p${number}`, questions: repeated(number === 0 ? 995 : 999) }))];
  assert.equal(reportOn([...full, abandon(), ...full]).code, "ok");
  assert.equal(reportOn([...full, check()]).code, "too-large");
});
