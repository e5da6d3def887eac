import fc from "fast-check";
import { expect, test } from "vitest";
import { identifier } from "./fingerprint.ts";

test("a message on a long line has the identity that the 300 characters from it on would give as a line", () => {
  const long = fc.string({ unit: fc.constantFrom(..."ab=( ;,'\t"), minLength: 301, maxLength: 900 });
  const identityAt = (text: string, column: number) =>
    identifier(text, undefined)({ ruleId: "r", message: "m", severity: 1, line: 1, column });
  const property = fc.property(long, fc.integer({ min: 1, max: 910 }), (line, column) => {
    expect(identityAt(line, column)).toBe(identityAt(line.slice(column - 1, column + 299), 1));
  });
  fc.assert(property, { seed: 5 });
});
