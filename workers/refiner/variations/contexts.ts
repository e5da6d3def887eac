import { withExtension } from "../runner/subject.ts";
import { rootNameOf, testGlobals } from "../syntax/names.ts";
import {
  covers,
  insert,
  is,
  isFunction,
  isStatement,
  operandText,
  replace,
  roleOf,
  surround,
} from "../syntax/nodes.ts";
import type { BaseExample } from "./base-example.ts";
import { leadingOperand, looseOperand } from "./operands.ts";
import { rareSyntax } from "./rare-syntax.ts";
import { fill, inOrder, marked, thenRarely, type Variation } from "./variation.ts";

// The same code in other surroundings. `$` is the reported expression or statement.

/** Replaces the whole statement by each template, filled with the reported expression or statement. */
const inPlaceOfStatement = (part: "expression" | "statement", templates: string[]): Variation["vary"] =>
  function* (base) {
    const { [part]: node, statement } = base;
    if (!node || !statement || !base.reported) return;
    for (const template of templates) yield { edits: [replace(statement, fill(template, base.text(node)))] };
  };
const asStatement = (templates: string[]): Variation["vary"] => inPlaceOfStatement("expression", templates);
const aroundStatement = (templates: string[]): Variation["vary"] =>
  inPlaceOfStatement("statement", templates);

const aroundExpression = (templates: string[]): Variation["vary"] =>
  function* ({ expression, source, reported }) {
    if (!expression || !reported) return;
    const text = is(expression, "UnaryExpression")
      ? source.getText(expression)
      : operandText(source, expression);
    for (const template of templates) yield { edits: [replace(expression, fill(template, text))] };
  };

const givesNoValue = ({ givesValue }: BaseExample): boolean => !givesValue;

/** For fixes that unwrap a statement, such as one under a label or in a block. */
const leadingStatement: Variation = {
  name: "leading-token",
  isMistake: true,
  *vary({ sites, statement }) {
    const inner = sites.filter(
      (node) => statement && node !== statement && covers(statement.range, node.range) && isStatement(node),
    );
    for (const node of inner) {
      for (const text of ["[1, 2].forEach(show);", "(show)();", "`a`.trim();"])
        yield { edits: [replace(node, text)] };
    }
  },
};

const statementStart: Variation = {
  name: "statement-start",
  vary: asStatement(["$;", "const make = () => $;"]),
  leadsTo: [leadingOperand],
};

const afterOpenLine: Variation = {
  name: "no-semicolon-before",
  *vary(base) {
    yield* asStatement(["const before = start()\n$"])(base);
    yield* aroundStatement(["const before = start()\n$"])(base);
  },
  leadsTo: [leadingStatement, leadingOperand, looseOperand],
};

const betweenOpenLines: Variation = {
  name: "no-semicolon-before",
  rare: true,
  *vary(base) {
    const openLines = [
      "const before = {}",
      "const before = function () {}",
      "const before = class {}",
      "before++",
      "const before = `a`",
    ];
    yield* asStatement(openLines.map((line) => `${line}\n$`))(base);
    yield* asStatement([
      "class Holder { field = $\n[key]() {} }",
      "class Holder { first = start()\nfield = $ }",
    ])(base);
    yield* aroundStatement([
      "const before = start()\n$\n[1, 2].forEach(show)",
      "const before = start()\n$\n(show)()",
      "$ after();",
    ])(base);
  },
};

const commonContexts = aroundExpression([
  "$.toString()",
  "!$",
  "$ === other",
  "other ?? $",
  "$ || other",
  "$ ? 1 : 2",
  "$?.key",
  "$[0]",
]);
const calculations = aroundExpression(["$ > 0", "2 * $", "[...$]", "`${$}`"]);
const rareContexts = aroundExpression([
  "-$",
  "$ ** 2",
  "2 - $",
  "$()",
  "new ($)()",
  "$`a`",
  "typeof $",
  "(1, $)",
  "class extends $ {}",
]);

const isWrittenOut = ({ expression }: BaseExample): boolean =>
  is(expression, "ObjectExpression", "ArrayExpression") || isFunction(expression);

function isTestCall(base: BaseExample): boolean {
  const name = base.expression ? rootNameOf(base.expression) : "";
  return name === "expect" || (givesNoValue(base) && testGlobals.has(name));
}

const tightContext: Variation = {
  name: "tight-context",
  turns: 2,
  vary: marked(
    { isMistake: true },
    inOrder(
      // A call may have a value that no example uses, so a crash on it counts.
      marked(
        { rare: true },
        inOrder(
          aroundExpression(["other && $", "await $"]),
          marked({ isMistake: true }, commonContexts, isTestCall),
          marked({ isMistake: true }, calculations, givesNoValue),
        ),
        givesNoValue,
      ),
      marked({ isMistake: true }, marked({ rare: true }, rareContexts), givesNoValue),
    ),
    // Nobody tests or calculates with a value that is written out.
    isWrittenOut,
  ),
};

const otherPosition: Variation = {
  name: "other-position",
  turns: 2,
  vary: inOrder(
    asStatement(["function run() { return $; }", "result = $;", "void $;"]),
    marked(
      { rare: true },
      thenRarely(
        asStatement([
          "if ($) show();",
          "show($);",
          "const { key } = $;",
          "const [first] = $;",
          "export default $;",
          "for (const item of $) show(item);",
          "const holder = { key: $ };",
          "const list = [$];",
          "function run(value = $) {}",
          "class Holder { field = $; }",
        ]),
        asStatement([
          "for (let item = $; ; ) break;",
          "function run() { return($); }",
          "function* run() { yield $; }",
          "const { key = $ } = {};",
          "({ [$]: 1 });",
          "class Holder { static { $; } }",
          "switch (key) { case $: }",
          "$ = 1;",
          "$++;",
          "delete $;",
          "[$] = [];",
          "new $;",
          "throw $;",
        ]),
      ),
      givesNoValue,
    ),
  ),
};

const typedPosition: Variation = {
  name: "typed-position",
  rare: true,
  typescript: true,
  *vary(base) {
    yield* asStatement(["@$\nclass Holder {}", "enum Choice { First = $ }", "export = $;"])(base);
    yield* aroundExpression(["$!", "($ as Thing)"])(base);
    yield* aroundStatement(["namespace Space { $ }", "declare global { $ }", "type Before = Thing\n$"])(base);
  },
};

const otherBlock: Variation = {
  name: "other-block",
  checks: ["behaviour-change"],
  vary: thenRarely(
    aroundStatement([
      "if (ready) $\nafter();",
      "if (ready) $\nelse after();",
      "for (const item of [1, 2]) $",
      "for (const item of [1, 2]) { $ }",
      "{ $ }",
      "switch (key) { case 1: $ }",
      "try { $ } finally { after(); }",
      "try { start(); } catch { $ }",
      "$\n$",
    ]),
    aroundStatement(["label: $", "do $ while (false);", "class Holder { static { $ } }"]),
  ),
};

const exported: Variation = {
  name: "exported",
  vary: (base) =>
    is(base.statement?.parent, "Program") && !is(base.statement, "ExpressionStatement")
      ? aroundStatement(["export $", "export default $"])(base)
      : [],
};

const otherScope: Variation = {
  name: "other-scope",
  *vary({ body }) {
    if (!body) return;
    const scopes = [
      "function run() { $ }",
      "async function* run() { $ }",
      "const run = async () => { $ };",
      "class Holder extends Base { constructor() { $ } }",
      "({ get key() { $ } });",
    ];
    for (const [before = "", after = ""] of scopes.map((scope) => scope.split("$")))
      yield { edits: surround(body, before, after) };
    for (const heading of ["#!/usr/bin/env node\n", '"use strict";\n', "// heading\n"])
      yield { edits: [insert(0, heading)], rare: heading.startsWith("#") };
  },
};

const commonJs: Variation = {
  name: "commonjs-file",
  vary: ({ trial: { example }, source }) =>
    example.filename?.endsWith(".js") && !source.ast.body.some(({ type }) => /^(Import|Export)/.test(type))
      ? [{ edits: [], filename: withExtension(example.filename, ".cjs") }]
      : [],
  leadsTo: [rareSyntax],
};

const nested: Variation = {
  name: "nested",
  isMistake: true,
  *vary(base) {
    const { expression, source } = base;
    if (!expression) return;
    const inside = base.values.filter(
      (node) =>
        node !== expression && is(node, "Identifier", "Literal") && !/^(callee|object)$/.test(roleOf(node)),
    );
    for (const node of inside.slice(0, 4)) yield { edits: [replace(node, operandText(source, expression))] };
  },
};

export const contexts: Variation[] = [
  statementStart,
  afterOpenLine,
  tightContext,
  betweenOpenLines,
  otherBlock,
  otherPosition,
  otherScope,
  exported,
  commonJs,
  nested,
  typedPosition,
];
