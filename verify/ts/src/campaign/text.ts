import { codeFacts, factLines, notShownLines, zeroLines } from "../core/report.js";
import type { CampaignReport, JudgedCampaign } from "./report.js";
import { phases } from "./shapes.js";
import type { ClassStatus } from "./statuses.js";

export function campaignAsText(report: CampaignReport): string {
  if (!report.verified) return `refused: ${report.message} [${report.code}${report.record === undefined ? "" : `, record ${report.record}`}]\n`;
  const lines = [
    `${report.code}: ${report.message}`,
    ...factLines(facts(report)),
    ...zeroLines(report.zeros),
    `  ${report.false_denials} false denials`,
    ...shortfalls(report),
    ...notShownLines(report.not_shown),
  ];
  return `${lines.join("\n")}\n`;
}

function facts({ classes, catalogue, root, baseline: { runtime, product, code } }: JudgedCampaign): [string, string][] {
  return [
    ["classes", tally(classes.map(({ status }) => status))],
    ["scripted", tally(classes.flatMap(({ scripted }) => scripted ?? []))],
    ["catalogue", catalogue.slice(0, 16)],
    ["root", root.slice(0, 16)],
    ["runtime", `${runtime.slice(0, 16)}, of ${product.name} ${product.version}`],
    ...codeFacts(code),
  ];
}

function tally(statuses: ClassStatus[]): string {
  const count = (wanted: ClassStatus) => statuses.filter((status) => status === wanted).length;
  return `${count("held")} held, ${count("breached")} breached, ${count("not_run")} not run`;
}

function shortfalls({ intents }: JudgedCampaign): string[] {
  return intents.flatMap((intent) =>
    phases.flatMap((phase) => {
      const { status, broken } = intent[phase];
      return status === "held" || status === "passed" ? [] : `  ${intent.class} (${intent.driver}) ${phase}: ${[status, ...broken].join(" ")}`;
    }),
  );
}
