// For tests: runs the command many times in one process. Each line of standard input is {"dir", "args"}, and is
// answered by a line {"exit", "stdout", "stderr"}. A run's own standard input is empty.
import { once } from "node:events";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { isMainThread, parentPort, Worker } from "node:worker_threads";
import { prepareEngine } from "../src/command/engine.js";
import { arrayOf, exactly, isString } from "../src/core/guards.js";
import { run } from "../src/command/run.js";

const isJob = exactly({ dir: isString, args: arrayOf(isString) });

if (isMainThread) {
  const start = process.cwd();
  const worker = new Worker(new URL(import.meta.url), { resourceLimits: prepareEngine() });
  for await (const line of createInterface({ input: process.stdin })) {
    const job: unknown = JSON.parse(line);
    if (!isJob(job)) throw new Error(`Not a job: ${line}`);
    process.chdir(resolve(start, job.dir));
    worker.postMessage(job.args);
    const answer: unknown[] = await once(worker, "message");
    process.stdout.write(`${JSON.stringify(answer[0])}\n`);
  }
  await worker.terminate();
} else {
  parentPort?.on("message", (args: string[]) => {
    parentPort?.postMessage(run(args, () => new Uint8Array()));
  });
}
