import type { TSESTree } from "@typescript-eslint/utils";
import { hasNoEffect } from "../../facts/effects.ts";
import { providedValue } from "../../facts/hooks.ts";
import { loadsNothingNew } from "../../facts/module-effects.ts";
import { isFunction, variableOf } from "../../facts/variables.ts";
import type { LintedFile } from "../../linted-file.ts";
import { deleteItems, deleteStatement, type Deletion } from "./deletions.ts";
import { callsImport } from "./is-unused.ts";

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
  if (providedValue(value, file)) return true;
  const memoised = callsImport(value, "react", /^useMemo$/, file) ? value.arguments : undefined;
  if (memoised) {
    const [compute, ...others] = memoised;
    return (
      compute?.type === "ArrowFunctionExpression" &&
      [compute.body, ...others].every((each) => hasNoEffect(each, file))
    );
  }
  // These only set a value aside for a component.
  const setsAside = callsImport(
    value,
    "react",
    /^(use(State|Ref|Callback|Context|Transition)|lazy|createContext)$/,
    file,
  );
  if (!setsAside && !callsImport(value, "vue", /^(ref|shallowRef|reactive|computed)$/, file))
    return hasNoEffect(value, file);
  // `useState` calls a function that it is given.
  const mayCall =
    callsImport(value, "react", /State/, file) &&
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

const action =
  /^(define|set|add|spyOn|render|mount|listen|subscribe|register|push|write|exec|run|insert|update|delete|remove|save|send|dispatch|emit|log|init)(?![a-z])/;
const query = /^(get|is|has|find|read|load|parse|json|text|count|list|select)(?![a-z])/;

/** A call made for its result would, as a statement, only hide that it is dead code. Its name tells which it is. */
function keepValue(statement: TSESTree.Node, value: TSESTree.Node, file: LintedFile): Deletion {
  const call = value.type === "AwaitExpression" ? value.argument : value;
  if (call.type !== "CallExpression") return EFFECT;
  const names = namesCalledIn(call);
  const [last] = names;
  if (!last) return EFFECT;
  const doesSomething =
    call === value
      ? action.test(last.name) || hasStatementForEffect(last, call, file)
      : names.some(({ name }) => action.test(name)) || !names.some(({ name }) => query.test(name));
  if (!doesSomething) return EFFECT;
  const first = file.code?.getFirstToken(value);
  const isBare =
    file.code?.getTokenBefore(value)?.value === "=" &&
    /^(?!(function|class|let|async)$)[\w$]+$/.test(first?.value ?? "");
  return isBare ? [{ range: [statement.range[0], value.range[0]], text: "" }] : EFFECT;
}

/** Those of a chain such as `from(table).select().single()`, the last first. */
function namesCalledIn(node: TSESTree.Node): TSESTree.Identifier[] {
  if (node.type !== "CallExpression") return [];
  const { callee } = node;
  if (callee.type !== "MemberExpression") return callee.type === "Identifier" ? [callee] : [];
  return callee.property.type === "Identifier" ? [callee.property, ...namesCalledIn(callee.object)] : [];
}

/** Whether the callee is a function of this file that calls or assigns something for its own sake. */
function hasStatementForEffect(
  name: TSESTree.Identifier,
  call: TSESTree.CallExpression,
  file: LintedFile,
): boolean {
  const declared =
    call.callee === name && !/^use[A-Z]/.test(name.name) ? variableOf(name, file)?.defs[0]?.node : undefined;
  const owner = declared?.type === "VariableDeclarator" ? (declared.init ?? undefined) : declared;
  return (
    isFunction(owner) &&
    owner.body.type === "BlockStatement" &&
    owner.body.body.some(({ type }) => type === "ExpressionStatement")
  );
}
