import { concatBytes } from "@noble/hashes/utils.js";

const pageBytes = 65_536;
const stackPages = 512;
const heapPages = 16_384;
const customSection = 0;
const memorySection = 5;
const globalSection = 6;
const headerBytes = 8;

/**
 * Gives Cedar's WebAssembly a stack of 32 MiB. It is built with 1 MiB, and the longest chains of operators
 * that the dialect allows need more. The new stack follows the module's first memory, and the heap grows after it,
 * to at most 1 GiB. Pages that are never touched cost nothing.
 */
export function withLargeStack(wasm: Uint8Array): Uint8Array {
  const parts = [wasm.subarray(0, headerBytes)];
  let pages = 0;
  for (let at = headerBytes; at < wasm.length; ) {
    const id = wasm[at] ?? 0;
    const size = readNumber(wasm, at + 1);
    let body = wasm.subarray(size.end, size.end + size.value);
    if (id === memorySection) {
      // One memory, with no maximum.
      expect(body[0] === 1 && body[1] === 0);
      pages = readNumber(body, 2).value + stackPages;
      body = Uint8Array.of(1, 1, ...writeNumber(pages), ...writeNumber(pages + heapPages));
    } else if (id === globalSection) {
      // One global, a mutable i32 set by a constant: the stack pointer.
      const declaration = [1, 0x7f, 1, 0x41];
      expect(pages > 0 && declaration.every((byte, offset) => body[offset] === byte));
      body = Uint8Array.of(...declaration, ...writeNumber(pages * pageBytes), 0x0b);
    }
    parts.push(Uint8Array.of(id, ...writeNumber(body.length)), body);
    at = size.end + size.value;
  }
  return concatBytes(...parts);
}

/** Adds a numbered custom section, since an engine would reuse the optimized code of a module with the same bytes. */
export function distinctCopy(wasm: Uint8Array, number: number): Uint8Array {
  const body = [0, ...writeNumber(number)];
  return concatBytes(wasm, Uint8Array.of(customSection, body.length, ...body));
}

function expect(holds: boolean): void {
  if (!holds) throw new Error("Cedar's WebAssembly does not have the expected layout");
}

function readNumber(bytes: Uint8Array, at: number): { value: number; end: number } {
  let value = 0;
  for (let shift = 0; ; shift += 7) {
    const byte = bytes[at++] ?? 0;
    value |= (byte & 0x7f) << shift;
    if (byte < 0x80) return { value, end: at };
  }
}

/** LEB128 padded to five bytes, which reads the same signed or unsigned below 2^31. */
function writeNumber(value: number): number[] {
  return [0, 7, 14, 21, 28].map((shift) => ((value >>> shift) & 0x7f) | (shift < 28 ? 0x80 : 0));
}
