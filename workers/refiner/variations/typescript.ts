import { freeNames, platformGlobals, referencesOf, rootNameOf, testGlobals } from "../syntax/names.ts";
import {
  insert,
  is,
  isFunction,
  isString,
  operandText,
  replace,
  roleOf,
  type Edit,
  type Node,
  type Source,
} from "../syntax/nodes.ts";
import type { BaseExample } from "./base-example.ts";
import { isApiObject } from "./names.ts";
import { each, fill, sameVerdict, type VariantEdit, type Variation } from "./variation.ts";

const wrappedRoles = [
  "object",
  "arguments",
  "left",
  "right",
  "argument",
  "init",
  "test",
  "value",
  "elements",
];

const isTypedGlobal = (name: string): boolean =>
  (platformGlobals.has(name) || testGlobals.has(name)) && !/^(window|globalThis|self|global)$/.test(name);

function undoWrapper(node: Node, source: Source): Edit[] | undefined {
  return is(node, "TSNonNullExpression", "TSAsExpression", "TSSatisfiesExpression", "TSTypeAssertion")
    ? [replace(node, operandText(source, node.expression))]
    : undefined;
}

/** Wraps the values that people cast. `!` is written only after one that may be null. */
function* wrapped(base: BaseExample, templates: string[]): Iterable<VariantEdit> {
  const { values, source } = base;
  const free = freeNames(source);
  const initialised = new Set<Node>(
    referencesOf(source)
      .filter(({ resolved }) => resolved?.references.some(({ init }) => init))
      .map(({ identifier }) => identifier),
  );
  const byRole = (node: Node): number => wrappedRoles.indexOf(roleOf(node));
  for (const node of values.filter((value) => byRole(value) >= 0).sort((a, b) => byRole(a) - byRole(b))) {
    const role = roleOf(node);
    // Only the assertions that people do write: none on a function, a number or a global that has a type.
    if ((is(node, "Literal") && !isString(node)) || (role === "object" && testGlobals.has(rootNameOf(node))))
      continue;
    if (isFunction(node) || (is(node, "Identifier") && free.has(node.name) && isTypedGlobal(node.name)))
      continue;
    // The type of what the snippet itself declares is plain to see.
    const mayBeNull = is(node, "Identifier") ? !initialised.has(node) : is(node, "MemberExpression");
    const isBare = /^(arguments|init|value|elements)$/.test(role);
    for (const template of templates.filter((each) => mayBeNull || each !== "$!")) {
      const text = fill(template, operandText(source, node));
      yield {
        edits: [replace(node, isBare || template === "$!" ? text : `(${text})`)],
        detail: role === "object" ? "receiver" : "operand",
        rare: /<|satisfies/.test(template) || !mayBeNull || isApiObject(base, node),
      };
    }
  }
}

const hasTypes = ({ subject, trial }: BaseExample): boolean => subject.hasTypes(trial.example);

const typeWrapper: Variation = {
  name: "type-assertion",
  turns: 2,
  typescript: true,
  checks: sameVerdict,
  reason: "A type assertion does nothing at run time.",
  vary: (base) =>
    wrapped(
      base,
      hasTypes(base) ? ["$ satisfies unknown"] : ["$!", "$ as Thing", "$ satisfies Thing", "<Thing>$"],
    ),
  undo: undoWrapper,
};

/** To a rule that asks for types these make other code, which it must still survive. */
const otherType: Variation = {
  name: "other-type",
  typescript: true,
  vary: (base) => (hasTypes(base) ? wrapped(base, ["$!", "$ as any"]) : []),
};

const castCallee: Variation = {
  name: "cast-callee",
  rare: true,
  typescript: true,
  vary: each(["CallExpression", "NewExpression"], ({ callee }, { source }) => [
    replace(callee, `(${operandText(source, callee)} as Thing)`),
  ]),
};

const genericBuiltIn =
  /^(Array|Map|Set|Promise|reduce|map|flatMap|from|then|resolve|all|fn|querySelector|to[A-Z]\w+(With|Equal))$/;

const typeArguments: Variation = {
  name: "type-arguments",
  typescript: true,
  checks: ["lossy-fix"],
  *vary({ sites, source, trial }) {
    for (const node of sites) {
      if (!is(node, "CallExpression", "NewExpression") || node.typeArguments) continue;
      const { callee } = node;
      const name = source.getText(is(callee, "MemberExpression") ? callee.property : callee);
      const isGeneric = genericBuiltIn.test(name);
      // A type argument has no place once the fix has removed what took it.
      const isRemoved = trial.autofix?.output.includes(name) === false;
      // Any other function may take type arguments, but few do.
      if (isGeneric || (is(callee, "Identifier") && !platformGlobals.has(name)))
        yield { edits: [insert(callee.range[1], "<Thing>")], rare: !isGeneric || isRemoved };
    }
  },
};

const annotations: Variation = {
  name: "type-annotation",
  typescript: true,
  checks: ["lossy-fix"],
  *vary({ sites, source, fixRemovesFunction }) {
    for (const node of sites) {
      if (is(node, "VariableDeclarator") && !node.id.typeAnnotation)
        yield { edits: [insert(node.id.range[1], ": Thing")] };
      if (is(node, "PropertyDefinition") && !node.typeAnnotation)
        yield { edits: [insert(node.key.range[1], ": Thing")] };
      if (!isFunction(node) || fixRemovesFunction) continue;
      const opener = source.getFirstToken(node, ({ value }) => value === "(");
      const closer = source.getTokenBefore(node.body, ({ value }) => value === ")");
      if (!opener || !closer || opener.range[0] >= node.body.range[0]) continue;
      yield { edits: [insert(opener.range[0], "<Thing,>")], detail: "type-parameter" };
      yield { edits: [insert(closer.range[1], ": Thing")] };
      if (node.params[0]) yield { edits: [insert(node.params[0].range[1], ": Thing")] };
    }
  },
};

const modifiers: Variation = {
  name: "type-modifier",
  typescript: true,
  *vary({ sites, source }) {
    for (const node of sites) {
      const before = (text: string): { edits: Edit[] } => ({ edits: [insert(node.range[0], text)] });
      if (is(node, "MethodDefinition", "PropertyDefinition"))
        yield* ["private ", "override ", "@bound ", "accessor "].map(before);
      if (is(node, "ClassDeclaration")) yield* ["abstract ", "declare ", "@sealed() "].map(before);
      if (is(node, "VariableDeclaration"))
        yield { ...before("declare "), isMistake: node.declarations.some(({ init }) => init) };
      if (is(node, "Identifier") && roleOf(node) === "params") {
        yield* ["this: Thing, ", "private readonly ", "@inject() "].map(before);
        yield { edits: [insert(node.range[1], "?: Thing")] };
      }
      if (is(node, "FunctionDeclaration", "FunctionExpression")) {
        const holder = is(node.parent, "MethodDefinition") ? node.parent : node;
        yield {
          edits: [insert(holder.range[0], `${source.text.slice(holder.range[0], node.body.range[0])};\n`)],
        };
        yield { edits: [replace(node.body, ";")] };
      }
    }
  },
};

const typeImport: Variation = {
  name: "type-import",
  typescript: true,
  checks: ["lossy-fix"],
  vary: each(["ImportDeclaration", "ImportSpecifier", "ExportSpecifier"], (node, { source }) => {
    if (!is(node, "ImportDeclaration")) return [insert(node.range[0], "type Thing, ")];
    const isUsedAsValue = source
      .getDeclaredVariables(node)
      .some(({ references }) =>
        references.some(({ identifier }) => !is(identifier.parent, "ExportSpecifier")),
      );
    return !isUsedAsValue && [insert(node.range[0] + "import".length, " type")];
  }),
};

export const typeScriptForms: Variation[] = [
  typeWrapper,
  otherType,
  annotations,
  typeArguments,
  typeImport,
  modifiers,
  castCallee,
];
