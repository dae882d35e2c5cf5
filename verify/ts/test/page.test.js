/* global DataTransfer, File */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { after, afterEach, before, beforeEach, describe, test } from "node:test";
import { chromium } from "playwright-core";
import { completedOutcome, tree } from "./outcome-records.js";
import * as producer from "./producer.js";
import { genuine, path, tampered } from "./support.js";
import { join, registryRecord, witnessed } from "./team-records.js";
import { worstRules } from "./worst-rules.js";

const executablePath = [process.env.CHROMIUM, "/usr/bin/chromium", "/usr/bin/chromium-browser", "/usr/bin/google-chrome"].find((file) => file && existsSync(file));
const address = new URL("../dist/writ-verify.html", import.meta.url).href;

describe("the page", { skip: !executablePath && !process.env.CI && "Chromium is not installed" }, () => {
  const { evidence, anchor, bytes, at } = genuine();
  let browser, page, requests, errors;

  before(async () => {
    assert.ok(executablePath, "Chromium is not installed");
    browser = await chromium.launch({ executablePath });
  });
  after(() => browser?.close());

  beforeEach(async () => {
    page = await browser.newPage();
    requests = [];
    errors = [];
    page.context().on("request", (request) => requests.push(request.url()));
    page.on("pageerror", (error) => errors.push(error));
    await page.goto(address);
    await page.getByText("Requirements and time").click();
    await page.getByLabel("Time to judge by").fill(at);
    await page.setInputFiles("#anchor", anchor);
    await page.setInputFiles("#evidence", evidence);
  });
  afterEach(() => page.close());

  async function choose(made) {
    await page.getByLabel("Time to judge by").fill(producer.at);
    for (const [name, text] of Object.entries(made)) await page.setInputFiles(`#${name}`, { name, mimeType: "text/plain", buffer: Buffer.from(text) });
  }

  async function verdict() {
    await page.getByRole("button", { name: "Verify", exact: true }).press("Enter");
    const text = await page.locator(".banner").innerText({ timeout: 180_000 });
    assert.deepEqual(requests.filter((url) => !url.startsWith("blob:")), [address]);
    assert.deepEqual(errors, []);
    return text;
  }

  test("verifies a good package with the command's own reports, and forgets them when an input changes", async () => {
    assert.match(await verdict(), /^Verified/);
    const command = (...more) => execFileSync(process.execPath, [path("../dist/writ-verify.js"), "--anchor", anchor, "--at", at, evidence, ...more]).toString();
    assert.deepEqual(await page.locator("pre").allTextContents(), [command(), command("--json")]);
    await page.getByLabel("Tenant").fill("someone-else");
    assert.equal(await page.locator(".banner").count(), 0);
    assert.match(await verdict(), /^Refused.*wrong-tenant/s);
  });

  test("refuses a dropped package with a changed byte", async () => {
    const dataTransfer = await page.evaluateHandle((text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "changed.writ"));
      return transfer;
    }, tampered(bytes).toString());
    await page.dispatchEvent("#evidence-zone", "drop", { dataTransfer });
    assert.match(await verdict(), /^Refused.*tree-mismatch/s);
  });

  test("judges by the deepest rules of the dialect, even once Cedar's code is optimized", async () => {
    const allowing = worstRules.filter(([, verdict]) => verdict === "allow").map(([text]) => text);
    await choose(producer.produce(producer.decisionsUnder([...worstRules, [allowing.join(""), "allow"], ...worstRules])));
    assert.match(await verdict(), /^Verified/);
  });

  test("shows an outcome's completed tree, and what that does not show", async () => {
    await choose(producer.produce(completedOutcome, "outcome:o"));
    assert.match(await verdict(), /^Verified/);
    assert.match(await page.locator(".facts").innerText(), new RegExp(`Completed\\s+tree ${tree}`));
    assert.equal(await page.getByRole("listitem").filter({ hasText: "the checks were worth passing" }).count(), 1);
  });

  test("shows a hub, its witness and the registry", async () => {
    await choose(witnessed(producer.produce([join(), registryRecord])));
    assert.match(await verdict(), /^Verified/);
    assert.match(await page.locator(".facts").innerText(), /Witnessed\s+2028.*Hub\s+\w{16}, of tenant t\s+Registry\s+\w{16}\s/s);
  });

  test("says when a file is no anchor", async () => {
    await page.setInputFiles("#anchor", evidence);
    assert.match(await verdict(), /^Not checked.*not a Writ anchor/s);
  });

  test("cannot reach even a server on this machine", async (context) => {
    let reached = false;
    const server = createServer((_, response) => {
      reached = true;
      response.end();
    }).listen(0, "127.0.0.1");
    context.after(() => server.close());
    await once(server, "listening");
    const attempt = page.evaluate((url) => globalThis.fetch(url, { mode: "no-cors" }), `http://127.0.0.1:${server.address().port}/`);
    await assert.rejects(attempt, /Failed to fetch/);
    assert.ok(!reached);
  });
});
