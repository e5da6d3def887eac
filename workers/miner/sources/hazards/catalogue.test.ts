import { Linter } from "eslint8";
import { expect, test } from "vitest";
import { parseFile } from "../../syntax/parse.ts";
import { select } from "../../syntax/selector.ts";
import { hazardCatalogue, hazardsFixedBy } from "./catalogue.ts";

const linter = new Linter();
const parserOptions = { ecmaVersion: 2022, sourceType: "module", ecmaFeatures: { jsx: true } };

test.each(hazardCatalogue)("$name tells its two forms apart, here and in ESLint 8", (hazard) => {
  const { before, after, unsafe, safe, mentions, message } = hazard;
  const count = (code, selector) => select(parseFile("a.mjs", code)!, selector).length;
  expect([count(before, unsafe), count(before, safe), count(after, unsafe), count(after, safe)]).toEqual([
    1, 0, 0, 1,
  ]);
  expect([mentions.test(before), mentions.test(after)]).toEqual([true, true]);
  expect(unsafe).not.toMatch(/\/[imsu]+\]/);
  const rules = { "no-restricted-syntax": ["warn", { selector: unsafe, message }] };
  const messages = (code) => linter.verify(code, { parserOptions, rules }).map((one) => one.message);
  expect([messages(before), messages(after)]).toEqual([[message], []]);
});

test("a diff is a fix only if it takes the unsafe form away", () => {
  const unsafe = "list.forEach(async (item) => {";
  expect(hazardsFixedBy(unsafe, "for (const item of list) {")).toEqual(["no-async-for-each"]);
  expect(hazardsFixedBy(unsafe, `for (const list of lists) ${unsafe}`)).toEqual([]);
});
