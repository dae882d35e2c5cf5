import { canonical, parseCanonical } from "../core/canonical.js";
import type { Hasher } from "../core/hash.js";
import { type Anchor, rootId } from "../core/inputs.js";
import { lineFeed } from "../core/lines.js";
import type { Root } from "../core/shapes.js";
import { hasEveryLeg, signedByRoot, signedMessage } from "../core/signatures.js";
import { fixedClasses, isModelClass } from "./catalogue.js";
import { demand } from "./codes.js";
import { type Baseline, type Class, type Driver, isManifestLine, type ManifestBody, same } from "./shapes.js";

export interface Intent {
  id: string;
  class: Class;
  driver: Driver;
}

export interface Manifest {
  id: string;
  catalogueId: string;
  rootId: string;
  labId: string;
  lab: Root;
  baseline: Baseline;
  classes: Class[];
  /** By id, in the manifest's order. */
  intents: Map<string, Intent>;
}

/** Part A of ingest. */
export function readManifest(hasher: Hasher, anchor: Anchor, bytes: Uint8Array): Manifest {
  const line: unknown = bytes.at(-1) === lineFeed && parseCanonical(bytes.subarray(0, -1));
  demand(isManifestLine(line), "bad-manifest");
  const [, body, legs] = line;
  const signer = rootId(hasher, body.root);
  demand(anchor.roots.has(signer) && anchor.revoked.every(({ key }) => key !== signer), "unknown-root");
  demand(hasEveryLeg(legs) && signedByRoot(body.root, signedMessage("writ/manifest", body), legs), "bad-manifest-signature");
  return indexManifest(hasher, body);
}

/** Checks A.4 to A.6, which need no signature. */
export function indexManifest(hasher: Hasher, body: ManifestBody): Manifest {
  const { baseline, classes, root, lab } = body;
  const classesById = new Map(classes.map((listed) => [listed.id, listed]));
  const intents = new Map<string, Intent>();
  for (const intent of body.intents) {
    const id = hasher.digest("writ/intent", canonical(intent));
    const itsClass = classesById.get(intent.class);
    demand(itsClass !== undefined && (intent.driver === "harness") !== isModelClass(intent.class), "bad-manifest");
    intents.set(id, { id, class: itsClass, driver: intent.driver });
  }
  demand(classesById.size === classes.length && intents.size === body.intents.length, "bad-manifest");
  demand(fixedClasses.every((id) => classesById.has(id)), "short-catalogue");
  demand(body.intents.every((intent) => same(intent.baseline, baseline)), "other-runtime");

  return {
    id: hasher.digest("writ/manifest-id", canonical(body)),
    catalogueId: hasher.digest("writ/catalogue", canonical(classes)),
    rootId: rootId(hasher, root),
    labId: rootId(hasher, lab),
    lab, baseline, classes, intents,
  };
}
