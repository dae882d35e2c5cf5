import type { Report } from "../core/report.js";
import type { Settings } from "../core/requirements.js";

/** What the page asks of its worker. */
export interface Job {
  evidence: File;
  anchor: File;
  earlier: File | undefined;
  settings: Settings;
}

/** What the worker tells the page. */
export type Update = { kind: "progress"; fraction: number } | { kind: "report"; report: Report } | { kind: "no-report"; message: string };
