// The conformance suite imports fs.globSync, which Node 20 lacks and its server scenarios never call.
const shim = "data:text/javascript,export * from 'node:fs'; export { default } from 'node:fs'; export function globSync() { throw new Error('needs Node 22') }";
const hook = `export const resolve = (name, context, next) =>
  next(name === "fs" && context.parentURL.includes("/conformance/dist/") ? ${JSON.stringify(shim)} : name, context);`;
if (!require("node:fs").globSync && require("node:worker_threads").isMainThread) {
  require("node:module").register("data:text/javascript," + encodeURIComponent(hook));
}
