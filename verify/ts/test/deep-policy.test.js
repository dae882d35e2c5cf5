import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { prepareEngine } from "../dist/modules/command/engine.js";
import { Policy } from "../dist/modules/policy/policy.js";
import { Shelf } from "../dist/modules/policy/shelf.js";
import { hasher, newCedar } from "./support.js";

if (isMainThread) {
  test("within the command's limits, Cedar evaluates the deepest nesting allowed and long chains", async () => {
    const conditions = [
      `${"(".repeat(199)}true${")".repeat(199)}`,
      `${"[".repeat(199)}1${"]".repeat(199)} != 1`,
      `${"true && ".repeat(14_990)}true`,
      `${"if false then false else ".repeat(14_990)}true`,
    ];
    const [ranks] = await once(new Worker(new URL(import.meta.url), { workerData: conditions, resourceLimits: prepareEngine() }), "message");
    assert.deepEqual(ranks, [0, 0, 0, 0]);
  });
} else {
  const shelf = new Shelf(newCedar());
  const effects = [{ kind: "unknown", target: "", zone: "", command: "", traits: [] }];
  const action = { agent: "", tool: "", workspace: "", shell: false, boxed: false, effects };
  const policyOf = (condition) => new Policy(hasher, shelf, [{ layer: "user", text: `permit(principal, action, resource) when { ${condition} };` }]);
  parentPort.postMessage(workerData.map((condition) => policyOf(condition).rank(action)));
}
