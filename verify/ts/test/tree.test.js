import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { Tree } from "../dist/modules/core/tree.js";
import { hasher } from "./support.js";

const sha3 = (...parts) => createHash("sha3-384").update(Buffer.concat(parts)).digest();
const records = Array.from({ length: 40 }, (_, index) => Buffer.from(`record ${index}`));
const head = (size) => ({ size, root: rootOf(records.slice(0, size)).toString("hex") });

/** The recursive definition of RFC 6962. */
function rootOf(leaves) {
  if (leaves.length === 0) return sha3();
  if (leaves.length === 1) return sha3(Buffer.of(0), leaves[0]);
  const split = 2 ** Math.ceil(Math.log2(leaves.length) - 1);
  return sha3(Buffer.of(1), rootOf(leaves.slice(0, split)), rootOf(leaves.slice(split)));
}

test("the root is RFC 6962's at every size", () => {
  const tree = new Tree(hasher);
  for (const record of records) {
    assert.equal(tree.root(), head(tree.size).root);
    tree.addLeaf(record);
  }
});

test("a gap stands for its leaves, and skips the heads inside it", () => {
  const tree = new Tree(hasher, [0, 4, 4, 6, 8, 9, 12]);
  for (const record of records.slice(0, 4)) tree.addLeaf(record);
  tree.addSubtree(2, rootOf(records.slice(4, 8)));
  tree.addLeaf(records[8]);
  for (const size of [0, 4, 8, 9]) assert.ok(tree.reaches(head(size)) && !tree.skips(head(size)), `size ${size}`);
  assert.ok(tree.skips(head(6)));
  assert.ok(!tree.skips(head(12)) && !tree.reaches(head(12)));
  assert.ok(!tree.reaches({ size: 4, root: head(5).root }));
});

test("sizes pass 32 bits", () => {
  const tree = new Tree(hasher);
  const [left, right] = [sha3(records[0]), sha3(records[1])];
  tree.addSubtree(51, left);
  tree.addSubtree(51, right);
  assert.equal(tree.size, 2 ** 52);
  assert.equal(tree.root(), sha3(Buffer.of(1), left, right).toString("hex"));
});
