// @ts-check
// Every page works without this. It keeps them live, and adds the keys.

/**
 * @typedef {{ id: string, hash: string, votes: string, title: string, brief: string }} Headline
 * @typedef {{ whole: boolean, closed: string[], opened: Headline[] }} Change
 */

/** The least time in which anyone reads a request. An answer that comes sooner after one moved was meant for another. */
const GLANCE_MS = 700;
const STIR_GAP_MS = 20_000;
const RETRY_MS = 1000;
const ON_HUB = "hub" in document.body.dataset;
const SERVER = ON_HUB ? "hub" : "daemon";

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

/** @type {Map<string, Headline>} Each request that waits. */
const waiting = new Map();
const pageTitle = document.title;
let heardQueue = false;

/** @param {Change} change */
function apply({ whole, closed, opened }) {
  const fresh = opened.filter(({ id }) => !waiting.has(id)).at(-1);
  if (whole) waiting.clear();
  for (const id of closed) waiting.delete(id);
  for (const headline of opened) waiting.set(headline.id, headline);
  if (heardQueue && fresh) announce(fresh);
  if (!waiting.size) notification?.close();
  heardQueue = true;

  document.title = waiting.size ? `(${waiting.size}) ${pageTitle}` : pageTitle;
  for (const count of all("#waiting, #total")) write(count, String(waiting.size));
  byId("waiting")?.toggleAttribute("hidden", !waiting.size);
  showing = showing.then(showCards).catch(() => {}); // the stream says when the daemon is gone
}

let showing = Promise.resolve();

async function showCards() {
  const list = byId("cards");
  if (!list) return;
  const { request: only = "", newest } = list.dataset;
  const limit = Number(list.dataset["limit"]);
  const ids = [...waiting.keys()].filter((id) => !only || id === only);
  const wanted = newest === undefined ? ids.slice(0, limit) : ids.slice(-limit);
  const fits = (/** @type {HTMLElement} */ { dataset: { id = "", hash } }) => wanted.includes(id) && waiting.get(id)?.hash === hash;
  rearrange(() => {
    byId("more")?.toggleAttribute("hidden", ids.length <= limit);
    for (const card of all(".card")) if (!fits(card)) card.remove();
  });
  for (const id of wanted) {
    const shown = byId(`request-${id}`);
    if (lost || (shown && shown.dataset["votes"] === waiting.get(id)?.votes)) continue;
    const response = await fetch(`queue/card?${new URLSearchParams({ id, only })}`);
    const text = await response.text();
    if (response.ok) rearrange(() => (shown ? recount(shown, text) : list.insertAdjacentHTML("beforeend", text)));
    else if (!isPage(response)) toast(text, true);
  }
}

/**
 * A script that has been locked out gets a whole page, and not the words that it asked for.
 * @param {Response} response
 */
const isPage = (response) => !response.ok && Boolean(response.headers.get("Content-Type")?.startsWith("text/html"));

/**
 * Changes only the parts of a card that a vote does, so that a note that is being written stays.
 * @param {HTMLElement} card
 * @param {string} html
 */
function recount(card, html) {
  const [next] = all(".card", new DOMParser().parseFromString(html, "text/html"));
  if (!next || next.dataset["hash"] !== card.dataset["hash"]) return;
  const parts = all("[data-tally]", next);
  all("[data-tally]", card).forEach((part, i) => part.outerHTML === parts[i]?.outerHTML || part.replaceWith(parts[i] ?? ""));
  card.dataset["votes"] = next.dataset["votes"];
}

/** @type {WeakMap<Element, number>} When each card last came under the pointer or the keys by no act of the reader's. */
const arrived = new WeakMap();
let pageArrived = performance.now();
/** Letters meant for a note must not turn into answers when its card goes. */
let lostNote = false;

/** @param {() => void} change */
function rearrange(change) {
  const before = all(".card");
  const places = new Map(before.map((card) => [card, card.getBoundingClientRect().top]));
  const focused = document.activeElement;
  const position = before.findIndex((card) => card.contains(focused));
  change();
  const cards = all(".card");
  for (const card of cards) {
    if (places.get(card) !== card.getBoundingClientRect().top) arrived.set(card, performance.now());
  }
  lostNote ||= focused instanceof HTMLInputElement && !focused.isConnected;
  const next = cards[Math.max(0, position)] ?? cards.at(-1);
  if (next && document.activeElement === document.body && !lostNote) {
    next.focus({ preventScroll: true });
    arrived.set(next, performance.now());
  }
}

/** @type {Notification | undefined} */
let notification;

/** @param {Headline} headline */
function announce({ id, title, brief }) {
  if (document.hasFocus() || !("Notification" in window) || Notification.permission !== "granted") return;
  try {
    notification?.close();
    notification = new Notification(title, { body: brief, tag: id });
    notification.onclick = () => {
      window.focus();
      if (!byId("cards") && !lost) location.assign("queue");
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
  const card = form.closest("article") ?? form;
  const { top, bottom } = card.getBoundingClientRect();
  if (bottom < 0 || top > innerHeight) {
    card.scrollIntoView();
    arrived.set(card, performance.now());
  }
  if (performance.now() - Math.max(pageArrived, arrived.get(card) ?? 0) < GLANCE_MS) {
    arrived.set(card, performance.now()); // so that a run of slips never outlasts it
    return toast("That request has only just appeared there. Read it, then answer.", true);
  }
  const body = new URLSearchParams([...new FormData(form, button)].map(([name, value]) => [name, String(value)]));
  form.ariaBusy = "true";
  try {
    const response = await fetch("queue/answer", { method: "POST", body, headers: { Accept: "text/plain" } });
    if (isPage(response)) location.reload();
    else toast(await response.text(), !response.ok);
  } catch {
    toast(`The ${SERVER} is not answering, so your answer may not have reached it.`, true);
  }
  form.ariaBusy = "false";
}

// The stream

/** @type {EventSource | undefined} */
let stream;
let speaksForHiddenTabs = false;
let connecting = false;
let lost = false;

/** While the daemon is down any program can take its port. So the cookie and the path are kept back until it proves that it knows the path. */
async function isOurDaemon() {
  if (ON_HUB) return true; // its certificate is its proof
  const bytes = new TextEncoder();
  const nonce = crypto.randomUUID();
  try {
    const key = await crypto.subtle.importKey("raw", bytes.encode(new URL(document.baseURI).pathname), { name: "HMAC", hash: "SHA-256" }, false, ["verify"]);
    const response = await fetch(`/hello?nonce=${nonce}`, { credentials: "omit", referrerPolicy: "no-referrer", redirect: "error" });
    return await crypto.subtle.verify("HMAC", key, await response.arrayBuffer(), bytes.encode(nonce));
  } catch {
    return false;
  }
}

function hangUp() {
  stream?.close();
  stream = undefined;
}

let retryTimer = 0;

function retry() {
  hangUp();
  lost = true;
  stirred = -Infinity;
  write(byId("link"), `Waiting for the ${SERVER}`);
  clearTimeout(retryTimer);
  retryTimer = window.setTimeout(listen, RETRY_MS);
}

/** A browser has six connections for a site, so of the hidden tabs only one listens. */
async function listen() {
  const wanted = () => !document.hidden || speaksForHiddenTabs;
  if (!wanted()) return hangUp();
  if (stream || connecting) return;
  connecting = true;
  const ours = await isOurDaemon();
  connecting = false;
  if (!ours) return retry();
  if (!wanted()) return;
  const source = (stream = new EventSource(`events?${new URLSearchParams({ only: byId("cards")?.dataset["request"] ?? "" })}`));
  source.addEventListener("queue", ({ data }) => {
    lost = false;
    write(byId("link"), "");
    apply(JSON.parse(data));
  });
  source.addEventListener("records", ({ data }) => void refresh(data));
  source.addEventListener("forks", ({ data }) => byId("forks")?.toggleAttribute("hidden", data === "0"));
  source.addEventListener("fault", ({ data }) => toast(JSON.parse(data), true));
  source.addEventListener("revoked", () => location.reload());
  source.addEventListener("error", async () => {
    const refused = source.readyState === EventSource.CLOSED; // or cut short by this page leaving
    retry();
    if (refused && (await isOurDaemon()) && [401, 403].includes((await fetch("queue/card").catch(() => {}))?.status ?? 0)) location.reload();
  });
}

/** @param {Event} event */
function holdBack(event) {
  if (ON_HUB || !lost || (event.type === "click" && !(event.target instanceof Element && event.target.closest("a[href]")))) return;
  event.preventDefault();
  event.stopPropagation();
  toast("The daemon is not answering. Run “writ console” to start it.", true);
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
  if (event.key === "Escape") {
    lostNote = false;
    return (card ?? all(".card")[0])?.focus();
  }
  if (lostNote && !card) return toast("The request that you were writing about has gone. Press Escape to use the keys again.", true);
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
  if (ON_HUB || lost || !stream || performance.now() - stirred < STIR_GAP_MS) return;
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
document.addEventListener("pointerdown", () => (lostNote = false));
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
for (const use of ["click", "submit"]) window.addEventListener(use, holdBack, { capture: true });
window.addEventListener("focus", () => (pageArrived = performance.now()));
window.addEventListener("pagehide", hangUp);
window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
byId("notify")?.addEventListener("click", () => void Notification.requestPermission().then(offerNotifications));
void navigator.locks.request("writ-stream", () => {
  speaksForHiddenTabs = true;
  void listen();
  return new Promise(() => {}); // held until the tab closes
});
window.setInterval(tick, 1000);
offerNotifications();
void listen();
