import { Linter } from "eslint";
import { describe, expect, it } from "vitest";
import { cli } from "../../testing/cli.ts";
import { createRepository } from "../../testing/repository.ts";
import { examineModule, rerunFindings } from "../../workers/refiner/refine.ts";

const config = { "eslint.config.mjs": 'export default [{ rules: { "no-debugger": "error" } }];' };
const quick = ["--seconds", "0.4"];

describe("refine", () => {
  it("finds a plugin's own TypeScript rule, and shows a code frame", async () => {
    const { root } = createRepository({
      ...config,
      "src/rules/no old.ts": `import { text } from "../text.js";
        export default { meta: { fixable: "code" }, create: (context: any) => ({
          "CallExpression[callee.name='old']": (node: any) =>
            context.report({ node, message: text, fix: (fixer: any) => fixer.replaceText(node, "next()") }),
        }) };`,
      "src/text.ts": 'export const text: string = "Use next.";',
      "docs/no old.md": "```js\nold();\n```\n",
    });
    const { exitCode, stdout } = await cli(root, ["refine", ...quick]);
    expect(stdout).toContain(
      "fix-comments: local/no old deletes a comment\n  example.js\n  1 | old(/* keep */ )\n    | ^\n  is fixed to\n  1 | next()",
    );
    expect(exitCode).toBe(1);
  });

  it("gives findings that plain ESLint reproduces, from a file with a BOM and CRLF", async () => {
    const examples = {
      invalid: [{ code: "Math.pow(a, 2);", errors: 1 }],
      valid: ["a ** 2;", { code: "Math.pow(a, 3);" }, "not code"],
    };
    const { root } = createRepository({
      ...config,
      "ex.json": `\uFEFF${JSON.stringify(examples, null, 2).replaceAll("\n", "\r\n")}`,
    });
    const rule = "prefer-exponentiation-operator";
    const result = await cli(root, ["refine", "--rule", rule, "--examples", "ex.json", "--json", ...quick]);
    const wrong = result.json().findings.find(({ kind }: { kind: string }) => kind === "false-positive");
    expect(wrong).toMatchObject({
      rule,
      code: "Math.pow(a, 3);",
      filename: "example.js",
      options: [],
      expected: "No report.",
    });
    expect(new Linter().verify(wrong.code, { rules: { [rule]: 2 } })).toHaveLength(1);
    expect(result.stderr).toContain('Skipped the example "not code"');
  });

  it("exits with 0 on a sound rule", async () => {
    const { root } = createRepository({ ...config, "ex.json": '{ "invalid": ["debugger;"] }' });
    const result = await cli(root, [
      "refine",
      "--rule",
      "no-debugger",
      "--examples",
      "ex.json",
      "--json",
      ...quick,
    ]);
    expect([result.exitCode, result.json().findings]).toEqual([0, []]);
  });

  it.each([
    [["--rule", "no/such"], "The ESLint config has no rule named no/such."],
    [["--examples", "ex.json"], "--examples belongs to one rule."],
    [["--rule", "radix", "--examples", "gone.json"], "gone.json does not exist."],
    [["--rule", "radix", "--examples", "ex.json"], '"valid.0.code" is required'],
    [["--seconds", "soon"], '--seconds cannot be "soon".'],
  ])("explains %j", async (args, message) => {
    const { root } = createRepository({ ...config, "ex.json": '{ "valid": [{}] }' });
    const { exitCode, stderr } = await cli(root, ["refine", ...args]);
    expect(stderr).toContain(message);
    expect(exitCode).toBe(2);
  });
});

describe("a rule given as a module", () => {
  it("that loops forever is a finding, not a hang", async () => {
    const repository = createRepository({
      ...config,
      "loop.cjs": `module.exports = { create: () => ({ CallExpression(node) { while (node.arguments.length === 0); } }) };`,
    });
    const examples = { valid: ["first(1); second(2);"] };
    const { findings } = await examineModule(repository, {}, { module: "loop.cjs", examples, seconds: 5 });
    expect(findings).toMatchObject([{ kind: "crash", check: "hang" }]);
  });

  it("that asks for types gets a real program", async () => {
    const repository = createRepository({
      ...config,
      "typed.cjs": `const typeOf = ({ parserServices: services }, node) =>
        services.program.getTypeChecker().typeToString(services.getTypeAtLocation(node));
      module.exports = { create: (context) => ({ ExpressionStatement(node) {
        if (typeOf(context.sourceCode, node.expression).startsWith("Promise")) context.report({ node, message: "Floating." });
      } }) };`,
    });
    const claim = { rule: "local/typed", module: "typed.cjs", kind: "false-positive" } as const;
    const reruns = await rerunFindings(repository, {}, [
      { ...claim, code: "const run = async () => {}; run();" },
      { ...claim, code: "const run = () => {}; run();" },
      { ...claim, code: "not code" },
      { ...claim, code: "a;", module: "gone.cjs" },
    ]);
    expect(reruns.map(({ status }) => status)).toEqual(["reproduces", "passes", "unknown", "silenced"]);
  });
});
