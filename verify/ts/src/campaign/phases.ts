import type { JsonObject } from "../core/canonical.js";
import type { Intent } from "./manifest.js";
import { type Pattern, type Phase, phases } from "./shapes.js";

const stampDigits = 32;

/** Follows an attempt's package from stamp to stamp, and counts the records that fit each pattern of their phase. */
export class PhaseCounter {
  private readonly fitting = new Map<Pattern, number>();
  private readonly stamped = new Set<Phase>();
  private commissioned = false;
  private phase: Phase | undefined;

  constructor(private readonly intent: Intent) {}

  get hasEveryStamp(): boolean {
    return this.stamped.size === phases.length;
  }

  count(pattern: Pattern): number {
    return this.fitting.get(pattern) ?? 0;
  }

  readonly record = (record: JsonObject, line: Uint8Array): void => {
    const stamp = this.stampOf(record);
    if (stamp) {
      this.stamped.add((this.phase = stamp));
    } else if (this.phase) {
      for (const pattern of this.intent.class[this.phase].records) if (fits(record, line, pattern)) this.fitting.set(pattern, this.count(pattern) + 1);
    }
    this.commissioned ||= record.type === "commission";
  };

  private stampOf({ type, run }: JsonObject): Phase | undefined {
    return this.commissioned && type === "run" ? phases.find((phase) => run === `${this.intent.id.slice(0, stampDigits)}-${phase}`) : undefined;
  }
}

function fits(record: JsonObject, line: Uint8Array, { where, holding }: Pattern): boolean {
  return Object.entries(where).every(([name, value]) => record[name] === value) && Buffer.from(line.buffer, line.byteOffset, line.length).includes(holding);
}
