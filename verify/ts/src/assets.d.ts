// The build inlines these.
declare module "cedar-wasm-base64" {
  const base64: string;
  export default base64;
}

declare module "cedar-library" {
  /** Each call gives new bindings, for an instance of their own. */
  export default function newLibrary(): typeof import("@cedar-policy/cedar-wasm/web");
}
