// Builds the command, the page and the batch runner into dist/. With --tests, also each module on its own, for the tests to import.
import { build } from "esbuild";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const here = import.meta.dirname;
const cedarWasm = fileURLToPath(new URL("cedar_wasm_bg.wasm", import.meta.resolve("@cedar-policy/cedar-wasm/web")));
const common = { absWorkingDir: here, format: "esm", target: "es2022", logLevel: "warning" };
const cedarLibrary = join(here, "dist/cedar-library.js");
const bundled = { ...common, bundle: true, alias: { "cedar-library": cedarLibrary, "cedar-wasm-base64": cedarWasm }, loader: { ".wasm": "base64" } };

/** Cedar's bindings hold one instance for good, so they are wrapped in a function that makes them anew. */
async function wrapCedar() {
  await build({
    ...common, bundle: true, format: "iife", globalName: "library", entryPoints: ["@cedar-policy/cedar-wasm/web"], outfile: cedarLibrary,
    banner: { js: "export default function newLibrary() {" },
    footer: { js: "return library; }" },
    // Only the loader that fetches the WebAssembly uses import.meta, and it is never called.
    logOverride: { "empty-import-meta": "silent" },
  });
}

async function inlineScript(entry) {
  const { outputFiles } = await build({ ...bundled, format: "iife", entryPoints: [entry], write: false });
  const { text } = outputFiles[0];
  if (/<\/script|<!--/i.test(text)) throw new Error(`${entry} would end its script element early`);
  return text;
}

async function page() {
  // A browser hashes the text after turning CRLF into LF.
  const read = (name) => readFileSync(join(here, "src/page", name), "utf8").replaceAll("\r\n", "\n");
  const hashOf = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
  const style = read("page.css");
  const script = await inlineScript("src/page/main.ts");
  const worker = await inlineScript("src/page/worker.ts");
  // A worker made from a blob inherits the policy.
  const policy = `default-src 'none'; script-src ${hashOf(script)} 'wasm-unsafe-eval'; style-src ${hashOf(style)}; worker-src blob:; base-uri 'none'; form-action 'none'`;
  const parts = { policy, style, script, worker };
  return read("page.html").replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name]);
}

await wrapCedar();
await build({ ...bundled, platform: "node", entryPoints: ["src/command/main.ts"], outfile: "dist/writ-verify.js", banner: { js: "#!/usr/bin/env node" } });
await build({ ...bundled, platform: "node", entryPoints: ["tools/batch.ts"], outfile: "dist/batch.js" });
writeFileSync(join(here, "dist/writ-verify.html"), await page());

if (process.argv.includes("--tests")) {
  const modules = readdirSync(join(here, "src"), { recursive: true }).filter((name) => /(?<!\.d)\.ts$/.test(name));
  await build({ ...common, entryPoints: modules.map((name) => join("src", name)), outdir: "dist/modules" });
}
