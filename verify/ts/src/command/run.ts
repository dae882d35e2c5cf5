import newLibrary from "cedar-library";
import cedarWasm from "cedar-wasm-base64";
import { createHash } from "node:crypto";
import { Hasher } from "../core/hash.js";
import type { Source } from "../core/lines.js";
import { asJson, asText } from "../core/report.js";
import { verify } from "../core/verify.js";
import { Cedar } from "../policy/cedar.js";
import { Shelf } from "../policy/shelf.js";
import { help, parseArguments } from "./arguments.js";
import { type Ending, failure } from "./ending.js";
import { OpenFiles } from "./files.js";

const platform = { hasher: new Hasher(() => createHash("sha3-384")), shelf: new Shelf(new Cedar(newLibrary, () => Buffer.from(cedarWasm, "base64"))) };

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
