import type { Rule } from "eslint";
import { builtinRules } from "eslint/use-at-your-own-risk";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { trialsOf } from "../../../testing/rule-trials.ts";
import { observe } from "../oracles/sandbox.ts";
import { Trial } from "../runner/trial.ts";
import { applyEdits, difference } from "../syntax/nodes.ts";
import { variations } from "../variations/all.ts";
import { BaseExample } from "../variations/base-example.ts";
import { hangOn, runOracles } from "./candidates.ts";
import { confirm } from "./confirm.ts";
import { Coverage } from "./coverage.ts";
import { IntendedDifferences } from "./intended.ts";
import { Search } from "./search.ts";
import { severityOf } from "./severity.ts";
import { changesOf } from "./variant-queue.ts";

async function findings(
  rule: Rule.RuleModule,
  invalid: string,
  valid: string[] = [],
  id?: string,
  filename?: string,
) {
  const lint = await trialsOf(rule, id);
  const seeds = [invalid, ...valid].map((code) => lint(code, filename));
  const knowledge = {
    intended: new IntendedDifferences(seeds),
    coverage: new Coverage(),
    usual: new Set<string>(),
  };
  const search = new Search(seeds[0]!.linter, knowledge, 1);
  seeds.forEach((seed) => search.addSeed(seed));
  while (search.variants < 250 && search.step());
  return confirm(seeds[0]!.linter, search.candidates, {
    ...knowledge,
    occurrencesOf: () => [],
    hasTime: () => true,
  });
}

const reporting = (selector: string): Rule.RuleModule => ({
  create: (context) => ({ [selector]: (node: Rule.Node) => context.report({ node, message: "No." }) }),
});
const noJsonParse = reporting("CallExpression[callee.object.name='JSON'][callee.property.name='parse']");

describe("the search", () => {
  it("finds verdicts that flip or fail to, shrunk and the same on every run", async () => {
    const run = () => findings(noJsonParse, "start();\nJSON.parse(text);\nfinish();");
    const found = await run();
    expect(found.map(({ kind, code }) => [kind, code])).toEqual([
      ["false-positive", "function run(JSON) {\nJSON.parse(text);\n }"],
      ["false-positive", "JSON[parse](text);"],
      ["false-negative", 'JSON["parse"](text);'],
      ["false-negative", "globalThis.JSON.parse(text);"],
    ]);
    expect(found.map(({ severity }) => severity)).not.toContain("serious");
    expect(await run()).toEqual(found);
  });

  it("finds a fix that changes what a pattern matches, unless it does so in the example too", async () => {
    const replacing = (part: string, text: string): Rule.RuleModule => ({
      meta: { fixable: "code" },
      create: (context) => ({
        "Literal[regex]"(node: Rule.Node) {
          const old = context.sourceCode.getText(node);
          const fix: Rule.ReportFixer = (fixer) => fixer.replaceText(node, old.replace(part, text));
          if (old.includes(part)) context.report({ node, message: "Old.", fix });
        },
      }),
    });
    const changes = async (rule: Rule.RuleModule) =>
      (await findings(rule, "/[a-a]/;")).filter(({ check }) => check === "changed-pattern");
    expect(await changes(replacing("a-a", "a"))).toContainEqual(
      expect.objectContaining({ code: "/[a-a-z]/;", output: "/[a-z]/;" }),
    );
    expect(await changes(replacing("a-a", "b"))).toEqual([]);
  });

  it("shrinks a long text to a few words", async () => {
    const rule: Rule.RuleModule = {
      create: () => ({ TemplateElement: (node) => node.value.raw.includes("fifth") && node.no.such }),
    };
    const words = "first second third fourth fifth sixth seventh eighth ninth tenth".replaceAll(" ", "\n  ");
    const trial = (await trialsOf(rule))(`show(\`${words}\`);`);
    const circumstances = { usual: new Set<string>(), occurrencesOf: () => [], hasTime: () => true };
    const [{ code }] = confirm(trial.linter, runOracles(trial), circumstances);
    expect(code.match(/\w+/g)).toEqual(["third", "fourth", "fifth"]);
  });

  it("leaves alone a form that the rule's tests call valid", async () => {
    const found = await findings(noJsonParse, "JSON.parse(text);", ['JSON["parse"](text);']);
    expect(found.map(({ variation }) => variation)).not.toContain("computed-member");
  });

  it("asserts no equivalence that the rule exists to distinguish", async () => {
    const quotes = await findings(builtinRules.get("quotes")!, "show('a');", ['show("a");'], "quotes");
    expect(quotes.filter(({ kind }) => kind.startsWith("false-"))).toEqual([]);
    expect(await findings(reporting("TemplateLiteral"), "show(`a`);", ['show("a");'])).toEqual([]);
  });

  it("varies JSX, and gives a crash a test case that fails", async () => {
    const rule: Rule.RuleModule = {
      meta: { docs: { description: "Words such as quote, comment or undefined switch nothing off." } },
      create: (context) => ({
        JSXAttribute: (node) => node.value.value === "_blank" && context.report({ node, message: "No." }),
      }),
    };
    const [crash] = await findings(rule, '<a target="_blank" />;', [], undefined, "a.jsx");
    expect(crash).toMatchObject({
      check: "throws",
      severity: "serious",
      testCase: expect.stringContaining("// valid"),
    });
  });

  it.each([
    ["a();", undefined],
    ["<a />;", '{"parserOptions":{"ecmaFeatures":{"jsx":true}}}'],
    ["with (a) b;", '{"sourceType":"script"}'],
  ])("gives the test case of %j only the setup that it needs", async (code, needed) => {
    const { linter } = (await trialsOf({ create: () => ({ Program: (node) => node.no.such }) }))("");
    const parserOptions = { ecmaFeatures: { jsx: true, globalReturn: false } };
    const languageOptions = { ecmaVersion: "latest", sourceType: "script", globals: {}, parserOptions };
    const example = { code, filename: "a.js", parser: "espree", settings: { unread: 1 }, languageOptions };
    const circumstances = { usual: new Set<string>(), occurrencesOf: () => [], hasTime: () => false };
    const [{ testCase }] = confirm(linter, runOracles(new Trial(linter, example)), circumstances);
    expect(/languageOptions: (.*),/.exec(testCase)?.[1]).toBe(needed);
    expect(testCase).not.toContain("settings");
  });

  it("varies the text of a comment that the rule reads", async () => {
    const rule: Rule.RuleModule = {
      meta: { fixable: "code" },
      create: (context) => ({
        Program() {
          for (const { value, loc, range } of context.sourceCode.getAllComments()) {
            if (!value.includes("@arg ")) continue;
            const [, type, name] = /\{(.+)\} (\w+)/.exec(value)!;
            const fix = () => ({ range, text: `/** @param {${type}} ${name} */` });
            context.report({ loc, message: "No.", fix });
          }
        },
      }),
    };
    const found = await findings(rule, "/** @arg {string} name */\nshow();");
    expect(found).toMatchObject([
      { check: "throws", severity: "serious", code: expect.stringContaining("@arg") },
      { check: "lossy-fix", severity: "minor", code: expect.stringContaining("extra") },
    ]);
  });

  it.each([{}, { range: undefined }])("writes no JavaScript into a template with %o", async (fields) => {
    const trial = (await trialsOf(reporting("Identifier")))("a;");
    Object.assign(trial.example, { parser: "some-template-parser" });
    Object.assign(trial.source!.ast.body[0]!, { type: "Template", ...fields });
    const base = new BaseExample(trial, trial.source!);
    const writing = variations.filter((each) =>
      [...changesOf(each, base)].some(({ edits }) => edits.length > 0),
    );
    expect(writing.map(({ name }) => name)).toEqual(["less-text", "spliced-text", "other-text"]);
  });

  it("takes no library's refusal of a made-up option for a crash", async () => {
    const rule: Rule.RuleModule = {
      meta: { schema: [{ type: "string" }] },
      create: ({ options: [locale] }) => ({ Literal: () => void "a".localeCompare("b", locale) }),
    };
    expect(await findings(rule, "a(1);")).toEqual([]);
  });

  it("draws options from the schema", async () => {
    const rule: Rule.RuleModule = {
      meta: {
        schema: [{ type: "object", properties: { skip: { type: "array", items: { enum: ["If", "For"] } } } }],
      },
      create({ options: [{ skip = [] } = {}] }) {
        const [first] = ["If", "For"].filter((kind) => !skip.includes(kind));
        return { [first!.concat("Statement")]() {} };
      },
    };
    expect(await findings(rule, "a;")).toMatchObject([{ kind: "crash", options: [{ skip: ["If", "For"] }] }]);
  });

  it("tells a name that a table inherits from one that it lists", async () => {
    const inherited = async (table: object) => {
      const rule: Rule.RuleModule = {
        create: (context) => ({
          "CallExpression > MemberExpression": (node) =>
            table[node.property.name] && context.report({ node, message: "No." }),
        }),
      };
      return (await findings(rule, "list.old();")).some(({ variation }) => variation === "inherited-name");
    };
    expect(await inherited({ old: true })).toBe(true);
    expect(await inherited({ __proto__: null, old: true, toString: true })).toBe(false);
  });

  it("finds the one name that a table lacks", async () => {
    const rule = reporting(
      "NewExpression[callee.name=/^(|Eval|Range|Reference|Syntax|Type|Aggregate)Error$/]",
    );
    expect((await findings(rule, "new TypeError();")).map(({ code }) => code)).toContain("new URIError();");
  });
});

describe("severity", () => {
  const fixing = (selector: string, fix: (text: string) => string): Rule.RuleModule => ({
    meta: { fixable: "code" },
    create: (context) => ({
      [selector]: (node: Rule.Node) =>
        context.report({
          node,
          message: "No.",
          fix: (fixer) => fixer.replaceText(node, fix(context.sourceCode.getText(node))),
        }),
    }),
  });
  const requoting = fixing('Literal[raw=/^"/]', (text) => `'${text.slice(1, -1)}'`);

  it.each<[string, Rule.RuleModule, string, string]>([
    ["a quote in prose", requoting, 'show("a b");', "serious"],
    ["a quote in a name", requoting, 'show("a");', "minor"],
  ])("ranks a fix that breaks on %s", async (_, rule, code, severity) => {
    const found = await findings(rule, code);
    expect(found.find(({ variation }) => variation === "edge-string")).toMatchObject({ severity });
  });

  it.each([
    ["check(a);", "hang", "serious"],
    ["check(a);", "regrouping-fix", "minor"],
    ["show(check(a));", "regrouping-fix", "serious"],
    ["expect(a);", "hang", "minor"],
  ])("ranks a use of the value of %j that fails %s as %s", async (code, check, severity) => {
    const trial = (await trialsOf(reporting("CallExpression[callee.name!='show']")))(code);
    const tight = variations.find(({ name }) => name === "tight-context")!;
    const changes = [...tight.vary(new BaseExample(trial, trial.source!))];
    const negated = changes.find(({ edits }) => edits[0]!.text.startsWith("!"));
    expect(severityOf({ ...hangOn(trial.example), check, ...negated, variation: tight }, false)).toBe(
      severity,
    );
  });

  it.each([
    ["(a, b);", "minor"],
    ["a;", "serious"],
  ])("ranks a hang on the variant %j as %s, and goes on only after a minor one", async (code, severity) => {
    const trial = (await trialsOf(noJsonParse))("JSON.parse(a);");
    const knowledge = { intended: new IntendedDifferences([]), coverage: new Coverage(), usual: new Set() };
    const search = new Search(trial.linter, knowledge, 1);
    search.addSeed(trial);
    search.step();
    expect(search.noteHang(hangOn({ code }))).toBe(severity === "minor");
    expect(severityOf(search.candidates.at(-1)!, false)).toBe(severity);
  });

  it.each([
    ["MemberExpression", "a.b;", "serious"],
    ["MemberExpression[computed=true]", 'a["b"];', "minor"],
  ])("respells what a fix of %s breaks", async (selector, code, severity) => {
    const rule: Rule.RuleModule = {
      meta: { fixable: "code" },
      create: (context) => ({
        ...reporting("MemberExpression").create(context),
        ...fixing(`${selector}:exit`, () => "(").create(context),
      }),
    };
    const trial = (await trialsOf(rule))('a["b"];');
    const candidates = runOracles(trial).map((each) => ({ ...each, variation: variations[0] }));
    const circumstances = { usual: new Set<string>(), occurrencesOf: () => [], hasTime: () => true };
    expect(confirm(trial.linter, candidates, circumstances)).toMatchObject([
      { code: expect.stringContaining(code.slice(0, -1)), severity },
    ]);
  });

  it("compares no verdict under a cast for a rule that asks for types", async () => {
    const trial = (await trialsOf(reporting("CallExpression")))("show(a);", "a.ts");
    const written = (variation: string) =>
      [...variations.find(({ name }) => name === variation)!.vary(new BaseExample(trial, trial.source!))].map(
        ({ edits }) => edits[0]!.text,
      );
    expect(written("type-assertion")).toContain("a as Thing");
    trial.linter.subject.hasTypes = () => true;
    expect(["type-assertion", "other-type"].map(written)).toEqual([
      ["a satisfies unknown"],
      ["a!", "a as any"],
    ]);
  });

  it("takes a fix that changes nothing for harmless", async () => {
    const lint = await trialsOf(fixing("Identifier", (text) => text));
    expect(runOracles(lint("a;")).map((each) => [each.check, severityOf(each, false)])).toEqual([
      ["endless-fix", "minor"],
    ]);
  });
});

describe("properties", () => {
  it("variations that promise the same verdict keep what the code does", async () => {
    const lint = await trialsOf(reporting("Program"));
    const equivalences = variations.filter(
      ({ checks, typescript }) => checks?.length === 2 && checks[0] === "missed-report" && !typescript,
    );
    const { expression } = fc.letrec((tie) => ({
      expression: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom("12", "0.5", '"a"', "Math.PI"),
        fc
          .tuple(
            fc.constantFrom("({ a: $, b: $ }).a", "[$].map((x) => x + $)", "String($).concat($)", "($ + $)"),
            tie("expression"),
            tie("expression"),
          )
          .map(([template, ...parts]) => template.replace(/\$/g, () => String(parts.pop()))),
      ),
    }));
    const run = (code: string) => observe(`return eval(${JSON.stringify(code)})`, "0");
    let compared = 0;
    fc.assert(
      fc.property(expression, (text) => {
        const trial = lint(`[${text}];`);
        for (const { edits } of equivalences.flatMap((variation) => [
          ...variation.vary(new BaseExample(trial, trial.source!)),
        ])) {
          expect(run(applyEdits(trial.example.code, edits))).toEqual(run(trial.example.code));
          compared++;
        }
      }),
      { seed: 1, numRuns: 15 },
    );
    expect(compared).toBeGreaterThan(100);
  });

  it("a renamed import is renamed in JSX too", async () => {
    const trial = (await trialsOf(reporting("Program")))('import { A } from "a"; <A A="b"></A>;', "a.jsx");
    const [alias] = variations
      .find(({ name }) => name === "import-alias")!
      .vary(new BaseExample(trial, trial.source!));
    expect(applyEdits(trial.example.code, alias!.edits)).toBe(
      'import { A as AAlias } from "a"; <AAlias A="b"></AAlias>;',
    );
  });

  it("the difference of two texts turns one into the other", () => {
    const text = fc.string({ unit: fc.constantFrom("a", "b") });
    fc.assert(
      fc.property(text, text, (from, to) => applyEdits(from, [difference(from, to)]) === to),
      { seed: 1 },
    );
  });
});
