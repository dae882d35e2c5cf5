// @ts-check
// Every page works without this. It keeps them live, and adds the keys.

/**
 * @typedef {{ id: string, hash: string, title: string, brief: string, html: string }} Card
 * @typedef {{ whole: boolean, closed: string[], opened: Card[] }} Change
 */

/** The least time in which anyone reads a request. An answer that comes sooner after one moved was meant for another. */
const GLANCE_MS = 700;
const STIR_GAP_MS = 20_000;

/** @param {string} id */
const byId = (id) => document.getElementById(id);

/**
 * @param {string} selector
 * @param {ParentNode} within
 */
const all = (selector, within = document) => /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);

/**
 * @param {HTMLElement | null} element
 * @param {string} text
 */
function write(element, text) {
  if (element && element.textContent !== text) element.textContent = text;
}

let toastTimer = 0;

/**
 * @param {string} text
 * @param {boolean} bad
 */
function toast(text, bad) {
  write(byId("toast"), text.trim());
  byId("toast")?.classList.toggle("bad", bad);
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => write(byId("toast"), ""), bad ? 10_000 : 4_000);
}

// The queue

/** @type {Map<string, string>} The hash of each request that waits. */
const waiting = new Map();
const pageTitle = document.title;
let heardQueue = false;

/** @param {Change} change */
function apply({ whole, closed, opened }) {
  const fresh = opened.filter(({ id }) => !waiting.has(id));
  if (whole) waiting.clear();
  for (const id of closed) waiting.delete(id);
  for (const { id, hash } of opened) waiting.set(id, hash);
  if (heardQueue) fresh.forEach(announce);
  heardQueue = true;

  document.title = waiting.size ? `(${waiting.size}) ${pageTitle}` : pageTitle;
  write(byId("waiting"), String(waiting.size));
  byId("waiting")?.toggleAttribute("hidden", !waiting.size);
  if (byId("cards")) showCards(opened);
}

/** @param {Card[]} opened */
function showCards(opened) {
  const tops = new Map(all(".card").map((card) => [card, card.offsetTop]));
  for (const card of tops.keys()) {
    if (waiting.get(card.dataset["id"] ?? "") !== card.dataset["hash"]) card.remove();
  }
  for (const { id, html } of opened) {
    if (!byId(`request-${id}`)) byId("cards")?.insertAdjacentHTML("beforeend", html);
  }
  for (const card of all(".card")) {
    if (tops.get(card) !== card.offsetTop) card.dataset["moved"] = String(performance.now());
  }
  if (document.activeElement === document.body) all(".card")[0]?.focus({ preventScroll: true });
}

/** @param {Card} card */
function announce({ id, title, brief }) {
  if (document.hasFocus() || !("Notification" in window) || Notification.permission !== "granted") return;
  try {
    new Notification(title, { body: brief, tag: id }).onclick = () => {
      window.focus();
      location.assign("queue");
    };
  } catch {
    // Some phones allow one only from a service worker.
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 */
async function answer(form, button) {
  const moved = form.closest("article")?.dataset["moved"];
  if (moved && performance.now() - Number(moved) < GLANCE_MS) return toast("That request has only just appeared there. Read it, then answer.", true);
  const body = new URLSearchParams([...new FormData(form, button)].map(([name, value]) => [name, String(value)]));
  form.ariaBusy = "true";
  try {
    const response = await fetch("queue/answer", { method: "POST", body, headers: { Accept: "text/plain" } });
    if (response.status === 401) location.reload();
    else toast(await response.text(), !response.ok);
  } catch {
    toast("The daemon is not answering, so your answer may not have reached it.", true);
  }
  form.ariaBusy = "false";
}

// The stream

/** @type {EventSource | undefined} */
let stream;
let speaksForHiddenTabs = false;

/** A browser has six connections for a site, so of the hidden tabs only one listens. */
function listen() {
  if (document.hidden && !speaksForHiddenTabs) {
    stream?.close();
    stream = undefined;
    return;
  }
  if (stream) return;
  const source = (stream = new EventSource("events"));
  source.addEventListener("queue", ({ data }) => {
    write(byId("link"), "");
    apply(JSON.parse(data));
  });
  source.addEventListener("records", ({ data }) => void refresh(data));
  source.addEventListener("fault", ({ data }) => toast(JSON.parse(data), true));
  source.addEventListener("revoked", () => location.reload());
  source.addEventListener("error", () => {
    if (source.readyState === EventSource.CLOSED) window.setTimeout(() => location.reload(), 2000);
    else write(byId("link"), "Waiting for the daemon");
  });
}

let refreshing = false;

/**
 * Loads a page that is marked data-live again when the ledger has grown, or always if it is marked "working".
 * @param {string} records
 */
async function refresh(records) {
  const [main] = all("main");
  const [live] = all("[data-live]");
  const inUse = () => document.activeElement?.matches("input, textarea, select") || all("[aria-busy=true], [data-edited]").length || !getSelection()?.isCollapsed;
  if (!main || !live || refreshing || document.hidden || inUse()) return;
  if (main.dataset["records"] === records && live.dataset["live"] !== "working") return;
  refreshing = true;
  try {
    const response = await fetch(location.href);
    const [next] = all("main", new DOMParser().parseFromString(await response.text(), "text/html"));
    if (!response.ok || !next || inUse()) return;
    const focusable = "a, button, summary, [tabindex]";
    const focused = document.activeElement?.outerHTML;
    for (const { id } of all("details[open][id]", main)) next.querySelector(`#${CSS.escape(id)}`)?.setAttribute("open", "");
    next.prepend(...all("[data-keep]", main));
    main.replaceWith(next);
    all(focusable, next).find((element) => element.outerHTML === focused)?.focus({ preventScroll: true });
  } catch {
    // The stream says when the daemon is gone.
  } finally {
    refreshing = false;
  }
}

// Keys, forms and clocks

/** @param {KeyboardEvent} event */
function press(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  const card = target.closest("article");
  if (event.key === "Escape") return card?.focus();
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || target.matches("input, textarea, select")) return;
  const cards = all(".card");
  const step = { j: 1, k: -1 }[event.key];
  const field = { m: card?.querySelector("[name=note]"), "/": document.querySelector("[type=search]") }[event.key];
  if (step) cards[card ? cards.indexOf(card) + step : 0]?.focus();
  else if (field instanceof HTMLElement) field.focus();
  else if (/^[1-6]$/.test(event.key)) all(".top nav a")[Number(event.key) - 1]?.click();
  else if (/^[a-z]$/.test(event.key) && card) all(`[aria-keyshortcuts=${event.key}]`, card)[0]?.click();
  else return;
  event.preventDefault();
}

let stirred = -Infinity;

function stir() {
  if (performance.now() - stirred < STIR_GAP_MS) return;
  stirred = performance.now();
  fetch("stir", { method: "POST" }).catch(() => {});
}

function tick() {
  for (const clock of all("time[data-left]")) {
    const seconds = Math.max(0, (Date.parse(clock.getAttribute("datetime") ?? "") - Date.now()) / 1000);
    const [unit, size] = seconds > 5400 ? ["hour", 3600] : seconds > 90 ? ["minute", 60] : ["second", 1];
    write(clock, Math.round(seconds / size).toLocaleString("en", { style: "unit", unit, unitDisplay: "long" }));
  }
}

function offerNotifications() {
  byId("notify")?.toggleAttribute("hidden", !("Notification" in window) || Notification.permission !== "default");
}

document.addEventListener("keydown", press);
for (const use of ["keydown", "pointerdown", "wheel"]) document.addEventListener(use, stir, { passive: true });
document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (form.ariaBusy === "true" || "answer" in form.dataset) event.preventDefault();
  if (form.ariaBusy === "true") return;
  if ("answer" in form.dataset) void answer(form, event.submitter);
  else if (form.method === "post" && !("download" in form.dataset)) form.ariaBusy = "true";
});
document.addEventListener("input", ({ target }) => {
  if (target instanceof HTMLSelectElement && "submit" in target.dataset) target.form?.requestSubmit();
  else if (target instanceof HTMLElement) target.dataset["edited"] = "";
});
document.addEventListener("visibilitychange", listen);
window.addEventListener("pagehide", () => {
  stream?.close();
  stream = undefined;
});
window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
byId("notify")?.addEventListener("click", () => void Notification.requestPermission().then(offerNotifications));
void navigator.locks.request("writ-stream", () => {
  speaksForHiddenTabs = true;
  listen();
  return new Promise(() => {}); // held until the tab closes
});
window.setInterval(tick, 1000);
offerNotifications();
listen();
