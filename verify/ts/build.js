// Builds the command and the page into dist/. With --tests, also each module on its own, for the tests to import.
import { build } from "esbuild";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const here = import.meta.dirname;
const cedarWasm = fileURLToPath(new URL("cedar_wasm_bg.wasm", import.meta.resolve("@cedar-policy/cedar-wasm/web")));
const common = { absWorkingDir: here, format: "esm", target: "es2022", logLevel: "warning" };
const bundled = { ...common, bundle: true, alias: { "cedar-wasm-base64": cedarWasm }, loader: { ".wasm": "base64" } };

await build({ ...bundled, platform: "node", entryPoints: ["src/command/main.ts"], outfile: "dist/writ-verify.js", banner: { js: "#!/usr/bin/env node" } });

if (process.argv.includes("--tests")) {
  const modules = readdirSync(join(here, "src"), { recursive: true }).filter((name) => /(?<!\.d)\.ts$/.test(name));
  await build({ ...common, entryPoints: modules.map((name) => join("src", name)), outdir: "dist/modules" });
}
