import {
  childrenOf,
  insert,
  is,
  isStatement,
  replace,
  roleOf,
  surround,
  type Node,
} from "../syntax/nodes.ts";
import { each, fill, sameVerdict, type Variation } from "./variation.ts";

// Other classes, declarations, lists and operators.

const classExpression: Variation = {
  name: "class-expression",
  rare: true,
  checks: sameVerdict,
  reason: "A class expression is the same class.",
  vary: each(
    ["ClassDeclaration"],
    (node) => node.id && isStatement(node) && surround(node, `const ${node.id.name} = `, ";"),
  ),
};

const otherBinding: Variation = {
  name: "other-binding",
  turns: 2,
  *vary(base) {
    for (const node of base.sites) {
      if (!is(node, "Identifier") || !/^(params|param|id)$/.test(roleOf(node))) continue;
      const isBare = is(node.parent, "ArrowFunctionExpression") && node.parent.range[0] === node.range[0];
      const isMistake =
        is(node.parent, "VariableDeclarator") && /Literal|Function|Class/.test(node.parent.init?.type ?? "");
      for (const template of [
        "{ $ }",
        "[$]",
        "$ = 1",
        "...$",
        "{ key: $ = 1, ...rest }",
        "[, ...$]",
        "{}",
        "$, second",
        "",
      ]) {
        const pattern = fill(template, node.name);
        yield { edits: [replace(node, isBare ? `(${pattern})` : pattern)], isMistake };
      }
    }
  },
};

const otherDeclaration: Variation = {
  name: "other-declaration",
  *vary({ sites, source }) {
    for (const node of sites) {
      if (is(node, "VariableDeclaration")) {
        const keyword = { range: [node.range[0], node.range[0] + node.kind.length] as const };
        for (const kind of ["var", "let", "const", "using", "await using", `${node.kind} first = 1,`])
          yield { edits: [replace(keyword, kind)], rare: kind.includes("using") };
        const [{ id, init, range }] = node.declarations;
        if (init) yield { edits: [{ range: [id.range[1], range[1]], text: "" }] };
        yield { edits: [insert(range[1], ", last = 1")] };
      }
      if (is(node, "FunctionDeclaration", "ClassDeclaration") && node.id) {
        yield { edits: [insert(node.range[0], "export default "), replace(node.id, "")] };
        yield { edits: [insert(node.range[1], `\nexport { ${source.getText(node.id)} };`)] };
      }
    }
  },
};

/** A fix that moves or rescopes a declaration must keep its other uses working. */
const otherUse: Variation = {
  name: "other-use",
  checks: ["behaviour-change"],
  *vary({ sites, source }) {
    for (const node of sites) {
      if (!is(node, "VariableDeclaration", "FunctionDeclaration") || !isStatement(node)) continue;
      for (const { name } of source.getDeclaredVariables(node).slice(0, 1)) {
        const uses = [
          ["show(typeof $);\n", ""],
          ["early();\n", "\nfunction early() { show($); }"],
          ["try { throw 1; } catch ($) { ", " }"],
          ["{ ", " }\nshow($);"],
          ["", "\n$ = 1;"],
          ["", "\nshow({ $ });"],
          ["", "\nexport { $ };"],
        ];
        for (const [before = "", after = ""] of uses)
          yield { edits: surround(node, fill(before, name), fill(after, name)) };
      }
    }
  },
};

const extraMembers: Record<string, string[]> = {
  ObjectExpression: ["...rest,", "[key]: 1,", "1: 1,", "get key() { return 1; },", "key() {},", "key,"],
  ObjectPattern: ["key = 1,", "[key]: first,", "key: { inner },"],
  ArrayExpression: [",", "...rest,", "[],"],
  ArrayPattern: [","],
  ClassBody: ["field;", "#hidden = 1;", "static {}", "[key]() {}", "get key() { return 1; }", ";"],
  BlockStatement: [
    ";",
    "first();",
    "function inner() {}",
    "const inner = () => {};",
    "return;",
    '"use strict";',
  ],
};

const listMember: Variation = {
  name: "extra-member",
  turns: 3,
  *vary({ sites }) {
    for (const node of sites) {
      for (const text of extraMembers[node.type] ?? [])
        yield {
          edits: [insert(node.range[0] + 1, ` ${text} `)],
          rare: /^(;|,|return|static|"use|get|\[key)/.test(text),
          isMistake: /^(\[\]|1:)/.test(text),
        };
      const last = is(node, "ObjectPattern", "ObjectExpression") && node.properties.at(-1);
      if (last) yield { edits: [insert(last.range[1], ", ...rest")] };
      if (is(node, "MethodDefinition", "PropertyDefinition"))
        yield* ["static ", "#", "get ", "*"].map((text) => ({ edits: [insert(node.range[0], text)] }));
    }
  },
};

/** A field without a semicolon runs on into a member that starts with a bracket or a star. */
const afterOpenField: Variation = {
  name: "no-semicolon-before",
  rare: true,
  *vary(base) {
    const field = "field = start()\n";
    for (const node of base.sites) {
      if (!is(node.parent, "ClassBody") || !("key" in node)) continue;
      const opening = insert(node.range[0], field);
      yield { edits: [opening, replace(node.key, `["${base.text(node.key)}"]`)] };
      yield { edits: [opening, insert(node.range[1], "\n[key]() {}")] };
    }
  },
};

const lessCode: Variation = {
  name: "less-code",
  turns: 3,
  rare: true,
  *vary(base) {
    for (const node of base.sites) {
      const without = (part: Node | null, text = ""): { edits: ReturnType<typeof replace>[] }[] =>
        part ? [{ edits: [replace(part, text)] }] : [];
      if (/^(Object|Array)(Expression|Pattern)$|^(BlockStatement|ClassBody)$/.test(node.type))
        yield { edits: [{ range: [node.range[0] + 1, node.range[1] - 1], text: "" }] };
      if (isStatement(node)) for (const text of ["", ";", "value", "{}"]) yield* without(node, text);
      if (is(node, "ReturnStatement", "YieldExpression")) yield* without(node.argument ?? null);
      if (is(node, "BlockStatement") && node.body.length === 1)
        yield* without(
          node,
          childrenOf(base.source, node)
            .map((only) => base.text(only))
            .join(""),
        );
      if (is(node, "CatchClause"))
        yield { edits: [{ range: [node.range[0], node.body.range[0]], text: "catch " }] };
      if (is(node, "IfStatement"))
        yield {
          edits: [
            node.alternate
              ? { range: [node.consequent.range[1], node.range[1]], text: "" }
              : insert(node.range[1], " else after();"),
          ],
        };
    }
  },
};

const operatorFamilies = [
  "=== !== == != < <= > >= in instanceof",
  "+ - * / % ** & | <<",
  "&& || ??",
  "= += ||= ??= **=",
].map((family) => family.split(" "));

const otherOperator: Variation = {
  name: "other-operator",
  rare: true,
  checks: ["behaviour-change"],
  *vary(base) {
    for (const node of base.sites) {
      if (!is(node, "BinaryExpression", "LogicalExpression", "AssignmentExpression")) continue;
      const token = base.source.getTokenAfter(node.left, ({ value }) => value === node.operator);
      for (const operator of operatorFamilies.find((family) => family.includes(node.operator)) ?? []) {
        if (token) yield { edits: [replace(token, operator)] };
      }
      yield {
        edits: [replace(node.left, base.text(node.right)), replace(node.right, base.text(node.left))],
      };
    }
  },
};

export const structures: Variation[] = [
  classExpression,
  lessCode,
  otherBinding,
  otherDeclaration,
  otherUse,
  listMember,
  afterOpenField,
  otherOperator,
];
