import { expect, test } from "vitest";
import { ignoredByEslint } from "./ignored.ts";
import { Modules } from "./modules.ts";
import { Tree } from "./tree.ts";

const uncached = { remember: (_, compute) => compute() } as never;

test("an export's users are found through path aliases", () => {
  const importing = (source) => `import { toList } from "${source}";`;
  const files = {
    "tsconfig.base.json":
      '\uFEFF{ // Shared.\r\n"extends": "not-installed", "compilerOptions": { "paths": { "@acme/*": ["./core/src/*"], } } }',
    "core/src/list.ts": "export const toList = 1;",
    "core/jsconfig.json": '{ "compilerOptions": { "baseUrl": "src" } }',
    "core/src/by-base-url.js": importing("list"),
    "web/tsconfig.json": '{ "compilerOptions": { "paths": { "@/*": ["./lib/*"] } } }',
    "web/lib/list.ts": "export const toList = 2;",
    "web/by-paths.ts": importing("@acme/list.js"),
    "web/other-module.ts": importing("@/list"),
    "web/a-package.ts": importing("list"),
    "broken/tsconfig.json": '{ "compilerOptions": { "paths": { "*/*": 1 } } }',
    "broken/by-bundler.ts": importing("~/list"),
  };
  const modules = new Modules(new Tree(new Map(Object.entries(files)), uncached));
  expect(modules.usage("core/src/list.ts", "toList").users).toEqual([
    "core/src/by-base-url.js",
    "web/by-paths.ts",
    "broken/by-bundler.ts",
  ]);
});

test("`.eslintignore` is read like `.gitignore`", () => {
  const isIgnored = ignoredByEslint(
    new Map([[".eslintignore", "# old\r\nold/\r\n!old/a.js\r\n/top.js\r\n*.gen.js\r\n!b.gen.js\r\n"]]),
  );
  const files = ["src/old/a.js", "old/a.js", "top.js", "src/top.js", "src/a.gen.js", "src/b.gen.js"];
  expect(files.filter(isIgnored)).toEqual(["src/old/a.js", "old/a.js", "top.js", "src/a.gen.js"]);
});
