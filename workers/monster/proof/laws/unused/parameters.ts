import type { TSESTree } from "@typescript-eslint/utils";
import type { Edit } from "../../../../text-edits.ts";
import { isPlainCallback } from "../../facts/callbacks.ts";
import { hasNoEffect } from "../../facts/effects.ts";
import { hasHiddenUses, isModule, variableOf, type FunctionNode } from "../../facts/variables.ts";
import { textOf, type LintedFile } from "../../linted-file.ts";
import type { Deletion } from "./deletions.ts";

/**
 * Deletes a last parameter where nobody can see the function's `length`: it is a plain callback, or it is only ever
 * called, by its name and in this file. Those calls lose the argument. `isFree` says that its callers need no care.
 */
export function deleteParameter(
  owner: FunctionNode,
  parameter: TSESTree.Node,
  file: LintedFile,
  { isFree = false } = {},
): Deletion {
  const index = owner.params.indexOf(parameter as TSESTree.Parameter);
  if (index !== owner.params.length - 1) return "a later parameter needs its place";
  if (/\barguments\b/.test(textOf(file, owner))) return "`arguments` may read it";
  const statement = [owner, owner.parent, owner.parent.parent].flatMap((each) =>
    each ? (file.code?.getCommentsBefore(each) ?? []) : [],
  );
  if (statement.some(({ value }) => value.includes("@param"))) return "a doc comment names it";

  const calls = isFree || isPlainCallback(owner, file) ? [] : callsOf(owner, file);
  if (!calls) return "callers can see the function's signature";
  const edits = [[owner.params], ...calls.map((call) => [call.arguments])].map(([list = []]) =>
    deleteFrom(list, index, file),
  );
  const passed = calls.flatMap((call) => call.arguments);
  if (
    passed.some(({ type }) => type === "SpreadElement") ||
    !calls.every((call) => call.arguments.slice(index).every((each) => hasNoEffect(each, file)))
  )
    return "computing its argument may have an effect";
  return edits.every((each) => each !== undefined) ? edits.flat() : "a comment or a bracket is in the way";
}

function callsOf(owner: FunctionNode, file: LintedFile): TSESTree.CallExpression[] | undefined {
  const holder = owner.type === "FunctionDeclaration" ? owner : owner.parent;
  const name =
    (holder.type === "VariableDeclarator" && !owner.id) || holder === owner
      ? (holder as FunctionNode).id
      : undefined;
  const variable = name?.type === "Identifier" ? variableOf(name, file) : undefined;
  const isExported = [holder.parent, holder.parent?.parent].some((each) => each?.type.startsWith("Export"));
  if (!variable || isExported || variable.defs.length > 1 || hasHiddenUses(variable, file)) return undefined;
  if ((variable.scope.block.type === "Program" && !isModule(file)) || /^[A-Z]/.test(variable.name))
    return undefined;
  const uses = variable.references
    .map(({ identifier }) => identifier)
    .filter((identifier) => identifier !== name);
  const calls = uses.flatMap(({ parent }, index) =>
    parent.type === "CallExpression" && parent.callee === uses[index] ? parent : [],
  );
  return calls.length === uses.length ? calls : undefined;
}

/** Deletes the items of a list in parentheses from an index on. */
function deleteFrom(
  list: readonly TSESTree.Node[],
  index: number,
  { code, text }: LintedFile,
): Edit[] | undefined {
  const [first, last, previous] = [list[index], list.at(-1), list[index - 1]];
  if (!first || !last) return [];
  const [before, after] = [
    code?.getTokenBefore(first),
    code?.getTokenAfter(last, ({ value }) => value !== ","),
  ];
  if (after?.value === "=>") return [{ range: first.range, text: "()" }];
  if (!before || !after) return undefined;
  const range = previous
    ? ([previous.range[1], last.range[1]] as const)
    : ([before.range[1], after.range[0]] as const);
  const gaps = text.slice(range[0], first.range[0]) + text.slice(last.range[1], after.range[0]);
  const isWrapped =
    !previous && first.parent?.type === "CallExpression" && code?.getLastToken(first.parent) !== after;
  return /[^\s,]/.test(gaps) || isWrapped ? undefined : [{ range, text: "" }];
}
