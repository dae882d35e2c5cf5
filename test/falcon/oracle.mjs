// Answers a JSON array of requests on standard input with the implementation
// that the argument names. Bytes travel as base64.
import { readFileSync } from "node:fs";

const implementations = {
  async noble() {
    const { falcon512padded: falcon } = await import("@noble/post-quantum/falcon.js");
    return {
      generate: () => falcon.keygen(),
      sign: (r) => ({ signature: falcon.sign(r.message, r.secretKey) }),
      verify: (r) => ({ valid: falcon.verify(r.signature, r.message, r.publicKey) }),
    };
  },
  async liboqs() {
    const { createFalconPadded512 } = await import("@oqs/liboqs-js/sig");
    const falcon = await createFalconPadded512();
    return {
      generate: () => falcon.generateKeyPair(),
      sign: (r) => ({ signature: falcon.sign(r.message, r.secretKey) }),
      verify(r) {
        try {
          return { valid: falcon.verify(r.message, r.signature, r.publicKey) };
        } catch (error) {
          // It refuses a wrong length by throwing.
          if (error.name === "LibOQSValidationError") return { valid: false };
          throw error;
        }
      },
    };
  },
};

const decode = (text) => new Uint8Array(Buffer.from(text ?? "", "base64"));
const encode = (_, value) => (value instanceof Uint8Array ? Buffer.from(value).toString("base64") : value);

const falcon = await implementations[process.argv[2]]();
const answers = JSON.parse(readFileSync(0, "utf8")).map((request) => {
  for (const field of ["publicKey", "secretKey", "message", "signature"]) request[field] = decode(request[field]);
  return falcon[request.operation](request);
});
process.stdout.write(JSON.stringify(answers, encode));
