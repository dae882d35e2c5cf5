import { asJson, asText, facts, type Report, zeroLabels } from "../core/report.js";

/** Strings among the children become text nodes, so nothing from a package is ever read as markup. */
function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function banner(tone: "good" | "bad" | "plain", title: string, ...sentences: string[]): HTMLElement {
  const heading = element("h2", "", title);
  heading.tabIndex = -1;
  return element("div", `banner ${tone}`, heading, ...sentences.map((sentence) => element("p", "", sentence)));
}

function listing(title: string, items: string[]): HTMLElement[] {
  return items.length === 0 ? [] : [element("h3", "", title), element("ul", "", ...items.map((item) => element("li", "", item)))];
}

function exact(title: string, fileName: string, text: string): HTMLElement {
  const save = document.createElement("a");
  save.textContent = `Save as ${fileName}`;
  save.download = fileName;
  save.href = `data:application/octet-stream,${encodeURIComponent(text)}`;
  return element("details", "", element("summary", "", title), element("pre", "", text), save);
}

export function noReportView(message: string): HTMLElement[] {
  return [banner("plain", "Not checked", message)];
}

export function reportView(report: Report): HTMLElement[] {
  const { zeros, findings = [] } = report;
  const parts: HTMLElement[] = [];
  if (report.verified) {
    parts.push(report.code === "ok" ? banner("good", "Verified", report.message) : banner("bad", "Breach", report.message));
    parts.push(element("dl", "facts", ...facts(report).flatMap(([label, fact]) => [element("dt", "", label), element("dd", "", fact)])));
  } else {
    parts.push(banner("bad", "Refused", report.message, `Code ${report.code}${report.line === 0 ? "" : `, at line ${report.line}`}.`));
  }
  if (zeros) {
    const counts = zeroLabels.map(([zero, label]) => element("li", zeros[zero] > 0 ? "bad" : "", element("strong", "", String(zeros[zero])), ` ${label}`));
    const total = Object.values(zeros).reduce((sum, count) => sum + count);
    parts.push(element("ul", "counts", ...counts));
    parts.push(...listing(total > findings.length ? `The first ${findings.length} findings` : "Findings", findings.map(({ index, finding }) => `Record ${index}: ${finding}`)));
  }
  if (report.verified) parts.push(...listing("What this does not show", report.not_shown));
  return [...parts, exact("The exact report, as text", "report.txt", asText(report)), exact("The exact report, as JSON", "report.json", asJson(report))];
}
