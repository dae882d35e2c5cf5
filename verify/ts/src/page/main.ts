import { settingNames, type Settings } from "../core/requirements.js";
import type { Job, Update } from "./messages.js";
import { noReportView, reportView } from "./view.js";

function byId<T extends HTMLElement>(id: string, type: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page has no ${id}`);
  return found;
}

const form = byId("form", HTMLFormElement);
const working = byId("working", HTMLElement);
const progress = byId("progress", HTMLProgressElement);
const result = byId("result", HTMLElement);
const submit = byId("verify", HTMLButtonElement);
const workerUrl = URL.createObjectURL(new Blob([byId("worker", HTMLScriptElement).text], { type: "text/javascript" }));
let worker: Worker | undefined;

/** Stops any check and clears its result, so that a report never stands beside inputs that it is not about. */
function reset(): void {
  worker?.terminate();
  worker = undefined;
  working.hidden = true;
  result.replaceChildren();
}

function show(view: HTMLElement[]): void {
  reset();
  result.append(...view);
  result.querySelector("h2")?.focus();
}

function readJob(): Job | undefined {
  const [evidence, anchor, earlier] = ["evidence", "anchor", "earlier"].map((id) => byId(id, HTMLInputElement).files?.[0]);
  const settings: Settings = {};
  for (const name of settingNames) {
    const { value } = byId(name, HTMLInputElement);
    if (value !== "") settings[name] = value;
  }
  return evidence && anchor && { evidence, anchor, earlier, settings };
}

/** Each check has a worker of its own, which keeps the page responsive and leaves nothing behind. */
function start(job: Job): void {
  reset();
  progress.value = 0;
  working.hidden = false;
  const started = (worker = new Worker(workerUrl));
  started.onmessage = ({ data: update }: MessageEvent<Update>) => {
    if (worker !== started) return;
    if (update.kind === "progress") progress.value = update.fraction;
    else show(update.kind === "report" ? reportView(update.report) : noReportView(update.message));
  };
  started.onerror = () => {
    if (worker === started) show(noReportView("This browser could not run the verifier. Try a current one, or the command."));
  };
  started.postMessage(job);
}

function acceptDrops(zone: HTMLElement, input: HTMLInputElement): void {
  zone.addEventListener("dragover", () => {
    zone.classList.add("over");
  });
  zone.addEventListener("dragleave", () => {
    zone.classList.remove("over");
  });
  zone.addEventListener("drop", ({ dataTransfer }) => {
    zone.classList.remove("over");
    if (!dataTransfer?.files.length) return;
    if (dataTransfer.files.length > 1) {
      show(noReportView("Drop one file on each box."));
      return;
    }
    input.files = dataTransfer.files;
    reset();
  });
}

for (const id of ["evidence", "anchor", "earlier"]) acceptDrops(byId(`${id}-zone`, HTMLElement), byId(id, HTMLInputElement));

// A file dropped beside a box would otherwise replace the page.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => {
    event.preventDefault();
  });
}

form.addEventListener("input", reset);
form.addEventListener("reset", reset);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const job = readJob();
  if (job) start(job);
  else show(noReportView("Choose a package and an anchor first."));
});
byId("cancel", HTMLButtonElement).addEventListener("click", () => {
  reset();
  submit.focus();
});
