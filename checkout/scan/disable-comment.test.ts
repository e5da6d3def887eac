import { expect, test } from "vitest";
import { disableCommentFinder, PREDATES_RULE } from "./disable-comment.ts";

test.each([
  ["a();", "", false],
  ["a();", " -- it runs before the logger exists", true],
  ["// It runs before the logger exists.", "", true],
  ["// Load the settings.", ` -- ${PREDATES_RULE}`, false],
])("under %j, whether a comment that ends in %j is a decision is %s", (above, reason, expected) => {
  const find = disableCommentFinder(
    `${above}\n// eslint-disable-next-line no-console${reason}\nconsole.log();\n`,
  );
  expect(find("no-console", 3)?.isDecision).toBe(expected);
});
