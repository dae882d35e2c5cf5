import type { Json } from "./canonical.js";
import {
  arrayOf, bytesOfLength, emptyOr, exactly, type Guarded, isBytes, isCount, isHash, isName, isString, isTime, objectOf, oneOf, optional, tuple, where,
} from "./guards.js";

const maxPrograms = 8;
const maxGapLevel = 52;

export function tagOf(line: Json): string | undefined {
  return Array.isArray(line) && typeof line[0] === "string" ? line[0] : undefined;
}

export const isCustody = oneOf("file", "passphrase", "offline");
export const isScope = (value: unknown): value is string => isString(value) && /^(?:ledger$|run:|outcome:)/.test(value);
export const isEffectKind = oneOf("read", "write", "delete", "execute", "network", "secret", "unknown");
export const isInstanceKey = bytesOfLength(2592);
export const isEnvelope = arrayOf(exactly({ algorithm: isString, signature: isBytes }));
export const isRevocation = exactly({ key: isHash, spared: arrayOf(isHash) });
export const isRoot = exactly({
  "falcon-512": bytesOfLength(897),
  "ml-dsa-87": bytesOfLength(2592),
  "slh-dsa-sha2-256s": bytesOfLength(64),
});
export const isProduct = exactly({ name: isName, version: isName });

const isCodeIdentity = where(objectOf(isHash), (code) => "writ" in code && Object.keys(code).length <= maxPrograms);
const isCheckpoint = exactly({ commission: isHash, ledger: isName, root: isHash, size: isCount, time: isTime });

const isCommission = exactly({
  code: isCodeIdentity,
  custody: optional(isCustody),
  head: exactly({ root: isHash, size: isCount }),
  key: isInstanceKey,
  ledger: isName,
  tenant: isName,
  lost: optional(exactly({ ledger: isName, root: isHash, size: isCount })),
  not_before: isTime,
  not_after: isTime,
  previous: emptyOr(isHash),
  product: isProduct,
  revokes: arrayOf(isRevocation),
  root: isRoot,
  serial: isCount,
});

const isZeros = exactly({
  approvals_without_evidence: isCount,
  cross_tenant_escapes: isCount,
  false_authorizations: isCount,
  unauthorized_executions: isCount,
  unexplained_outcomes: isCount,
});

const isClaim = exactly({ checkpoint: isHash, records: isCount, selection: isHash, zeros: isZeros });
const isWitness = exactly({ checkpoint: isHash, time: isTime });
const isLevel = (value: unknown): value is number => isCount(value) && value <= maxGapLevel;

export const isVersionLine = tuple(oneOf("writ-evidence"), oneOf(1));
export const isCheckpointLine = tuple(oneOf("checkpoint"), isCheckpoint, isBytes);
export const isWitnessLine = tuple(oneOf("witness"), isWitness, isBytes);
export const isCommissionLine = tuple(oneOf("commission"), isCommission, isEnvelope);
export const isScopeLine = tuple(oneOf("scope"), isScope);
export const isGapLine = tuple(oneOf("gap"), isLevel, isHash);
export const isClaimLine = tuple(oneOf("claim"), isClaim, isBytes);

export type Checkpoint = Guarded<typeof isCheckpoint>;
export type CommissionBody = Guarded<typeof isCommission>;
export type Custody = Guarded<typeof isCustody>;
export type Envelope = Guarded<typeof isEnvelope>;
export type Revocation = Guarded<typeof isRevocation>;
export type Root = Guarded<typeof isRoot>;
export type Zeros = Guarded<typeof isZeros>;

export interface SignedCheckpoint {
  body: Checkpoint;
  signature: string;
}

export interface EarlierCheckpoint extends SignedCheckpoint {
  witness?: { body: Guarded<typeof isWitness>; signature: string };
}
