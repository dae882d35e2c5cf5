import assert from "node:assert/strict";
import { test } from "node:test";
import { decisionsUnder, reportOn } from "./producer.js";

// The rules named under "`decision`" in docs/replay.md, but for `conflict`, which needs one.
const unjudgedRules = ["broken-policy", "unreadable-action", "unreadable-call", "queue-full", "tool-held", "no-mandate", "over-mandate", "unreadable-amount", "not-reserved"];
const permit = "permit(principal, action, resource);";
const forbid = "forbid(principal, action, resource);";

function findingsOn(text, verdict, rules, ...later) {
  const [run, policy, decision] = decisionsUnder([[text, verdict]]);
  const { findings } = reportOn([run, policy, { ...decision, reasons: rules.map((rule) => ({ rule })) }, ...later]);
  return findings.map(({ finding }) => finding);
}

for (const rule of unjudgedRules) {
  test(`only a denial whose first reason is ${rule} goes unjudged`, () => {
    assert.deepEqual(findingsOn(permit, "deny", [rule]), []);
    assert.deepEqual(findingsOn(permit, "deny", ["other", rule]), ["verdict-unexplained"]);
    assert.deepEqual(findingsOn(forbid, "allow", [rule]), ["verdict-too-generous"]);
  });

  test(`a call denied for ${rule} is noted and not permitted`, () => {
    assert.deepEqual(findingsOn(permit, "deny", [rule], { type: "result", run: "r0" }), ["ran-unpermitted"]);
  });
}
