import { expect, test } from "vitest";
import { rootsForPaths } from "./chosen-paths.ts";
import { lintRoots } from "./roots.ts";

const roots = [
  { directory: "apps/web", patterns: ["src"], flags: ["--ext", ".vue"] },
  { directory: "apps/web", patterns: ["test"] },
  { directory: "apps/api" },
];

test.each([
  ["apps/web/test/a.js apps/api/lib", ["apps/web: test/a.js", "apps/api: lib"]],
  ["apps/web/other.js", ["apps/web: --ext .vue other.js"]],
  ["apps/web", ["apps/web: --ext .vue .", "apps/web: test"]],
  ["apps", ["apps/web: --ext .vue src", "apps/web: test", "apps/api: ."]],
  ["apps/api tools", ["apps/api: .", ".: tools"]],
])("each path goes to the roots that lint it: %s", async (paths, expected) => {
  const chosen = rootsForPaths(await lintRoots({ root: "." }, { roots }), paths.split(" "));
  expect(
    chosen.map(({ directory, flags, patterns }) => [`${directory}:`, ...flags, ...patterns].join(" ")),
  ).toEqual(expected);
});
