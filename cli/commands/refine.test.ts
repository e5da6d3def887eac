import { existsSync } from "node:fs";
import path from "node:path";
import { Linter } from "eslint";
import { describe, expect, it } from "vitest";
import { cli } from "../../testing/cli.ts";
import { createRepository } from "../../testing/repository.ts";
import { agent } from "../../workers/refiner/agent.ts";
import { examineModule, rerunFindings } from "../../workers/refiner/refine.ts";

const config = { "eslint.config.mjs": 'export default [{ rules: { "no-debugger": "error" } }];' };
const quick = ["--variants", "100"];

describe("refine", () => {
  it("needs neither an ESLint config nor `meta` in a plugin, and tells a helper's bug once", async () => {
    const ruleNamed = (name) => ({
      [`lib/rules/${name}.cjs`]: `const isOld = require("../is-old.cjs");
        module.exports = { create: (context) => ({
          "CallExpression > MemberExpression": (node) => isOld(node) && context.report({ node, message: "${name}" }) }) };`,
      [`test/${name}.cjs`]: `const { RuleTester } = require("eslint");
        new RuleTester().run("${name}", require("../lib/rules/${name}.cjs"), { valid: [], invalid: [{ code: "a.old()", errors: 1 }] });`,
    });
    const helper = "module.exports = (node) => ({ old: true })[node.property.name];";
    const { root } = createRepository({ "lib/is-old.cjs": helper, ...ruleNamed("one"), ...ruleNamed("two") });
    const { findings } = (await cli(root, ["refine", "--json", ...quick])).json();
    expect(findings.filter(({ severity }) => severity === "serious")).toMatchObject([
      { rule: "local/one", code: "a.toString()", alsoIn: ["local/two"] },
    ]);
  });

  it("counts a miss of a rule that is off only on a line that is like its examples", async () => {
    const { root } = createRepository({
      ...config,
      "rules/old.cjs": `module.exports = { meta: {}, create: (context) => ({ "CallExpression > MemberExpression": (node) =>
        /^(legacy|stray)$/.test(node.property.name) && context.report({ node, message: "Old." }) }) };`,
      "test/old.cjs": `const { RuleTester } = require("eslint");
        new RuleTester().run("old", require("../rules/old.cjs"), { valid: [], invalid: [{ code: "a.legacy()", errors: 1 }] });`,
      "src/a.js": 'a["stray"]();\na["legacy"]();\n',
    });
    const { findings } = (await cli(root, ["refine", "--json", ...quick])).json();
    expect(findings.flatMap(({ occurrences }) => occurrences)).toEqual([{ file: "src/a.js", line: 2 }]);
  });

  it("tells once of a crash that is thrown far below a shared helper", async () => {
    const ruleNamed = (name) => ({
      [`rules/${name}.cjs`]: `module.exports = { meta: {}, create: (context) => ({ CallExpression: (node) =>
        require("../check.cjs")(node.arguments.length) && context.report({ node, message: "${name}" }) }) };`,
      [`docs/${name}.md`]: "```js\nshow(a);\n```",
    });
    const { root } = createRepository({
      ...ruleNamed("one"),
      ...ruleNamed("two"),
      "check.cjs":
        'const deep = require("./lib/node_modules/deep.cjs"); module.exports = (count) => count || deep(15);',
      "lib/node_modules/deep.cjs":
        "const deep = (left) => (left ? deep(left - 1) : left.no.such); module.exports = deep;",
    });
    const { findings } = (await cli(root, ["refine", "--json", ...quick])).json();
    expect(findings.filter(({ kind }) => kind === "crash")).toMatchObject([{ alsoIn: ["local/two"] }]);
  });

  it("tells once of a fault that two fixers share, and lists both in the baseline (slow)", async () => {
    const ruleNamed = (name) => ({
      [`rules/${name}.cjs`]: `module.exports = { meta: { fixable: "code" }, create: (context) => ({
        "Literal[raw=/^\\"/]": (node) => context.report({ node, message: "${name}", fix: (fixer) => fixer.replaceText(node, "'" + node.value + "'") }) }) };`,
      [`docs/${name}.md`]: '```js\nshow("a b");\n```',
    });
    const { root, write } = createRepository({ ...ruleNamed("one"), ...ruleNamed("two") });
    const { findings } = (await cli(root, ["refine", "--json", "--update-baseline", ...quick])).json();
    expect(findings.filter(({ known }) => known)).toMatchObject([
      { rule: "local/one", severity: "serious", alsoIn: ["local/two"] },
      { rule: "local/two", severity: "minor", isRepeat: true },
    ]);
    write({ "rules/two.cjs": null, ...ruleNamed("three") });
    expect((await cli(root, ["refine", ...quick])).exitCode).toBe(1);
  });

  it("does not take another plugin's rule of the same name for its own", async () => {
    const saying = (text) =>
      `{ meta: { messages: { text: "${text}" } }, create: (context) => ({ Program: (node) => context.report({ node, messageId: "text" }) }) }`;
    const { root } = createRepository({
      "rules/sorted.cjs": `module.exports = ${saying("Put the imports in order.").replaceAll("context", "it")};`,
      "eslint.config.mjs": `export default [{ plugins: { other: { rules: { sorted: ${saying("Unsorted {{kind}} imports")} } },
        copied: { rules: { sorted: ${saying("Put the imports in order.")}, a: ${saying("First thing")}, b: ${saying("Second thing")} } } } }];`,
      ".gitignore": "eslint.config.mjs\nnode_modules",
    });
    const { rules } = (await cli(root, ["refine", "--json", "--variants", "1"])).json();
    expect(rules).toMatchObject([{ rule: "local/sorted" }]);
  });

  it("reads the cases that tests hand over, but none that must throw or be cleaned up after", async () => {
    const { root } = createRepository({
      "rules/one.cjs":
        "module.exports = { meta: {}, create: (context) => ({ Literal: (node) => context.report({ node }) }) };",
      "tests/one.test.mjs": `import { createRuleTester } from "eslint-vitest-rule-tester";
        import { RuleTester } from "eslint";
        import rule from "../rules/one.cjs";
        describe("one", () => {
          it.each(["a", "b"])("takes %s", async (code) => { const { result } = await valid({ code }); result.no.such(); });
          it("refuses", () => expect(valid({ code: "c" })).rejects.toThrow());
          it("lacks its hook", () => { new RuleTester().run("one", rule, { valid: ["d"], invalid: [] }); unset(); });
          const { valid } = createRuleTester({ name: "one", rule });
        });`,
      "tests/stubbing.test.cjs": `it("stubs", () => tester.run("one", require("../rules/one.cjs"), { valid: [String(1)] }));
        afterEach(() => {});
        const tester = new (require("eslint").RuleTester)();`,
    });
    const { rules } = (await cli(root, ["refine", "--json", "--variants", "1"])).json();
    expect(rules).toMatchObject([{ cases: 3, skipped: [] }]);
  });

  it.each([
    ["a runner that nothing awaits", "Promise.resolve()", "all"],
    ["files named after it, when their runner does not load", 'require("missing")', "one"],
  ])("reads the cases of a rule that a helper makes from %s", async (_, start, name) => {
    const { root } = createRepository({
      "make.cjs":
        "module.exports = (type) => ({ meta: {}, create: (context) => ({ [type]: (node) => context.report({ node, message: type }) }) });",
      "one.cjs": 'module.exports = require("./make.cjs")("Literal");',
      [`test/cases/${name}.cjs`]: 'module.exports = { valid: ["a"], invalid: ["1"] };',
      "test/run.cjs": `const ready = ${start};
        (async () => {
          for (let step = 0; step < 50; step++) await ready;
          const tester = new (require("eslint").RuleTester)();
          tester.run("one", require("../one.cjs"), require("./cases/${name}.cjs"));
        })();`,
    });
    const { rules } = (await cli(root, ["refine", "--rule", "one.cjs", "--json", "--variants", "1"])).json();
    expect(rules).toMatchObject([{ cases: 2 }]);
  });

  it("loads a test that names its rule from the source folder", async () => {
    const { root } = createRepository({
      "package.json": "{}",
      "src/rules/one.js":
        "module.exports = { meta: {}, create: (context) => ({ ThisExpression: (node) => context.report({ node }) }) };",
      "test/one.js": `require("@/rules/one");
        new (require("eslint").RuleTester)().run("one", require("rules/one"), { valid: [1, 2].map(String) });`,
    });
    const { rules } = (await cli(root, ["refine", "--json", "--variants", "1"])).json();
    expect(rules).toMatchObject([{ cases: 2, skipped: [] }]);
  });

  it("runs a rule as its plugin's index wraps it, and takes a crash on every case for no finding (slow)", async () => {
    const { root, write } = createRepository({
      "package.json": '{ "name": "eslint-plugin-some" }',
      "rules/one.cjs": `module.exports = { meta: {}, create: (context) =>
        context.on("CallExpression", (node) => node.arguments[0].type && context.report({ node, message: "No." })) };`,
      "index.cjs": `const { create } = require("./rules/one.cjs");
        exports.rules = { one: { create: (context) => create({ report: context.report, on: (type, visit) => ({ [type]: visit }) }) } };`,
      "docs/one.md": "```js\nshow(a);\n```\n\n```js\nshow(1, 2);\n```",
    });
    const refine = async () => (await cli(root, ["refine", "--json", ...quick])).json();
    expect((await refine()).findings[0].observed).toContain("reading 'type'");
    write({ "index.cjs": null });
    expect(await refine()).toMatchObject({
      findings: [],
      failures: [{ message: expect.stringContaining("context.on is not a function") }],
    });
    write({
      "eslint.config.cjs":
        'module.exports = [{ plugins: { some: { rules: { one: require("./rules/one.cjs") } } } }];',
    });
    expect((await refine()).findings).toMatchObject([{ rule: "some/one", kind: "crash" }]);
  });

  it("passes no finding while the config whose settings it needs does not load", async () => {
    const repository = createRepository({
      "eslint.config.mjs": 'import "./dist/index.js";',
      "rules/one.cjs": "module.exports = { create: ({ settings }) => (settings.on?.no.such, {}) };",
    });
    const claim = { rule: "some/one", ruleFile: "rules/one.cjs", kind: "crash", code: "a;" } as const;
    const reruns = await rerunFindings(repository, {}, [claim, { ...claim, parser: "espree" }]);
    expect(reruns).toMatchObject([{ status: "unknown" }, { status: "passes", lacksConfig: true }]);
  });

  describe("on a plugin", () => {
    const noEval = (guard = "") =>
      `import { text } from "../text.js";
      export default { meta: { fixable: "code" }, create: (context: any) => ({
        "CallExpression[callee.name='old']"(node: any) {
          ${guard}
          context.report({ node, message: text, fix: (fixer: any) => fixer.replaceText(node.callee, "next") });
        },
        SwitchStatement(node: any) { if (context.options[0] === "strict") node.cases[0].test.type; },
      }) };`.replace("meta: {", 'meta: { schema: [{ type: "string" }],');
    const repository = createRepository({
      ...config,
      "src/rules/no-eval.ts": noEval(),
      "src/text.ts": 'export const text: string = "Use next.";',
      "tests/no-eval.test.ts": `import { RuleTester } from "@typescript-eslint/rule-tester";
        import { beforeAll, describe, it } from "vitest";
        import { writeFileSync } from "node:fs";
        import rule from "../src/rules/no-eval.js";
        beforeAll(() => { throw new Error("A hook ran."); });
        it("is no rule test", () => { throw new Error("A test ran."); });
        try { writeFileSync("written.txt", ""); } catch {}
        describe.each(["a", "b.c"])("%s", (value) => new RuleTester().run("no-eval", rule, {
          valid: [\`next(\${value} as T);\`], invalid: [{ code: \`old(\${value});\`, options: ["strict"], errors: 1 }],
        }));`,
      "src/rules/no switch.cjs": `module.exports = { meta: {}, create: (context) => ({
        SwitchStatement: (node) => context.report({ node, message: "No." }) }) };`,
      "tests/no switch.cjs": `const { RuleTester } = require("eslint");
        new RuleTester().run(require("node:path").parse(module.filename).name, require("../src/rules/no switch.cjs"), {
          valid: [], invalid: ["default"].map((label) => ({ code: \`switch (a) { \${label}: }\`, errors: 1 })) });`,
    });
    const refine = (...args: string[]) => cli(repository.root, ["refine", ...quick, ...args]);

    it("loads the real cases, runs nothing else, and crashes one rule with another's", async () => {
      const { json } = await refine("--json", "--update-baseline");
      expect(json().rules).toMatchObject([
        { rule: "local/no switch", cases: 1, otherCases: 4, findings: 0 },
        { rule: "local/no-eval", cases: 4, otherCases: 1, skipped: [] },
      ]);
      expect(json().findings[0]).toMatchObject({
        kind: "crash",
        severity: "serious",
        known: true,
        code: "switch (a) { default: }",
        options: ["strict"],
      });
      expect(existsSync(path.join(repository.root, "written.txt"))).toBe(false);
    });

    it("prefers its own rule to a core one, and passes on what is minor or in the baseline", async () => {
      const { exitCode, stdout } = await refine("--rule", "no-eval", "--minor");
      expect(stdout).toMatch(/local\/no-eval: tried 4 examples[^]*0 serious findings[^]*1 more is listed/);
      expect(exitCode).toBe(0);
    });

    it("tells an agent which branches its cases leave out", async () => {
      const [examine] = agent.tools(
        repository as never,
        { settings: { refiner: { "variants-per-rule": 1 } } } as never,
        undefined as never,
      );
      expect(
        await examine!.call({ rule: "local/no-eval", valid: [{ code: "switch (a) {}" }] }),
      ).toMatchObject({
        findings: [],
        uncovered: expect.arrayContaining([
          { file: "src/rules/no-eval.ts", line: 7, code: 'context.options[0] === "strict"', when: "true" },
        ]),
      });
    });

    it("shows what a change does that no test covers", async () => {
      repository.commit("Spare literals", {
        "src/rules/no-eval.ts": noEval('if (node.parent.type === "LogicalExpression") return;'),
      });
      const { exitCode, stdout } = await refine("--against", "HEAD^");
      expect(stdout).toMatch(
        /^false-negative: local\/no-eval no longer reports this\n.*\n {2}1 \| .*(&&|\|\|).*\n +\| +\^/,
      );
      expect(stdout).toContain("in 1 rule.");
      expect(exitCode).toBe(1);
    });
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

  it.each([
    [["--rule", "no/such"], "The ESLint config has no rule named no/such."],
    [["--examples", "ex.json"], "--examples belongs to one rule."],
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
  it("that loops forever is a finding, not a hang (slow)", async () => {
    const repository = createRepository({
      ...config,
      "loop.cjs": `module.exports = { create: () => ({ CallExpression(node) { while (node.arguments.length === 0); } }) };`,
    });
    const examples = { valid: ["first(1); second(2);"] };
    const { findings } = await examineModule(repository, {}, { module: "loop.cjs", examples });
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
