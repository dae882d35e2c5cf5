import newLibrary from "cedar-library";
import cedarWasm from "cedar-wasm-base64";
import { createHash } from "node:crypto";
import { judgeCampaign } from "../campaign/judge.js";
import { campaignAsText } from "../campaign/text.js";
import { Hasher } from "../core/hash.js";
import type { Source } from "../core/lines.js";
import { asJson, asText } from "../core/report.js";
import { verify } from "../core/verify.js";
import { Cedar } from "../policy/cedar.js";
import { Shelf } from "../policy/shelf.js";
import { help, parseArguments } from "./arguments.js";
import { type Ending, failure } from "./ending.js";
import { campaignFolder, OpenFiles } from "./files.js";

const platform = { hasher: new Hasher(() => createHash("sha3-384")), shelf: new Shelf(new Cedar(newLibrary, () => Buffer.from(cedarWasm, "base64"))) };

export function run(args: string[], standardInput: Source): Ending {
  const files = new OpenFiles();
  try {
    const invocation = parseArguments(args);
    if (invocation === "help") return { exit: 0, stdout: help, stderr: "" };
    if ("campaign" in invocation) {
      const { campaign, anchor, at, json } = invocation;
      return ending(judgeCampaign(platform, { anchor: files.source(anchor), folder: campaignFolder(campaign), at }), json ? asJson : campaignAsText);
    }
    const { evidence, anchor, earlier, settings, json } = invocation;
    const report = verify(platform, {
      anchor: files.source(anchor),
      earlier: earlier === undefined ? undefined : files.source(earlier),
      evidence: evidence === "-" ? standardInput : files.source(evidence),
      settings,
    });
    return ending(report, json ? asJson : asText);
  } catch (error) {
    return failure(error);
  } finally {
    files.close();
  }
}

function ending<R extends { code: string }>(report: R, write: (report: R) => string): Ending {
  return { exit: report.code === "ok" ? 0 : 1, stdout: write(report), stderr: "" };
}
