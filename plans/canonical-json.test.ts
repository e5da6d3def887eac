import fc from "fast-check";
import { expect, test } from "vitest";
import { canonical, parseCanonical } from "./canonical-json.ts";

test("keys are in UTF-8 byte order, and __proto__ is an ordinary key", () => {
  const text = '{"10":1,"2":[true,null],"__proto__":{"a":"\\n"},"\uffff":3,"\u{10000}":4}';
  expect(canonical(JSON.parse(text))).toBe(text);
  expect(canonical(parseCanonical(text))).toBe(text);
});

test.each([
  "1.0",
  "1.5",
  "1e2",
  "-0",
  "9007199254740992",
  '{"a":1,"a":1}',
  '{"a":1,"\\u0061":1}',
  '{"b":1,"a":1}',
  '{"2":1,"10":1}',
  '{"\u{10000}":1,"\uffff":1}',
  '"\\ud800"',
  '{"\\ud800":1}',
  "{} {}",
  '{"a": 1}',
  "[".repeat(70) + "]".repeat(70),
])("refuses %s", (text) => {
  expect(() => parseCanonical(text)).toThrow();
});

test("any keys sort as their bytes do, and read back", () => {
  const keys = fc.uniqueArray(fc.oneof(fc.string({ unit: "binary", maxLength: 3 }), fc.nat(200).map(String)));
  fc.assert(
    fc.property(keys, (names) => {
      const sorted = names.toSorted((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
      const text = canonical(Object.fromEntries(names.map((name) => [name, 0])));
      expect(text).toBe(`{${sorted.map((name) => `${JSON.stringify(name)}:0`).join(",")}}`);
      expect(canonical(parseCanonical(text))).toBe(text);
    }),
    { seed: 1 },
  );
});
