import { expect, test } from "vitest";
import { inlineConfigOf, ruleSetOf } from "./rule-set.ts";

const config = { rules: { eqeqeq: ["error", "always"], semi: "warn", curly: "off" } };

test.each([
  ["", { eqeqeq: [2, "always"], semi: [1] }],
  ["/* eslint semi: off, eqeqeq: 1 -- why */", { eqeqeq: [1, "always"] }],
  ['/* eslint eqeqeq: ["error", "smart"], semi: 0 */', { eqeqeq: [2, '"smart"'] }],
  [
    '/* eslint "max-depth": [2, { max: 2 }] */ /* eslint eqeqeq: [0] */',
    { semi: [1], "max-depth": [2, "{max:2}"] },
  ],
  ["/* eslint-disable semi */", { eqeqeq: [2, "always"], semi: [1] }],
])("the rules of a file that says %s", (text, rules) => {
  expect(ruleSetOf(config, inlineConfigOf(text))).toEqual({ ...rules, "eslint-config": [2] });
});
