import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { at, decisionsUnder, produce } from "./producer.js";
import { path } from "./support.js";
import { worstRules } from "./worst-rules.js";

test("the command judges by the deepest rules of the dialect", (context) => {
  const cwd = mkdtempSync(join(tmpdir(), "writ-verify-"));
  context.after(() => rmSync(cwd, { recursive: true }));
  const { anchor, evidence } = produce(decisionsUnder(worstRules));
  writeFileSync(join(cwd, "anchor"), anchor);
  // Optimized code has the larger frames.
  for (const flags of [[], ["--no-liftoff"]]) {
    const args = [...flags, path("../dist/writ-verify.js"), "--anchor", "anchor", "--at", at, "-"];
    const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, input: evidence, encoding: "utf8" });
    assert.equal(status, 0, stdout + stderr);
  }
});
