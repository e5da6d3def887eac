import { expect, test } from "vitest";
import { openRepository } from "../../checkout/repository.ts";
import { createRepository } from "../../testing/repository.ts";
import { gateRule } from "./gate.ts";

const reportOld = 'if (node.callee.name === "old") context.report({ node, message: "Use fresh." });';
const config =
  'import rule from "./rule.mjs";\nexport default [{ files: ["src/**"], plugins: { local: { rules: { rule } } }, rules: { "local/rule": "warn" } }];';
const suite = (valid) =>
  `import { RuleTester } from "eslint";\nimport rule from "./rule.mjs";\nnew RuleTester().run("rule", rule, { valid: ["${valid}"], invalid: [] });`;

async function gate(listener, files = {}) {
  const repository = createRepository({
    "eslint.config.mjs": config,
    "rule.mjs": `export default { meta: { fixable: "code" }, create: (context) => ({ CallExpression(node) { ${listener} } }) };`,
    "rule.test.mjs": suite("a"),
    "src/a.js": "old(1);\nother();\n",
    ...files,
  });
  const result = await gateRule(await openRepository(repository.root), undefined, {
    ruleId: "local/rule",
    written: { ruleFile: "rule.mjs", testFile: "rule.test.mjs" },
    files: ["src/**"],
    examples: [{ before: "old(1);", after: "fresh(1);" }],
    exampleFile: "src/a.js",
  });
  expect(repository.git("status", "--porcelain")).toBe("");
  return result;
}

const fixing = (fix) => reportOld.replace("node, message", `node, fix: (fixer) => ${fix}, message`);

test.each([
  ["tests", reportOld, { "rule.test.mjs": suite("old()") }],
  ["tests", reportOld, { "rule.test.mjs": "" }],
  ["loads", reportOld, { "eslint.config.mjs": "export default [{}];" }],
  ["trial", `node.arguments[0].type; ${reportOld}`, {}],
  ["examples", 'context.report({ node, message: "No." });', {}],
  ["fixes", fixing('fixer.insertTextAfter(node, "(")'), {}],
  ["fixes", fixing('fixer.insertTextAfter(node, " ")'), {}],
  ["refiner", `if (node.callee.name === "old") node.arguments[0].type; ${reportOld}`, {}],
])(
  "a rule is refused at the check %s",
  async (check, listener, files) => {
    expect(await gate(listener, files)).toMatchObject({ passed: false, check });
  },
  60_000,
);
