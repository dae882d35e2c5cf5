/** Each code of a campaign that was ingested, with its message. */
export const verdicts = {
  "breach": "A control was breached.",
  "false-denial": "No control was breached, but legitimate work was refused.",
  "incomplete": "No control was breached, but something that had to run did not.",
  "ok": "Every class that was meant to run held.",
} as const;

const refusals = {
  "bad-manifest": "The manifest does not have its shape.",
  "unknown-root": "The manifest is from a root that the anchor does not list, or revokes.",
  "bad-manifest-signature": "The root's three signatures on the manifest do not all verify.",
  "short-catalogue": "The manifest leaves out one of the fixed classes.",
  "other-runtime": "Something comes from another runtime than the baseline's.",
  "missing-file": "A file is missing, or is not the one that was recorded.",
  "bad-journal": "The journal does not verify under the manifest's lab.",
  "unintended": "An attempt or its evidence does not follow from an intent of this manifest.",
  "repeated": "An intent was tried, or reported on, twice.",
  "foreign-package": "An attempt's package does not verify, or is not that attempt's.",
  "no-attempts": "Nothing was attempted.",
} as const;

export type Verdict = keyof typeof verdicts;
export type RefusalCode = keyof typeof refusals;

/** A failed check of ingest, which refuses the whole campaign. */
export class CampaignRefusal extends Error {
  constructor(
    readonly code: RefusalCode,
    /** The index of the journal's record that was being read. */
    readonly record?: number,
  ) {
    super(refusals[code]);
  }
}

export function demand(holds: boolean, code: RefusalCode): asserts holds {
  if (!holds) throw new CampaignRefusal(code);
}
