import { setFlagsFromString } from "node:v8";
import type { ResourceLimits } from "node:worker_threads";

/** Sets up the engine for the thread that verifies, and gives that thread's limits. */
export function prepareEngine(): ResourceLimits {
  // V8 aborts the process if it deoptimizes an inlined call that returns a reference from WebAssembly, as Cedar's do.
  setFlagsFromString("--no-turbo-inline-js-wasm-calls");
  // By default the garbage of several long lines piles up before any is collected.
  setFlagsFromString("--heap-growing-percent=30");
  // Optimized, Cedar needs over 4 MiB for the deepest rules, and only a worker's stack can be chosen.
  return { stackSizeMb: 64, maxOldGenerationSizeMb: 1024 };
}
