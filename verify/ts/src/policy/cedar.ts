import type * as library from "@cedar-policy/cedar-wasm/web";
import { NoReport } from "../core/codes.js";
import { distinctCopy, withLargeStack } from "./stack.js";

export type Library = typeof library;
export type Request = Omit<library.StatefulAuthorizationCall, "preparsedPolicySetId">;

/** Cedar describes the error of every rule, and each description may quote the principal or the resource. */
const maxQuotedText = 1 << 22;

export function beyondCedar(): NoReport {
  return new NoReport("A recorded policy is too deep or too large for Cedar's library here, so this verifier cannot judge the package.");
}

/**
 * Cedar's library, started on first use and again after a trap. What still fails then becomes NoReport, as a guess
 * could be a false report. Starting again is what lets a browser evaluate the deepest rules: its stack cannot be
 * enlarged, and holds them only until the engine has optimized Cedar's code, which makes the frames larger.
 */
export class Cedar {
  private running: { library: Library; parsedSlots: Set<number> } | undefined;
  private starts = 0;
  private readonly slots: string[][] = [];
  private readonly freeSlots: number[] = [];

  constructor(
    private readonly newLibrary: () => Library,
    private readonly wasm: () => Uint8Array,
  ) {}

  /** Whether the text parses as one rule that is no template. */
  isRule(text: string): boolean {
    return this.retrying(() => this.start().library.checkParsePolicySet({ staticPolicies: { rule: text } })).type === "success";
  }

  /** The values of the annotations that stand before a rule. One without a value is null. */
  annotations(text: string): Record<string, string | null> {
    const answer = this.retrying(() => this.start().library.policyToJson(`${text} permit(principal, action, resource);`));
    if (answer.type !== "success") throw beyondCedar();
    return answer.json.annotations ?? {};
  }

  /** Puts rules into a slot, which stays taken until it is released. */
  load(rules: string[]): number {
    const slot = this.freeSlots.pop() ?? this.slots.length;
    this.slots[slot] = rules;
    return slot;
  }

  /** The library cannot drop a set, only replace it. */
  release(slot: number): void {
    this.slots[slot] = [];
    if (this.running?.parsedSlots.delete(slot)) this.retrying(() => this.parse(String(slot), []));
    this.freeSlots.push(slot);
  }

  /** The positions of the slot's permits that match, or undefined if evaluating any is an error. */
  matching(slot: number, request: Request): number[] | undefined {
    const rules = this.slots[slot] ?? [];
    if (rules.length * JSON.stringify([request.principal, request.resource]).length > maxQuotedText) return this.matchingOneByOne(rules, request);
    try {
      const { parsedSlots } = this.start();
      if (!parsedSlots.has(slot)) this.parse(String(slot), rules);
      parsedSlots.add(slot);
      return this.evaluate(String(slot), request);
    } catch {
      this.running = undefined;
      return this.matchingOneByOne(rules, request);
    }
  }

  /** Stops at the first error. A single rule is also too little work to get a new library optimized. */
  private matchingOneByOne(rules: string[], request: Request): number[] | undefined {
    const positions: number[] = [];
    for (const [position, rule] of rules.entries()) {
      const matched = this.retrying(() => this.evaluate(this.parse("alone", [rule]), request));
      if (!matched) return undefined;
      if (matched.length > 0) positions.push(position);
    }
    return positions;
  }

  private parse(name: string, rules: string[]): string {
    const staticPolicies = Object.fromEntries(rules.entries());
    if (this.start().library.preparsePolicySet(name, { staticPolicies }).type !== "success") throw beyondCedar();
    return name;
  }

  private evaluate(name: string, request: Request): number[] | undefined {
    const answer = this.start().library.statefulIsAuthorized({ ...request, preparsedPolicySetId: name });
    if (answer.type !== "success") throw beyondCedar();
    const { errors, reason } = answer.response.diagnostics;
    return errors.length > 0 ? undefined : reason.map(Number);
  }

  private retrying<T>(call: () => T): T {
    for (let attempt = 0; attempt < 2; attempt++) {
      this.start();
      try {
        return call();
      } catch {
        // A trap unwinds nothing, so the library's memory cannot be relied on again.
        this.running = undefined;
      }
    }
    throw beyondCedar();
  }

  private start(): NonNullable<Cedar["running"]> {
    if (this.running) return this.running;
    const library = this.newLibrary();
    library.initSync({ module: distinctCopy(withLargeStack(this.wasm()), this.starts++) });
    return (this.running = { library, parsedSlots: new Set() });
  }
}
