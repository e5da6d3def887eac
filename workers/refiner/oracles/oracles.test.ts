import type { Rule } from "eslint";
import { builtinRules } from "eslint/use-at-your-own-risk";
import { describe, expect, it } from "vitest";
import { trialsOf } from "../../../testing/rule-trials.ts";
import { Trial } from "../runner/trial.ts";
import { runOracles } from "../search/candidates.ts";
import { oracles } from "./all.ts";
import { isProvenFix } from "./proven-fix.ts";
import { loadSandbox, observe } from "./sandbox.ts";

/** Rewrites each call of `old`; `$0` and `$1` are its arguments. */
const rewriting = (template: string, selector = "CallExpression[callee.name='old']"): Rule.RuleModule => ({
  meta: { fixable: "code" },
  create: (context) => ({
    [selector](node: Rule.Node & { arguments: Rule.Node[] }) {
      const text = template.replace(/\$(\d)/g, (_, index) =>
        context.sourceCode.getText(node.arguments[index]),
      );
      context.report({ node, message: "Old.", fix: (fixer) => fixer.replaceText(node, text) });
    },
  }),
});

const faults = async (rule: Rule.RuleModule, code: string) =>
  runOracles((await trialsOf(rule))(code)).map(({ check }) => check);

describe("faults that need no control", () => {
  it.each([
    ["unparsable-fix", "$0.size", "old({ a: 1, b: 2 });"],
    ["regrouping-fix", "$0 ** 2", "show(old(a + b));"],
    ["regrouping-fix", "!!$0", "show(old(a || b));"],
    ["regrouping-fix", "2 * $0", "old(a).toFixed();"],
    ["regrouping-fix", "next($0)", "old((a, b));"],
    ["regrouping-fix", "[$0]", "const a = b\nold(c)"],
    ["regrouping-fix", "\n$0", "function f() { return old(a); }"],
    ["regrouping-fix", "await next($0)", "old(a).toBe(1);"],
    ["unawaited-callback", "list.forEach(async () => $0)", "old(a);"],
    ["lost-comment", "next($0)", "old(/* why */ a);"],
    ["endless-fix", "old(($0))", "old(a);"],
    ["captured-name", "Math.abs($0)", "function f(Math) { return old(1); }"],
  ])("finds %s in the fix %j of %j", async (check, template, code) => {
    expect(await faults(rewriting(template), code)).toEqual([check]);
  });

  it.each([
    ["($0) ** 2", "show(old(a + b));"],
    ["(a ** 2)", "old(a).toFixed();"],
    ["a && b", "c && old();"],
    [";[$0]", "const a = b\nold(c)"],
    ["next()", "first?.(); old(); last?.();"],
    ["a, b", "show(old());"],
    ["!!$0", "old(a && b > 0);"],
    ["!!$0 && c", "show(old(a && b()));"],
    ["Boolean(!!$0)", "show(old(a && b));"],
    ["(context.$0)", "show(old(a.b > 0));"],
    ["await next(a).resolves", "old(await a).toBe(1);"],
  ])("finds nothing in the fix %j of %j", async (template, code) => {
    expect(await faults(rewriting(template), code)).toEqual([]);
  });

  it("accepts `await` before an assertion, and finds a report that is made twice", async () => {
    const awaiting = rewriting("await expect($0)", "ExpressionStatement > * > * > CallExpression");
    expect(await faults(awaiting, "expect(a).toBe(1);")).toEqual([]);
    const twice: Rule.RuleModule = {
      create: (context) => ({ Identifier: ({ parent }) => context.report({ node: parent, message: "No." }) }),
    };
    expect(await faults(twice, "a.b;")).toEqual(["duplicate-report"]);
  });

  it("accepts a fix that adds an import, or edits inside returned JSX", async () => {
    const importing: Rule.RuleModule = {
      meta: { fixable: "code" },
      create: (context) => ({
        "Identifier[name='old'], JSXIdentifier[name='old']": (node: Rule.Node) =>
          context.report({
            node,
            message: "Old.",
            fix: (fixer) => [
              fixer.insertTextBeforeRange(
                [0, 0],
                node.type === "Identifier" ? 'import next from "a";\n' : "",
              ),
              fixer.replaceText(node, "next"),
            ],
          }),
      }),
    };
    const lint = await trialsOf(importing);
    expect(
      ["old()();", "use?.(old);", "() => { return <a old />; };"].flatMap((code) =>
        runOracles(lint(code, "a.jsx")),
      ),
    ).toEqual([]);
  });

  it("takes a complaint about a file in the settings for no crash", async () => {
    const rule: Rule.RuleModule = {
      create() {
        throw new Error("Cannot parse test/a.json");
      },
    };
    const { linter, example } = (await trialsOf(rule))("a;");
    const crashes = (project: string) =>
      runOracles(new Trial(linter, { ...example, settings: { project } })).length;
    expect(["test/a.json", "test/b.json"].map(crashes)).toEqual([0, 1]);
  });

  it("accepts a cast that moves into its operand, and no negation that does", async () => {
    const whole = "IfStatement > UnaryExpression";
    expect(await faults(rewriting("!!a && b", whole), "if (!!(a && b));")).toEqual([]);
    expect(await faults(rewriting("!a && b", whole), "if (!(a && b));")).toEqual(["regrouping-fix"]);
  });

  it.each([
    ["next()", "old(dynamic);", true],
    ['next("$0")', "old(dynamic);", false],
    ['next("dynamic")', "old(this[dynamic]);", true],
    ["", "old(dynamic);", false],
  ])("says whether the fix %j of %j drops a value", async (template, code, drops) => {
    const trial = (await trialsOf(rewriting(template)))(code);
    expect(Boolean(oracles["dropped-value"](trial, trial.on("old(1);")))).toBe(drops);
  });

  it("does not judge a fix by a member that an invented result lacks", async () => {
    const changes = async (template: string) =>
      oracles["behaviour-change"](
        (await trialsOf(rewriting(template)))("const old = Boolean; if (old(list())) show();"),
      );
    expect(await changes("$0.length > 0")).toBeUndefined();
    expect(await changes("!$0")).toBeDefined();
  });

  it("lets a fix that only sorts change the order of calls, but not a result", async () => {
    const lint = await trialsOf(rewriting("old($1, $0)"));
    const changes = (body: string) =>
      oracles["behaviour-change"](
        lint(`const old = (a, b) => ${body}; const c = old(first() + 1, second());`),
      );
    expect(changes("0")).toBeUndefined();
    expect(changes("a")).toBeDefined();
  });

  it("accepts statements that are joined on purpose", async () => {
    const lint = await trialsOf(builtinRules.get("one-var")!, "one-var");
    expect(lint("const a = 1\nconst b = 2").fixes).toHaveLength(1);
    expect(runOracles(lint("const a = 1\nconst b = 2"))).toEqual([]);
  });

  it("minds what a removal takes with it", async () => {
    expect(await faults(rewriting("", "ImportDeclaration"), 'import a from "a"; a();')).toEqual([
      "unbinding-fix",
    ]);
    expect(await faults(rewriting("", "DebuggerStatement"), "if (a) debugger; next();")).toEqual([
      "regrouping-fix",
    ]);
    expect(await faults(rewriting("", "IfStatement"), "if (a) { /* why */ }\nnext();")).toEqual([]);
  });

  it.each([
    ["Rename {{name}}.", ["broken-message"]],
    ["Rename {{missing}} now.", ["broken-message"]],
    ["Rename {{node}}.", ["broken-message"]],
    ["Rename {{twice}}.", ["broken-message"]],
    ["Use null, not ''.", []],
  ])("judges the message %j", async (text, expected) => {
    const data = { missing: undefined, node: {}, twice: "'a', 'a'" } as never;
    const rule: Rule.RuleModule = {
      meta: { messages: { text } },
      create: (context) => ({ Program: (node) => context.report({ node, messageId: "text", data }) }),
    };
    expect(await faults(rule, "a;")).toEqual(expected);
  });
});

describe("faults against a control", () => {
  it("finds a side effect that a fix repeats, also in TypeScript", async () => {
    const lint = await trialsOf(rewriting("$0 * $0"));
    const define = "const old = (n: number) => n * n;\n";
    const [code, control] = ["old(track(a));", "old(a);"].map((use) => lint(define + use, "example.ts"));
    expect(oracles["behaviour-change"](code!, control)?.observed).toContain(
      "runs `track(2)`, and afterwards it runs `track(2); track(2)`",
    );
  });

  it.each([
    ["$0 - 1", 'import { log } from "log"; log(+old(a as number));', 'runs `require("log"); log.log(2)`'],
    ["$0 - 1", "export default old(a!);", "exports.default = 1"],
    ["$0 - 1", "enum E { A = 5 } const b = old(E.A);", "gives {b: 4"],
    ["$0", 'import log from "log"; export const b: number = old(log(a));', undefined],
  ])("runs the fix %j of the typed module %j", async (template, code, expected) => {
    const lint = await trialsOf(rewriting(template));
    const trial = lint(`function old(x) { return x; }\n${code}`, "example.ts");
    expect(oracles["behaviour-change"](trial, undefined)?.observed).toEqual(
      expected && expect.stringContaining(expected),
    );
  });

  it("accepts a fix that changes behaviour on purpose", async () => {
    const lint = await trialsOf(rewriting("next($0)"));
    expect(oracles["behaviour-change"](lint("old(track(a));"), lint("old(a);"))).toBeUndefined();
  });

  it.each([
    ["item.next", "item.old = 1;", "MemberExpression[property.name='old']"],
    ['"next"', 'const { a } = require("old");', "Literal[value='old']"],
    ["load()", "(async () => { await load(); show(); })();", "AwaitExpression"],
  ])("cannot judge the fix %j of %j", async (template, code, selector) => {
    const lint = await trialsOf(rewriting(template, selector));
    expect(lint(code).autofix).toBeDefined();
    expect(oracles["behaviour-change"](lint(code), undefined)).toBeUndefined();
  });

  it("finds a fix that drops a call, and knows one that the prover accepts", async () => {
    const lint = await trialsOf(rewriting("next($0)"));
    expect(oracles["dropped-call"](lint("old(a, load());"), lint("old(a, b);"))?.observed).toContain(
      "`load`",
    );
    expect(oracles["dropped-call"](lint("old(load());"), lint("old(b);"))).toBeUndefined();
    const quotes = await trialsOf(builtinRules.get("quotes")!, "quotes");
    expect([quotes("show('a');"), lint("old(a);")].map(isProvenFix)).toEqual([true, false]);
  });

  it("finds a fix that drops what the code added", async () => {
    const lint = await trialsOf(rewriting("next($0)"));
    expect(oracles["lossy-fix"](lint("old<T>(a);", "example.ts"), lint("old(a);"))?.observed).toContain(
      "drops `<T>`",
    );
  });
});

describe("the sandbox", () => {
  it("offers no way out", async () => {
    await loadSandbox();
    const names = "[typeof process, typeof require, typeof fetch, typeof std, typeof os].join()";
    expect(observe(`return ${names}`, "0")?.result).toBe(`gives "${Array(5).fill("undefined").join()}"`);
  });

  it("ends code that loops or recurses, and goes on working", async () => {
    await loadSandbox();
    expect(observe("for (;;);", "0")).toBeUndefined();
    expect(observe("const f = () => f(); f();", "0")?.result).toMatch(/^throws/);
    expect(observe("return 1 + 1", "0")?.result).toBe("gives 2");
  });
});

it.each([
  ["behaviour-change", 'const flags = "i"; RegExp("1", flags);', false],
  ["behaviour-change", 'const flags = "i"; show(flags);', true],
  ["behaviour-change", 'const flags = "i";', true],
  ["changed-pattern", "RegExp(/a/i.source);", false],
  ["changed-pattern", "/ai/;", true],
] as const)("judges %s in %j by how the edited literal is used", async (check, code, isFault) => {
  const lint = await trialsOf({
    meta: { fixable: "code" },
    create: (context) => ({
      "Literal[raw=/i/]"(node: Rule.Node) {
        const text = context.sourceCode.getText(node).replace(/i\??/, "");
        context.report({ node, message: "Old.", fix: (fixer) => fixer.replaceText(node, text) });
      },
    }),
  });
  const control = check === "changed-pattern" ? lint("/1|1i/;") : undefined;
  expect(oracles[check](lint(code), control) !== undefined).toBe(isFault);
});
