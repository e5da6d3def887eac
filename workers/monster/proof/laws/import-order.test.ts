import { expect, test } from "vitest";
import { fixCases, type FixCase } from "../../../../testing/fix-cases.ts";

const config = `const sorted = {
  meta: { fixable: "code" },
  create: (context) => ({
    "ImportDeclaration + ImportDeclaration"(node) {
      const before = node.parent.body[node.parent.body.indexOf(node) - 1];
      const text = [node, before].map((each) => context.sourceCode.getText(each)).join("\\n");
      const fix = (fixer) => fixer.replaceTextRange([before.range[0], node.range[1]], text);
      if (before.source.value > node.source.value) context.report({ node, message: "Sort.", fix });
    },
  }),
};
export default [{ files: ["case-*.js"], plugins: { own: { rules: { sorted } } }, rules: { "own/sorted": 2 } }];
`;

const swap = (first: string, second: string, isSafe: boolean): FixCase => {
  const text = (...names: string[]): string =>
    `${names.map((name) => `import * as ${name} from "./${name}.js";\n`).join("")}export default [${first}, ${second}];\n`;
  return [`case-${first}-${second}.js`, text(first, second), isSafe ? text(second, first) : undefined];
};

test("imports change places where the modules that do something run in the same order", async () => {
  const { actual, expected } = await fixCases(
    [
      swap("loud", "button", true),
      swap("via", "loud", true),
      swap("other", "loud", false),
      swap("via", "other", false),
      swap("setup", "config", false),
      swap("reader", "changer", false),
    ],
    {
      "eslint.config.mjs": config,
      "loud.js": "console.log(1);\n",
      "state.js": "export const state = {};\n",
      "setup.js": 'process.env.URL = "a";\n',
      "config.js": "export const url = process.env.URL;\n",
      "other.js": "console.log(2);\n",
      "via.js": 'import "./loud.js";\nexport const a = 1;\n',
      "button.js":
        'import { memo } from "react";\nexport const A = memo(() => null);\nA.displayName = "A";\n',
      "reader.js": 'import { state } from "./state.js";\nexport const seen = state.value;\n',
      "changer.js": 'import { state } from "./state.js";\nstate.value = 1;\n',
    },
  );
  expect(actual).toEqual(expected);
});
