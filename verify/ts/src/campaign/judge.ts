import { readAnchor } from "../core/inputs.js";
import { type Source, sourceOf } from "../core/lines.js";
import { parseRequirements } from "../core/requirements.js";
import type { Platform } from "../core/verify.js";
import { CampaignRefusal } from "./codes.js";
import { type Folder, neededFile } from "./folder.js";
import { readJournal } from "./journal.js";
import { readManifest } from "./manifest.js";
import { Packages } from "./packages.js";
import { type CampaignReport, judgedCampaign, refusedCampaign } from "./report.js";

export interface CampaignInputs {
  anchor: Source;
  folder: Folder;
  at: string | undefined;
}

/** Judges a campaign. Throws NoReport where the specification has no report. */
export function judgeCampaign(platform: Platform, { anchor, folder, at }: CampaignInputs): CampaignReport {
  const { hasher } = platform;
  const required = parseRequirements(at === undefined ? {} : { at }, Date.now());
  try {
    const manifest = readManifest(hasher, readAnchor(hasher, anchor), folder("manifest.json"));
    const packages = new Packages(platform, folder, manifest, required);
    return judgedCampaign(manifest, readJournal(manifest, packages, sourceOf(neededFile(folder, "journal.writ"))));
  } catch (error) {
    if (error instanceof CampaignRefusal) return refusedCampaign(error);
    throw error;
  }
}
