import { expect, test } from "vitest";
import { cli } from "../../../testing/cli.ts";
import { typeScriptConfig } from "../../../testing/fix-cases.ts";
import { createRepository } from "../../../testing/repository.ts";

test("rules that are checked together still get a commit each, with the findings that they cause", async () => {
  const rules = { "no-unused-vars": 2, "no-var": 2, "prefer-const": 2, "dot-notation": 2 };
  const repository = createRepository({
    "eslint.config.mjs": typeScriptConfig(rules),
    "apart.js": 'var a = Math["PI"];\na++;\nconst unused = 1;\nexport default a;\n',
    "chained.js": 'var a = Math["PI"];\nexport default a;\n',
  });
  const { stderr } = await cli(repository.root, ["fix"]);
  expect(stderr).toContain("Several rules: checking 5 edits in 2 files");
  const textsAt = (back: number): string[] =>
    ["apart.js", "chained.js"].map((file) => repository.git("show", `eslint-factory/fix~${back}:${file}`));
  const end = "\nexport default a;";
  expect([2, 1, 0].map(textsAt)).toEqual([
    [`var a = Math["PI"];\na++;${end}`, `var a = Math["PI"];${end}`],
    [`let a = Math["PI"];\na++;${end}`, `const a = Math["PI"];${end}`],
    [`let a = Math.PI;\na++;${end}`, `const a = Math.PI;${end}`],
  ]);
});
