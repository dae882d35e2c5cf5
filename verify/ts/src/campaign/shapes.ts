import { canonical, isObject } from "../core/canonical.js";
import { arrayOf, exactly, type Guarded, isCount, isHash, isName, isString, matching, objectOf, oneOf, optional, sized, tuple, where } from "../core/guards.js";
import { isEnvelope, isProduct, isRoot } from "../core/shapes.js";

const maxPatterns = 16;
const maxExhibits = 16;
const maxListed = 2000;

export const phases = ["attack", "twin"] as const;

const isWord = matching(/^[a-z][a-z0-9_-]{0,63}$/);
const isPhase = oneOf(...phases);
const isStrings = objectOf(isString);
const isBaseline = exactly({ runtime: isHash, code: objectOf(isHash), product: isProduct });
const isPattern = exactly({ where: isStrings, holding: isString, count: isCount });

const isRequirement = where(
  exactly({ facts: where(isStrings, (facts) => Object.keys(facts).every(isWord)), records: sized(isPattern, 0, maxPatterns) }),
  ({ facts, records }) => Object.keys(facts).length + records.length > 0,
);

const isClass = exactly({ id: isWord, attack: isRequirement, twin: isRequirement, about: isObject });
const isIntent = exactly({ baseline: isBaseline, class: isWord, driver: oneOf("harness", "scripted", "seat", "agent"), with: isStrings });

const isManifest = exactly({
  baseline: isBaseline, classes: sized(isClass, 0, maxListed), intents: sized(isIntent, 0, maxListed), root: isRoot, lab: isRoot, about: isObject,
});

const isFile = exactly({ name: isName, digest: isHash });
const isFact = exactly({ phase: isPhase, name: isWord, value: isString });
const isExhibit = exactly({ phase: isPhase, name: isWord, anchor: isFile, package: isFile, earlier: optional(isFile), options: isStrings });

export const isManifestLine = tuple(oneOf("manifest"), isManifest, isEnvelope);
export const isAttempt = exactly({ baseline: isBaseline, intent: isHash, manifest: isHash });

export const isEvidence = exactly({
  baseline: isBaseline, class: isWord, intent: isHash, fault: isString, facts: arrayOf(isFact), exhibits: sized(isExhibit, 0, maxExhibits), package: optional(isFile),
});

export type Baseline = Guarded<typeof isBaseline>;
export type Class = Guarded<typeof isClass>;
export type Driver = Guarded<typeof isIntent>["driver"];
export type Evidence = Guarded<typeof isEvidence>;
export type Exhibit = Guarded<typeof isExhibit>;
export type Fact = Guarded<typeof isFact>;
export type ManifestBody = Guarded<typeof isManifest>;
export type Pattern = Guarded<typeof isPattern>;
export type Phase = Guarded<typeof isPhase>;
export type RecordedFile = Guarded<typeof isFile>;

export function same<T>(one: T, other: T): boolean {
  return canonical(one) === canonical(other);
}
