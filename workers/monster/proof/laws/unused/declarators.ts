import type { TSESTree } from "@typescript-eslint/utils";
import { hasNoEffect } from "../../facts/effects.ts";
import { loadsNothingNew } from "../../facts/module-effects.ts";
import { variableOf } from "../../facts/variables.ts";
import type { LintedFile } from "../../linted-file.ts";
import { deleteItems, deleteStatement, type Deletion } from "./deletions.ts";
import { callsReact } from "./is-unused.ts";

const EFFECT = "computing its value may have an effect";

/** Deletes a declarator whose names are all unused. A call that does something stays, as a statement. */
export function deleteDeclarator(node: TSESTree.VariableDeclarator, file: LintedFile): Deletion {
  const declaration = node.parent;
  if (declaration.kind.includes("using") || declaration.parent.type.startsWith("For"))
    return "its statement needs a variable";
  if (!isNeedless(node.init, file))
    return declaration.declarations.length === 1 && node.init
      ? keepValue(declaration, node.init, file)
      : EFFECT;
  return declaration.declarations.length === 1
    ? deleteStatement(declaration, file)
    : deleteItems(declaration.declarations, new Set([node]), file);
}

/** Deletes a statement such as `unused = value`. */
export function deleteAssignment(name: TSESTree.Node, file: LintedFile): Deletion {
  const { parent } = name;
  if (
    parent?.type !== "AssignmentExpression" ||
    parent.operator !== "=" ||
    parent.parent.type !== "ExpressionStatement"
  )
    return "it is assigned inside an expression";
  return isNeedless(parent.right, file)
    ? deleteStatement(parent.parent, file)
    : keepValue(parent.parent, parent.right, file);
}

export function isNeedless(value: TSESTree.Node | null, file: LintedFile): boolean {
  const required = requiredModule(value, file);
  if (required !== undefined) return loadsNothingNew(required, [], file);
  if (!callsReact(value, /^use(State|Ref|Callback|Context)$/, file)) return hasNoEffect(value, file);
  // `useState` calls a function that it is given.
  const mayCall =
    callsReact(value, /State/, file) &&
    value.arguments.some(({ type }) => /Function|Identifier|Member/.test(type));
  return !mayCall && value.arguments.every((each) => hasNoEffect(each, file));
}

export function requiredModule(value: TSESTree.Node | null, file: LintedFile): string | undefined {
  if (value?.type !== "CallExpression" || value.callee.type !== "Identifier") return undefined;
  const [first] = value.arguments;
  return value.callee.name === "require" && !variableOf(value.callee, file) && first?.type === "Literal"
    ? String(first.value)
    : undefined;
}

/** Calls with such names are made for their results. Left as a statement, one would only hide that it is dead code. */
const query =
  /^_*(use|get|is|has|can|to|from|find|filter|map|reduce|some|every|slice|split|join|trim|replace|match|includes|parse|format|calc|calculate|compute|build|make|require|ref|computed)(?![a-z])|^[A-Z]/;

function keepValue(statement: TSESTree.Node, value: TSESTree.Node, file: LintedFile): Deletion {
  const call = value.type === "AwaitExpression" ? value.argument : value;
  if (call.type !== "CallExpression") return EFFECT;
  const { callee } = call;
  const name = callee.type === "MemberExpression" ? callee.property : callee;
  const isOfBuiltIn =
    callee.type === "MemberExpression" &&
    callee.object.type === "Identifier" &&
    /^(Math|JSON|Object|Array|Date|Number|String)$/.test(callee.object.name);
  if (name.type !== "Identifier" || query.test(name.name) || isOfBuiltIn) return EFFECT;
  const first = file.code?.getFirstToken(value);
  const isBare =
    file.code?.getTokenBefore(value)?.value === "=" &&
    /^(?!(function|class|let|async)$)[\w$]+$/.test(first?.value ?? "");
  return isBare ? [{ range: [statement.range[0], value.range[0]], text: "" }] : EFFECT;
}
