import { closeSync, openSync, readSync, statSync } from "node:fs";
import type { Folder } from "../campaign/folder.js";
import { NoReport } from "../core/codes.js";
import { readAll, type Source } from "../core/lines.js";

const chunkBytes = 1 << 16;
const retryMilliseconds = 5;
const maxCampaignFileBytes = 32 << 20;

/** The files that one run reads. */
export class OpenFiles {
  private readonly descriptors: number[] = [];

  source(path: string): Source {
    try {
      const descriptor = openSync(path, "r");
      this.descriptors.push(descriptor);
      return descriptorSource(descriptor, path);
    } catch (error) {
      throw unreadable(path, error);
    }
  }

  close(): void {
    for (const descriptor of this.descriptors.splice(0)) closeSync(descriptor);
  }
}

export function standardInput(): Source {
  return descriptorSource(0, "standard input");
}

export function campaignFolder(folder: string): Folder {
  return (name) => {
    // Not path.join, which would resolve a ".." without following the link before it.
    const path = `${folder}/${name}`;
    let descriptor: number | undefined;
    try {
      // Opening a pipe or a device could wait for ever.
      if (!statSync(path).isFile()) throw new Error("it is not a regular file");
      descriptor = openSync(path, "r");
      const bytes = readAll(descriptorSource(descriptor, path), maxCampaignFileBytes);
      if (!bytes) throw new Error("it is larger than 32 MiB");
      return bytes;
    } catch (error) {
      throw error instanceof NoReport ? error : unreadable(path, error);
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  };
}

function descriptorSource(descriptor: number, name: string): Source {
  return () => {
    const chunk = Buffer.allocUnsafe(chunkBytes);
    for (;;) {
      try {
        return chunk.subarray(0, readSync(descriptor, chunk));
      } catch (error) {
        const { code } = error as NodeJS.ErrnoException;
        // Windows ends a pipe with an error, and a pipe that was left non-blocking may have nothing yet.
        if (code === "EOF") return new Uint8Array();
        if (code !== "EAGAIN") throw unreadable(name, error);
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, retryMilliseconds);
      }
    }
  };
}

function unreadable(name: string, error: unknown): NoReport {
  return new NoReport(`Cannot read ${name}: ${(error as Error).message}`);
}
