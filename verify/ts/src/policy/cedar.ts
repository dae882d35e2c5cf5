import * as library from "@cedar-policy/cedar-wasm/web";
import { NoReport } from "../core/codes.js";
import { withLargeStack } from "./stack.js";

export type Request = Omit<library.StatefulAuthorizationCall, "preparsedPolicySetId">;

export function beyondCedar(): NoReport {
  return new NoReport("A recorded policy is too deep or too large for Cedar's library here, so this verifier cannot judge the package.");
}

/** Cedar's library, started on first use. Whatever it throws becomes NoReport: a guess at the verdict could be a false report. */
export class Cedar {
  private state: "unstarted" | "ready" | "failed" = "unstarted";
  private readonly freeSlots: string[] = [];
  private slots = 0;

  constructor(private readonly wasm: () => Uint8Array) {}

  /** Whether the text parses as one rule that is no template. */
  isRule(text: string): boolean {
    return this.guarded(() => library.checkParsePolicySet({ staticPolicies: { rule: text } })).type === "success";
  }

  /** The values of the annotations that stand before a rule. One without a value is null. */
  annotations(text: string): Record<string, string | null> {
    const answer = this.guarded(() => library.policyToJson(`${text} permit(principal, action, resource);`));
    if (answer.type !== "success") throw beyondCedar();
    return answer.json.annotations ?? {};
  }

  /** Parses rules into a slot of the library's, which stays taken until it is released. */
  load(rules: string[]): string {
    const slot = this.freeSlots.pop() ?? `slot${this.slots++}`;
    this.fill(slot, rules);
    return slot;
  }

  /** The library cannot drop a set, only replace it. */
  release(slot: string): void {
    this.fill(slot, []);
    this.freeSlots.push(slot);
  }

  /** The positions of the slot's permits that match, or undefined if evaluating any is an error. */
  matching(slot: string, request: Request): number[] | undefined {
    const answer = this.guarded(() => library.statefulIsAuthorized({ ...request, preparsedPolicySetId: slot }));
    if (answer.type !== "success") throw beyondCedar();
    const { errors, reason } = answer.response.diagnostics;
    return errors.length > 0 ? undefined : reason.map(Number);
  }

  private fill(slot: string, rules: string[]): void {
    const staticPolicies = Object.fromEntries(rules.entries());
    if (this.guarded(() => library.preparsePolicySet(slot, { staticPolicies })).type !== "success") throw beyondCedar();
  }

  private guarded<T>(call: () => T): T {
    if (this.state === "failed") throw beyondCedar();
    if (this.state === "unstarted") library.initSync({ module: withLargeStack(this.wasm()) });
    this.state = "ready";
    try {
      return call();
    } catch {
      // A trap unwinds nothing, so the library's memory cannot be relied on again.
      this.state = "failed";
      throw beyondCedar();
    }
  }
}
