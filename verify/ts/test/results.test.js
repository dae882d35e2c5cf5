import assert from "node:assert/strict";
import { test } from "node:test";
import { decisionsUnder, reportOn } from "./producer.js";

const result = { type: "result", run: "r0" };

test("a result with no decision is a finding only in a watched run", () => {
  assert.deepEqual(reportOn([{ type: "run", run: "r0" }, result]).findings, [{ finding: "result-without-decision", index: 3 }]);
  const { not_shown } = reportOn([result, { type: "run", run: "r0", joined: true }, result]);
  assert.match(not_shown.at(-1), /^That some calls were decided.*\(calls: 2\)/);
});

test("a contained call with a result is unseen until Writ starts it", () => {
  const [run, policy, decision] = decisionsUnder([["@contain permit(principal, action, resource);", "contain"]]);
  const contained = { ...decision, shell: true, boxed: true };
  const reported = [run, policy, contained, result, contained, result];
  assert.match(reportOn(reported).not_shown.at(-1), /^That some contained commands.*\(calls: 1\)/);
  const started = reportOn([...reported, { type: "execution", run: "r0", boxed: true }, { type: "exit", run: "r0" }, result]);
  assert.deepEqual(started.not_shown.slice(5), []);
});
