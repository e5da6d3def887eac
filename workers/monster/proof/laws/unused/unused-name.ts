import type { TSESTree } from "@typescript-eslint/utils";
import { hasMarkup, isComponent } from "../../facts/components.ts";
import { hasNoEffect } from "../../facts/effects.ts";
import { isFunction, variableOf, type Variable } from "../../facts/variables.ts";
import type { LintedFile } from "../../linted-file.ts";
import type { Law } from "../law.ts";
import { deleteAssignment, deleteDeclarator } from "./declarators.ts";
import { deleteStatement, type Deletion } from "./deletions.ts";
import { deleteImports } from "./imports.ts";
import { laterWrites, possibleUse } from "./is-unused.ts";
import { deleteParameter } from "./parameters.ts";
import { deleteElement, deleteProperties } from "./patterns.ts";

/** A name that nothing reads can go, as long as every effect of computing its value stays. */
export const unusedName: Law = (node, file) => {
  const variable = node.type === "Identifier" ? variableOf(node, file) : undefined;
  const deletion = variable?.identifiers[0] === node ? deletionOf(variable, file) : [];
  return typeof deletion === "string" || deletion.length === 0 ? [] : [deletion];
};

export function deletionOf(variable: Variable, file: LintedFile): Deletion {
  const [name] = variable.identifiers;
  const use = possibleUse(variable, file);
  if (use !== undefined || !name) return use ?? [];
  const writes = laterWrites(variable);
  if (name.parent.type === "VariableDeclarator") {
    const parts = [
      deleteDeclarator(name.parent, file),
      ...writes.map((write) => deleteAssignment(write, file)),
    ];
    const edits = parts.flatMap((part) => (typeof part === "string" ? [] : part));
    // Two neighbouring statements may each have taken the blank line between them.
    const trimmed = edits.map(({ range: [start, end], text }, index) => ({
      range: [Math.max(start, edits[index - 1]?.range[1] ?? 0), end] as const,
      text,
    }));
    const isInOrder = writes.every((write, index) => write.range[0] > (writes[index - 1] ?? name).range[0]);
    return (
      parts.find((part) => typeof part === "string") ??
      (isInOrder ? trimmed : "it is assigned before its declaration")
    );
  }
  if (writes.length > 0) return "it is assigned to";
  return name.parent.type.startsWith("Import")
    ? deleteImports(name.parent.parent as TSESTree.ImportDeclaration, file)
    : deleteBinding(name, file);
}

function deleteBinding(name: TSESTree.Identifier, file: LintedFile): Deletion {
  const part =
    name.parent.type === "AssignmentPattern" || name.parent.type === "RestElement" ? name.parent : name;
  const holder = part.parent;
  if (holder.type === "Property")
    return deleteProperties(holder.parent as TSESTree.ObjectPattern, name, file);
  if (holder.type === "ObjectPattern") return deleteProperties(holder, name, file);
  if (holder.type === "ArrayPattern") return deleteElement(holder, part, file);
  if (holder.type === "CatchClause") {
    const end = file.code?.getTokenBefore(holder.body)?.range[1] ?? holder.body.range[0];
    return [{ range: [holder.range[0], end], text: "catch" }];
  }
  if (isFunction(holder) && holder.id !== name) {
    if (part.type === "AssignmentPattern" && !hasNoEffect(part.right, file))
      return "its default may have an effect";
    return deleteParameter(holder, part, file, { isFree: isComponent(holder) && hasMarkup(holder, file) });
  }
  const isInert =
    /^TS(TypeAlias|Interface)Declaration$/.test(holder.type) ||
    (holder.type === "ClassDeclaration" && hasNoEffect(holder, file)) ||
    // In a plain block of sloppy code, a function is visible outside it too.
    (holder.type === "FunctionDeclaration" &&
      (holder.parent.type === "Program" || isFunction(holder.parent.parent)));
  return isInert ? deleteStatement(holder, file) : "declaring it may have an effect";
}
