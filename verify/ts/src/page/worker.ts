import { sha3_384 } from "@noble/hashes/sha3.js";
import newLibrary from "cedar-library";
import cedarWasm from "cedar-wasm-base64";
import { NoReport } from "../core/codes.js";
import { fromBase64 } from "../core/guards.js";
import { Hasher } from "../core/hash.js";
import type { Source } from "../core/lines.js";
import { verify } from "../core/verify.js";
import { Cedar } from "../policy/cedar.js";
import { Shelf } from "../policy/shelf.js";
import type { Job, Update } from "./messages.js";

// Only workers have it, so the DOM's types do not.
declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}

const chunkBytes = 1 << 19;

function tell(update: Update): void {
  postMessage(update);
}

function fileSource(file: File, progress?: (fraction: number) => void): Source {
  let offset = 0;
  return () => {
    progress?.(offset / Math.max(file.size, 1));
    try {
      const chunk = new Uint8Array(new FileReaderSync().readAsArrayBuffer(file.slice(offset, offset + chunkBytes)));
      offset += chunk.length;
      return chunk;
    } catch {
      throw new NoReport(`Cannot read ${file.name}. If it has changed or moved, choose it again.`);
    }
  };
}

onmessage = ({ data: { evidence, anchor, earlier, settings } }: MessageEvent<Job>) => {
  const platform = { hasher: new Hasher(() => sha3_384.create()), shelf: new Shelf(new Cedar(newLibrary, () => fromBase64(cedarWasm))) };
  const progress = (fraction: number) => {
    tell({ kind: "progress", fraction });
  };
  try {
    const inputs = { evidence: fileSource(evidence, progress), anchor: fileSource(anchor), earlier: earlier && fileSource(earlier), settings };
    tell({ kind: "report", report: verify(platform, inputs) });
  } catch (error) {
    tell({ kind: "no-report", message: error instanceof NoReport ? error.message : String(error) });
  }
};
