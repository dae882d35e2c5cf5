import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { type Ending, failure } from "./ending.js";
import { prepareEngine } from "./engine.js";
import { standardInput } from "./files.js";

function finish({ exit, stdout, stderr }: Ending): void {
  process.exitCode = exit;
  if (stdout) process.stdout.write(stdout);
  if (stderr) process.stderr.write(stderr);
}

if (isMainThread) {
  // Until a report is written, no way of ending may look like success.
  process.exitCode = 2;
  const fail = (error: Error) => {
    finish(failure(error));
  };
  process.stdout.on("error", fail);
  const worker = new Worker(new URL(import.meta.url), { workerData: process.argv.slice(2), resourceLimits: prepareEngine() });
  worker.on("message", finish).on("error", fail);
} else {
  // Imported here, so that the main thread does not build the signature schemes' tables too.
  const { run } = await import("./run.js");
  parentPort?.postMessage(run(workerData as string[], standardInput()));
}
