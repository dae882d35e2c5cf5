import { ifUsable } from "../core/codes.js";
import type { Hasher } from "../core/hash.js";
import { type Source, sourceOf } from "../core/lines.js";
import { demand } from "./codes.js";
import type { RecordedFile } from "./shapes.js";

/** Gives the bytes of a campaign's file, by its path in the folder. Throws NoReport if it cannot be read. */
export type Folder = (path: string) => Uint8Array;

export function neededFile(folder: Folder, path: string): Uint8Array {
  const bytes = ifUsable(() => folder(path));
  demand(bytes !== undefined, "missing-file");
  return bytes;
}

/** The file is read once, so the bytes that are judged are those that had the digest. */
export function recordedFile(hasher: Hasher, folder: Folder, { name, digest }: RecordedFile): Source {
  const bytes = neededFile(folder, `files/${name}`);
  demand(hasher.digest("writ/file", bytes) === digest, "missing-file");
  return sourceOf(bytes);
}
