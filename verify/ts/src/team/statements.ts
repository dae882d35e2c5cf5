import { canonical } from "../core/canonical.js";
import { check } from "../core/codes.js";
import { type Hasher, utf8 } from "../core/hash.js";
import { rootId } from "../core/inputs.js";
import { hasEveryLeg, signedByRoot, signedMessage } from "../core/signatures.js";
import type { Signed } from "./mandates.js";
import { Registry } from "./registry.js";
import type { PolicyTerms, RegistryRoot, RegistryTerms, Statement } from "./shapes.js";
import type { TeamState } from "./state.js";

export function verifyStatement(hasher: Hasher, { body, signatures }: Statement): Signed {
  const message = signedMessage("writ/statement", body);
  check(signatures.every(({ envelope, signer }) => hasEveryLeg(envelope) && signedByRoot(signer, message, envelope)), "bad-statement-signature");
  const bytes = utf8(canonical(body));
  return { id: hasher.digest("writ/statement-id", bytes), signers: signatures.map(({ signer }) => rootId(hasher, signer)), bodyBytes: bytes.length };
}

/** Puts a statement in force, if its signers may make it. */
export function applyStatement(hasher: Hasher, state: TeamState, body: Statement["body"], signed: Signed): void {
  if ("registry" in body) {
    replaceRegistry(state, body.registry, signed);
    return;
  }
  const { registry } = state;
  check(registry !== undefined, "unauthorized-statement");
  if ("policy" in body) replacePolicy(hasher, state, body.policy, signed);
  else if ("mandate" in body) state.mandates.issue(body.mandate, signed, registry);
  else if ("revocation" in body) state.mandates.revoke(body.revocation.mandate, signed.signers);
  else state.conflicts.resolve(body.resolution, signed.signers, registry);
}

function replaceRegistry(state: TeamState, terms: RegistryTerms, { id, signers }: Signed): void {
  const before = state.registry?.terms;
  const hasSigned = (root: RegistryRoot) => signers.includes(root.id);
  check(!before || terms.serial > before.serial, "stale-statement");
  check(terms.roots.every(hasSigned) && (!before || 2 * before.roots.filter(hasSigned).length > before.roots.length), "unauthorized-statement");
  state.registry = new Registry(id, terms);
  state.conflicts.clear();
}

function replacePolicy(hasher: Hasher, state: TeamState, { serial, sources }: PolicyTerms, { signers }: Signed): void {
  check(!state.policy || serial > state.policy.serial, "stale-statement");
  check(signers.some((signer) => signer === state.registry?.terms.roots[0]?.id), "unauthorized-statement");
  state.policy = { serial, digest: hasher.digest("writ/policy", canonical(sources)) };
}
