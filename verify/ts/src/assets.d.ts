// The build inlines these.
declare module "cedar-wasm-base64" {
  const base64: string;
  export default base64;
}
