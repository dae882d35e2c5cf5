import { bytesToHex } from "@noble/hashes/utils.js";
import type { Hasher } from "./hash.js";

const leafPrefix = Uint8Array.of(0);
const nodePrefix = Uint8Array.of(1);

/** An RFC 6962 tree that keeps only its right edge, and its root at each size that it was asked to watch. */
export class Tree {
  size = 0;
  private readonly edge: { level: number; hash: Uint8Array }[] = [];
  /** The watched sizes still to come, largest first. */
  private readonly ahead: number[];
  private readonly roots = new Map<number, string>();

  constructor(
    private readonly hasher: Hasher,
    watched: number[] = [],
  ) {
    this.ahead = [...watched].sort((a, b) => b - a);
    this.watch();
  }

  addLeaf(record: Uint8Array): void {
    this.addSubtree(0, this.hasher.sum(leafPrefix, record));
  }

  /** The size must be a multiple of 2^level. */
  addSubtree(level: number, hash: Uint8Array): void {
    this.size += 2 ** level;
    for (let left = this.edge.at(-1); left?.level === level; left = this.edge.at(-1)) {
      this.edge.pop();
      hash = this.hasher.sum(nodePrefix, left.hash, hash);
      level++;
    }
    this.edge.push({ level, hash });
    this.watch();
  }

  root(): string {
    if (this.edge.length === 0) return bytesToHex(this.hasher.sum());
    const hashes = this.edge.map(({ hash }) => hash);
    return bytesToHex(hashes.reduceRight((right, left) => this.hasher.sum(nodePrefix, left, right)));
  }

  /** Whether a gap took the tree past this watched head. */
  skips(head: { size: number }): boolean {
    return head.size < this.size && !this.roots.has(head.size);
  }

  reaches(head: { size: number; root: string }): boolean {
    return this.roots.get(head.size) === head.root;
  }

  private watch(): void {
    while ((this.ahead.at(-1) ?? Infinity) <= this.size) {
      if (this.ahead.pop() === this.size) this.roots.set(this.size, this.root());
    }
  }
}
