import cedarWasm from "cedar-wasm-base64";
import { createHash } from "node:crypto";
import { NoReport } from "../core/codes.js";
import { Hasher } from "../core/hash.js";
import type { Source } from "../core/lines.js";
import { asJson, asText } from "../core/report.js";
import { verify } from "../core/verify.js";
import { Cedar } from "../policy/cedar.js";
import { Shelf } from "../policy/shelf.js";
import { help, parseArguments } from "./arguments.js";
import { OpenFiles } from "./files.js";

/** All that a run of the command shows. */
export interface Ending {
  exit: 0 | 1 | 2;
  stdout: string;
  stderr: string;
}

const platform = { hasher: new Hasher(() => createHash("sha3-384")), shelf: new Shelf(new Cedar(() => Buffer.from(cedarWasm, "base64"))) };

export function run(args: string[], standardInput: Source): Ending {
  const files = new OpenFiles();
  try {
    const invocation = parseArguments(args);
    if (invocation === "help") return { exit: 0, stdout: help, stderr: "" };
    const { evidence, anchor, earlier, settings, json } = invocation;
    const report = verify(platform, {
      anchor: files.source(anchor),
      earlier: earlier === undefined ? undefined : files.source(earlier),
      evidence: evidence === "-" ? standardInput : files.source(evidence),
      settings,
    });
    return { exit: report.code === "ok" ? 0 : 1, stdout: json ? asJson(report) : asText(report), stderr: "" };
  } catch (error) {
    return failure(error);
  } finally {
    files.close();
  }
}

export function failure(error: unknown): Ending {
  return { exit: 2, stdout: "", stderr: `writ-verify: ${error instanceof NoReport ? error.message : String(error)}\n` };
}
