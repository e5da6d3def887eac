import { expect, test } from "vitest";
import { mine, refine } from "./api.ts";

test.each([
  [() => mine({ limit: 0 }), 'limit cannot be "0". Give a whole number from 1 up.'],
  [() => refine({ seconds: -1 }), 'seconds cannot be "-1". Give a positive number.'],
  [() => refine({ seed: 1.5 }), 'seed cannot be "1.5". Give a whole number from 1 up.'],
  [() => refine({ examples: "cases.json" }), "examples belongs to one rule. Name it with rule."],
])("a bad option is named as the caller wrote it: %#", async (call, expected) => {
  expect(await call().catch(({ message, remedy }) => `${message} ${remedy}`)).toBe(expected);
});
