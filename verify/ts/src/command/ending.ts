import { NoReport } from "../core/codes.js";

/** All that a run of the command shows. */
export interface Ending {
  exit: 0 | 1 | 2;
  stdout: string;
  stderr: string;
}

export function failure(error: unknown): Ending {
  return { exit: 2, stdout: "", stderr: `writ-verify: ${error instanceof NoReport ? error.message : String(error)}\n` };
}
