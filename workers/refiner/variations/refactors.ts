import { declaredNames, freeNames, tagsNamed } from "../syntax/names.ts";
import {
  covers,
  insert,
  is,
  isFunction,
  isStatement,
  isString,
  isValue,
  lineage,
  nodesOf,
  replace,
  roleOf,
  type Edit,
  type Node,
  type Source,
} from "../syntax/nodes.ts";
import type { BaseExample } from "./base-example.ts";
import { fill, sameVerdict, type Unlikeliness, type Variation } from "./variation.ts";

// What people do to code every day.

type Variable = ReturnType<Source["getDeclaredVariables"]>[number];

/** The variables that a plain declaration or a parameter names. */
function localsOf({ source }: BaseExample): Variable[] {
  const variables = source.scopeManager?.scopes.flatMap((scope) => scope.variables) ?? [];
  return variables.filter(({ defs: [definition] }) => /^(Variable|Parameter)$/.test(definition?.type ?? ""));
}

function renamed(source: Source, { name: old, identifiers, references }: Variable, name: string): Edit[] {
  const uses = new Set([
    ...identifiers,
    ...references.map(({ identifier }) => identifier),
    ...tagsNamed(source, old),
  ]);
  return [...uses].map((use) => {
    const holder = is(use.parent, "AssignmentPattern") ? use.parent.parent : use.parent;
    const isShorthand = is(holder, "Property") && holder.shorthand;
    return {
      range: [use.range[0], use.range[0] + old.length],
      text: isShorthand ? `${old}: ${name}` : name,
    };
  });
}

const renamedLocal: Variation = {
  name: "renamed-local",
  checks: sameVerdict,
  reason: "A local variable is the same under any name.",
  // Many rules know a thing by its usual name, as they cannot know its type.
  rare: true,
  *vary(base) {
    for (const variable of localsOf(base)) {
      const isPlain = variable.defs[0]?.type === "Variable" && variable.references.some(({ init }) => !init);
      if (isPlain)
        yield { edits: renamed(base.source, variable, /^[A-Z]/.test(variable.name) ? "Renamed" : "renamed") };
    }
  },
};

/** Two names made equal: an inner variable hides an outer one, or a value is used twice. */
const equalNames: Variation = {
  name: "equal-names",
  *vary(base) {
    const locals = localsOf(base).slice(0, 4);
    for (const variable of locals) {
      for (const name of [...new Set([...locals.map((each) => each.name), ...freeNames(base.source)])].slice(
        0,
        5,
      ))
        if (name !== variable.name)
          yield { edits: renamed(base.source, variable, name), isMistake: freeNames(base.source).has(name) };
    }
    for (const node of base.sites) {
      const parent = node.parent as Node & Record<string, unknown>;
      const siblings = parent[roleOf(node)];
      const next = Array.isArray(siblings) && (siblings[siblings.indexOf(node) + 1] as Node | null);
      if (next && !isStatement(node)) yield { edits: [replace(next, base.text(node))], rare: true };
    }
  },
};

/** The name that a fix writes may be taken already. */
const takenName: Variation = {
  name: "taken-name",
  *vary({ trial, source, body }) {
    const after = trial.fixes[0]?.after;
    if (after?.state !== "linted" || !body) return;
    const known = new Set([...declaredNames(source), ...freeNames(source)]);
    for (const name of declaredNames(after.source))
      if (!known.has(name)) yield { edits: [insert(body.range[0], `const ${name} = load();\n`)] };
  },
};

function extractable(base: BaseExample): { node: Node; statement: Node }[] {
  return base.values.flatMap((node) => {
    const statement = lineage(node).find(isStatement);
    const isInList = statement && /^(Program|BlockStatement)$/.test(statement.parent?.type ?? "");
    const staysInScope = !lineage(node)
      .slice(1)
      .some((outer) => isFunction(outer) && covers(statement?.range ?? [0, 0], outer.range));
    const isOperand =
      /^(arguments|value|expression|right|init|object|argument)$/.test(roleOf(node)) &&
      !is(node.parent, "ExpressionStatement");
    return isInList && staysInScope && isOperand && !is(node, "Identifier") ? { node, statement } : [];
  });
}

const extractedConstant: Variation = {
  name: "extracted-constant",
  checks: ["extra-report"],
  reason: "The constant holds the same value.",
  // A rule may have to see a value to accept it.
  rare: true,
  *vary(base) {
    for (const { node, statement } of extractable(base).filter((each) => isString(each.node))) {
      const declaration = insert(statement.range[0], `const extracted = ${base.text(node)};\n`);
      yield { edits: [declaration, replace(node, "extracted")], control: [declaration] };
    }
  },
};

/** A rule that follows a name to its value meets each way of declaring one. */
const declaredElsewhere: Variation = {
  name: "declared-elsewhere",
  turns: 3,
  *vary(base) {
    const declarations: [string, Unlikeliness?][] = [
      ["const held = $;"],
      ["let held;", { rare: true }],
      ["let held;\nheld = $;"],
      ["const { held } = source;"],
      ["const [held] = list;"],
      ["function held() {}", { rare: true }],
      ["class held {}", { isMistake: true }],
      ["var held = held;", { isMistake: true }],
    ];
    for (const { node, statement } of extractable(base).slice(0, 4)) {
      const use = replace(node, "held");
      for (const [declaration, marks] of declarations)
        yield {
          edits: [insert(statement.range[0], `${fill(declaration, base.text(node))}\n`), use],
          ...marks,
        };
    }
    const used = base.values.filter(
      (node) => is(node, "Identifier") && freeNames(base.source).has(node.name),
    );
    for (const name of new Set(used.map((node) => base.text(node)))) {
      for (const declaration of [
        "let $;",
        'import $ from "a";',
        'import * as $ from "a";',
        "const { $ } = source;",
        "function $() {}",
        "const $ = load();",
      ])
        yield { edits: [insert(0, `${fill(declaration, name)}\n`)], rare: true };
    }
  },
};

const guarded: Variation = {
  name: "guarded",
  *vary(base) {
    const { expression } = base;
    if (!expression) return;
    const isTight = !/^(expression|init|argument|arguments|body)$/.test(roleOf(expression));
    for (const template of ["ready && $", "ready ? $ : null"]) {
      const text = fill(template, base.text(expression));
      yield {
        edits: [replace(expression, isTight ? `(${text})` : text)],
        rare: roleOf(expression) === "arguments",
      };
    }
  },
};

const leadingArgument: Variation = {
  name: "leading-argument",
  rare: true,
  *vary({ sites }) {
    for (const node of sites) {
      const [first, second] = is(node, "CallExpression", "NewExpression") ? node.arguments : [];
      if (first) yield { edits: [insert(first.range[0], "first, ")], isMistake: true };
      if (second) yield { edits: [insert(second.range[0], "{ key: 1 }, ")] };
    }
  },
};

const inCallback: Variation = {
  name: "in-callback",
  *vary(base) {
    const { statement, reported } = base;
    if (!statement || !reported) return;
    for (const template of [
      "list.forEach((item) => {\n$\n});",
      "function helper() {\n$\n}",
      "const holder = { run() {\n$\n} };",
    ])
      yield { edits: [replace(statement, fill(template, base.text(statement)))] };
    if (is(statement, "ExpressionStatement"))
      yield { edits: [replace(statement, `list.map((item) => ${base.text(statement.expression)});`)] };
  },
};

/** A part of one example, put in the same kind of place in another. The examples know the rule's vocabulary. */
const spliced: Variation = {
  name: "spliced",
  suitsTemplates: true,
  turns: 3,
  rare: true,
  *vary(base) {
    const placeOf = (node: Node): string =>
      isValue(node) ? roleOf(node) : `${node.parent?.type} ${roleOf(node)}`;
    const donors = base.others
      .filter((other) => other !== base)
      .flatMap((other) => other.sites.slice(0, 8).map((node) => ({ node, other })));
    const sites = base.sites.slice(0, 8).filter((node) => nodesOf(base.source).includes(node));
    for (const { node, other } of donors) {
      const site = sites.find(
        (each) => placeOf(each) === placeOf(node) && base.text(each) !== other.text(node),
      );
      if (site && other.text(node).length < 120) yield { edits: [replace(site, other.text(node))] };
    }
  },
};

export const refactors: Variation[] = [
  renamedLocal,
  extractedConstant,
  declaredElsewhere,
  guarded,
  inCallback,
  takenName,
  equalNames,
  leadingArgument,
  spliced,
];
