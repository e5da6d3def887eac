import { createHash } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { limits } from "../../../plans/intents.ts";
import { mark, unmark } from "./marker.ts";

const facts = { worker: "eslint-miner", key: "key", receipts: ["r1"], at: 0 };
const item = { title: "Title", body: "Body", facts };
const HOUR = 3_600_000;

/** Text that does not compress, from `range` characters that start at `first`. */
function noise(length: number, first: number, range: number): string {
  const bytes = createHash("shake256", { outputLength: length * 2 })
    .update(`${length}`)
    .digest();
  return Array.from({ length }, (_, index) =>
    String.fromCharCode(first + (bytes.readUInt16LE(index * 2) % range)),
  ).join("");
}

test("gives back any text and data", () => {
  const text = fc.string({ unit: "grapheme" });
  fc.assert(
    fc.property(text, text, text, fc.json(), (title, body, key, json) => {
      const given = { title, body, facts: { ...facts, key, data: JSON.parse(json) } };
      expect(unmark(mark(given), 0)).toEqual(given);
    }),
    { seed: 1 },
  );
});

test.each([
  ["prose", "Title", "word ".repeat(limits.body / 5)],
  ["mentions", "@a ".repeat(limits.title / 3), "@a ".repeat(limits.body / 3)],
])("fits the largest item, made of %s, into GitHub's limits", (_, title, body) => {
  const receipts = Array.from({ length: 24 }, (_, index) => noise(16 + index, 97, 16).slice(0, 16));
  const given = {
    title,
    body,
    facts: { ...facts, receipts, key: noise(500, 0x4e00, 20_000), data: noise(limits.dataBytes - 2, 35, 92) },
  };
  const text = mark(given);
  expect(text.title.length).toBeLessThanOrEqual(256);
  expect(text.body.length).toBeLessThanOrEqual(65_536);
  expect(unmark(text, 0)).toEqual(given);
});

test("takes no marker from the body that it was given", () => {
  const forged = mark({ ...item, facts: { ...facts, key: "forged" } }).body;
  for (const body of [forged, `\`\`\`\n${forged}\n\`\`\``]) {
    expect(unmark(mark({ ...item, body }), 0)).toEqual({ ...item, body });
  }
});

test("survives what people write around it, but not being quoted in a later item", () => {
  const body = `A note\r\n\r\n${mark(item).body.replaceAll("\n", "\r\n")}\r\nAnother`;
  expect(unmark({ title: "Retitled", body }, 1000)).toEqual({
    facts,
    title: "Retitled",
    body: "A note\r\n\r\nBody\r\nAnother",
  });
  expect(unmark({ title: "Backport", body }, HOUR)).toBeUndefined();
});

test("passes over a damaged marker, and refuses one of a later release", () => {
  const { title, body } = mark(item);
  expect(unmark({ title, body: body.replace(/:1 ..../, ":1 ") }, 0)).toBeUndefined();
  expect(() => unmark({ title, body: body.replace(":1 ", ":2 ") }, 0)).toThrow(/later release/);
});

test("opens a version 1 marker", () => {
  const body =
    "<!-- eslint-factory:1 q1Yqzy/KTi1SslJKLc7JzCvRzc3MSy1S0lHKTq1UsgKTOkpFqcmpmQUlxUpW0UpFhkqxOkqJJUpWBrUA -->\n\nAsk @\u2063octocat";
  expect(unmark({ title: "Title", body }, 0)).toEqual({ facts, title: "Title", body: "Ask @octocat" });
});
