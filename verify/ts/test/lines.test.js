import assert from "node:assert/strict";
import { test } from "node:test";
import { LineReader, maxLineBytes } from "../dist/modules/core/lines.js";
import { sourceOf } from "./support.js";

function refusalOf(source) {
  const lines = new LineReader(source);
  try {
    for (;;) lines.next();
  } catch ({ code }) {
    return `${code} ${lines.number}`;
  }
}

test("lines are the same wherever chunks end", () => {
  const values = [["é😀"], 1, { a: "x".repeat(40) }, ""];
  const text = values.map((value) => `${JSON.stringify(value)}\n`).join("");
  for (let size = 1; size <= Buffer.byteLength(text); size++) {
    const lines = new LineReader(sourceOf(text, size));
    assert.deepEqual(values.map(() => lines.next().value), values);
    assert.ok(lines.atEnd());
  }
});

test("the checks on a line come in order", () => {
  const cases = [
    ["", "truncated 1"],
    ["\ufeff1", "converted-text 1"],
    [[0xff, 0xfe], "converted-text 1"],
    ["1\n\ufeff1\n", "not-canonical 2"],
    ["1\r", "truncated 1"],
    ["x\r\n", "converted-text 1"],
    ["x\n", "not-a-package 1"],
    ["1\n\n", "not-canonical 2"],
  ];
  for (const [content, expected] of cases) {
    for (const size of [1, 100]) assert.equal(refusalOf(sourceOf(content, size)), expected);
  }
});

test("a line may have 8 MiB and no more", () => {
  const line = (length) => `"${"x".repeat(length - 2)}"\n`;
  assert.equal(refusalOf(sourceOf(line(maxLineBytes))), "truncated 2");
  assert.equal(refusalOf(sourceOf(line(maxLineBytes + 1))), "too-large 1");
});

test("an endless line is refused as soon as it passes the limit", () => {
  let chunks = 0;
  const endless = () => (chunks++, new Uint8Array(1 << 20));
  assert.equal(refusalOf(endless), "too-large 1");
  assert.equal(chunks, 9);
});
