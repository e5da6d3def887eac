import { Linter } from "eslint";
import fc from "fast-check";
import { format } from "prettier";
import { expect, test } from "vitest";
import { identifier } from "../scan/fingerprint.ts";
import type { Diagnostic } from "../scan/result.ts";
import { newDisableComments } from "./disable-comments.ts";
import { matchFindings } from "./match.ts";

type Tree = Record<string, string>;
const usual: Linter.RulesRecord = { "no-var": 1, eqeqeq: 1, "no-console": 1, "no-debugger": 1 };
const linter = new Linter();

function lint(tree: Tree, rules: Linter.RulesRecord): Diagnostic[] {
  return Object.entries(tree).flatMap(([file, text]) => {
    const messages = linter.verify(text, { rules });
    expect(messages.filter(({ fatal }) => fatal)).toEqual([]);
    const identify = identifier(text, linter.getSourceCode());
    return messages.map((one) => ({ ...one, file, identity: identify(one), fingerprint: "" }));
  });
}

const changesOf = (old: Tree, now: Tree) =>
  Object.keys({ ...old, ...now })
    .filter((file) => old[file] !== now[file])
    .map((file) => ({ from: file, to: file, before: old[file] ?? "", after: now[file] ?? "" }));

function added(old: Tree | string, now: Tree | string, rules = usual): string[] {
  const [before, after] = [old, now].map((one) => (typeof one === "string" ? { a: one } : one)) as [
    Tree,
    Tree,
  ];
  const findings = lint(after, rules);
  const earlier = matchFindings(lint(before, rules), findings, changesOf(before, after));
  return findings.filter((one) => !earlier.has(one)).map(({ file, line }) => `${file}:${line}`);
}

const total =
  "function total(items) {\n  var sum = 0;\n  for (const item of items) sum += item.price;\n  return sum;\n}\n";
const isFree = "function isFree(item) {\n  return item.price == 0;\n}\n";

test.each<[string, Tree | string, Tree | string, Linter.RulesRecord?]>([
  ["an edited line", "var a = 1;", "var a = compute(x, y) + 2;"],
  [
    "a line rewritten in place",
    "f();\nconsole.log(a, b, c, d, e);\ng();",
    "f();\nif (p && q) console.warn(r + s + t);\ng();",
  ],
  ["an edited line among new ones", "if (a == b) f();", "g();\nh();\nif (a == c && d) f(1);\ni();"],
  ["a renamed function", total, total.replace("total", "sumOf").replaceAll("sum ", "all ")],
  [
    "a wrapped block",
    "var a = 1;\nconsole.log(a);",
    "function f() {\n  try {\n    var a = 1;\n    console.log(a);\n  } finally {}\n}",
  ],
  [
    "other line ends, quotes and breaks",
    "if (a == 'x') console.log('y', b)",
    'if (\r\n  a ==\r\n  "x"\r\n)\r\n  console.log(\r\n"y",\r\nb,\r\n);',
  ],
  ["reordered functions", total + isFree, isFree + total],
  ["a function moved to another file", { a: total + isFree }, { a: isFree, b: `export ${total}` }],
  [
    "a line moved to another function",
    "function f() {\n  debugger;\n  a();\n}\nfunction g() {\n  b();\n}",
    "function f() {\n  a();\n}\nfunction g() {\n  b();\n  debugger;\n}",
  ],
  ["a renamed unused variable", "const first = load(1);", "const second = load(1);", { "no-unused-vars": 1 }],
  [
    "a long file that grows",
    "a();\nb();\nc();\nd();",
    "x();\ny();\na();\nb();\nc();\nd();\ne();",
    { "max-lines": [1, 3] },
  ],
  [
    "a complex function that grows",
    "function f() {\n  a && b;\n}",
    "function f() {\n  a && b;\n  c && d;\n}",
    { complexity: [1, 1] },
  ],
  ["shifted blank lines", "a();\n\n\n\nb();", "c();\na();\n\n\n\nb();", { "no-multiple-empty-lines": 1 }],
])("nothing is added by %s", (_, before, after, rules) => {
  expect(lint(typeof after === "string" ? { after } : after, rules ?? usual)).not.toEqual([]);
  expect(added(before, after, rules)).toEqual([]);
});

test.each<[string, Tree | string, Tree | string, string[], Linter.RulesRecord?]>([
  ["a swap on the next line", "var a;", "let a;\nvar b;", ["a:2"]],
  ["a swap between two lines", "var a = 1;\nlet b = 2;", "let a = 1;\nvar b = 2;", ["a:2"]],
  [
    "a swap between functions",
    total + isFree,
    total.replace("var", "let") + isFree.replace("{", "{\n  var z;"),
    ["a:7"],
  ],
  [
    "an equal line in another file than the fix",
    { a: "var x = 1;" },
    { a: "let x = 1;", b: "var x = 1;" },
    ["b:1"],
  ],
  ["another unknown name in its place", "first();", "second();", ["a:1"], { "no-undef": 1 }],
  ["a copy", { a: total }, { a: total, b: total }, ["b:2"]],
  ["an equal line above the old one", "f();\ndebugger;\ng();", "debugger;\nf();\ndebugger;\ng();", ["a:1"]],
  ["a second finding on a line", "f(a == b);", "f(a == b, c == d);", ["a:1"]],
  ["a deleted use", "const a = 1;\nf(a);", "const a = 1;", ["a:1"], { "no-unused-vars": 1 }],
])("a finding is added by %s", (_, before, after, expected, rules) => {
  expect(added(before, after, rules)).toEqual(expected);
});

test("functions that are shuffled among files and reformatted add nothing, and a new one adds its own", async () => {
  const bodies = [
    "var N = load('N');",
    "if (N == null) return N.size;",
    "console.log('N', N.items.map(x => x.N));",
    "save(N);",
  ];
  const one = fc.record({
    body: fc.shuffledSubarray(bodies, { minLength: 2 }),
    from: fc.nat(2),
    to: fc.nat(2),
    rank: fc.nat(),
  });
  const property = fc.asyncProperty(
    fc.array(one, { minLength: 2, maxLength: 8 }),
    fc.constantFrom(20, 40, 120),
    async (list, printWidth) => {
      const texts = list.map((item, index) => ({
        ...item,
        text: `function run${index}() {\n${item.body.join("\n").replaceAll("N", `name${index}`)}\n}\n`,
      }));
      const [before, after]: [Tree, Tree] = [{}, {}];
      for (const { from, text } of texts) before[from] = (before[from] ?? "") + text;
      for (const { to, text } of texts.toSorted((a, b) => a.rank - b.rank))
        after[to] = (after[to] ?? "") + (await format(text, { parser: "babel", printWidth }));
      expect(added(before, after)).toEqual([]);
      expect(
        added(before, { ...after, 0: `function fresh() { var other = 1; }\n${after[0] ?? ""}` }),
      ).toEqual(["0:1"]);
    },
  );
  await fc.assert(property, { seed: 17, numRuns: Number(process.env.PROPERTY_RUNS ?? 40) });
});

test("only comments that turn a rule off anew are listed", () => {
  const old = "// eslint-disable-next-line no-var\nvar a;\n";
  const before = { a: old, b: "/* eslint-disable eqeqeq */" };
  const after = {
    a: `// eslint-disable-next-line no-var\nvar b;\n${old.replace("no-var", "no-var -- why")}"// eslint-disable-line";`,
    c: "/* eslint-disable eqeqeq */\n/* eslint curly: 2 */\r\n/* eslint\n  radix: 'off' */",
  };
  expect(newDisableComments(changesOf(before, after))).toEqual([
    { file: "a", line: 1, text: "eslint-disable-next-line no-var" },
    { file: "c", line: 3, text: "eslint radix: 'off'" },
  ]);
});
