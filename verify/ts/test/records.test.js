import assert from "node:assert/strict";
import { test } from "node:test";
import { reportOn } from "./producer.js";

// The types with no members under "Records" in docs/replay.md, but for `abandon`, which acts on its outcome; and a hub's note.
const inertTypes = ["stop", "hosts", "snapshot", "change", "undo", "prune", "checkpoint", "refusal", "sendback", "matrix", "opinion", "council", "reply", "conclusion", "pin", "server", "device", "attempt", "evidence", "team"];
const run = { type: "run", run: "r0" };

for (const type of inertTypes) {
  test(`a record of type ${type} is accepted, whatever its own members`, () => {
    const report = reportOn([run, { type, run: "r0" }, { type, run: "r0", workspace: null, call: 1, basis: [], verdict: "maybe" }]);
    assert.equal(report.code, "ok");
    assert.deepEqual(report.findings, []);
  });

  test(`a record of type ${type} has its common members and its scope checked`, () => {
    assert.equal(reportOn([{ type, outcome: null }]).code, "malformed-record");
    assert.equal(reportOn([run, { type, run: "r0" }], "run:r0").code, "ok");
    assert.equal(reportOn([run, { type, run: "r1" }], "run:r0").code, "wrong-scope");
  });
}

test("a type that is not in the table is refused", () => {
  for (const type of ["", "Opinion", "replies"]) assert.equal(reportOn([{ type }]).code, "unknown-record");
});
