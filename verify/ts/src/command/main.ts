import cedarWasm from "cedar-wasm-base64";
import { createHash } from "node:crypto";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { NoReport } from "../core/codes.js";
import { Hasher } from "../core/hash.js";
import { asJson, asText } from "../core/report.js";
import { verify } from "../core/verify.js";
import { Cedar } from "../policy/cedar.js";
import { Shelf } from "../policy/shelf.js";
import { help, parseArguments } from "./arguments.js";
import { prepareEngine } from "./engine.js";
import { fileSource, standardInput } from "./files.js";

interface Ending {
  status: 0 | 1 | 2;
  output: string;
}

function run(args: string[]): Ending {
  const invocation = parseArguments(args);
  if (invocation === "help") return { status: 0, output: help };
  const { evidence, anchor, earlier, settings, json } = invocation;
  const report = verify(
    { hasher: new Hasher(() => createHash("sha3-384")), shelf: new Shelf(new Cedar(() => Buffer.from(cedarWasm, "base64"))) },
    {
      anchor: fileSource(anchor),
      earlier: earlier === undefined ? undefined : fileSource(earlier),
      evidence: evidence === "-" ? standardInput() : fileSource(evidence),
      settings,
    },
  );
  return { status: report.code === "ok" ? 0 : 1, output: json ? asJson(report) : asText(report) };
}

function failure(error: unknown): Ending {
  return { status: 2, output: `writ-verify: ${error instanceof NoReport ? error.message : String(error)}\n` };
}

function finish({ status, output }: Ending): void {
  process.exitCode = status;
  (status === 2 ? process.stderr : process.stdout).write(output);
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
  try {
    parentPort?.postMessage(run(workerData as string[]));
  } catch (error) {
    parentPort?.postMessage(failure(error));
  }
}
