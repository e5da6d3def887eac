import path from "node:path";
import type TypeScript from "typescript";
import type { TypedFile } from "../../types/typed-file.ts";
import type { LintedFile } from "../../proof/linted-file.ts";
import { referencesTo, topStatementOf } from "./references.ts";

type Node = TypeScript.Node;

export const UNSEEN_USERS = "an export may depend on it, and the type check cannot see all users of that";

/** Whether code that no type check covers may rely on the type that is written here. */
export function hasUnseenUsers(typed: TypedFile, node: Node, { path: file, tracked }: LintedFile): boolean {
  const { ts, project } = typed;
  const isPrivate = (each: Node): boolean =>
    ts.isClassElement(each) && (ts.getCombinedModifierFlags(each) & ts.ModifierFlags.Private) !== 0;
  const isBody = (each: Node): boolean =>
    (each.parent as { body?: Node } | undefined)?.body === each && ts.isFunctionLike(each.parent);
  if (ts.findAncestor(node, (each) => isBody(each) || isPrivate(each))) return false;
  const names = exportedNames(typed, topStatementOf(typed, node), new Set());
  if (names.length === 0) return false;
  if (tracked.hasUnseenUsers(file)) return true;
  const module = `/${path.basename(file.replace(/([\\/]index)?(\.d)?\.\w+$/, ""))}`;
  return tracked
    .sources()
    .some(
      ([other, text]) =>
        !project.checks(other) && text.includes(module) && names.some((name) => text.includes(name)),
    );
}

/** The exports through which a statement's types show. */
function exportedNames(typed: TypedFile, statement: Node, seen: Set<Node>): string[] {
  const { ts, source } = typed;
  if (seen.has(statement)) return [];
  seen.add(statement);
  const declarations = ts.isVariableStatement(statement)
    ? statement.declarationList.declarations
    : [statement];
  return [...declarations].flatMap((declaration) => {
    const { name } = declaration as TypeScript.NamedDeclaration;
    const isExported =
      ts.isExportAssignment(statement) ||
      ts.isModuleDeclaration(statement) ||
      ts.getCombinedModifierFlags(declaration as TypeScript.Declaration) & ts.ModifierFlags.Export;
    if (isExported || !ts.isExternalModule(source)) return [name?.getText() ?? ""];
    return (name ? referencesTo(typed, name) : [])
      .filter((use) => use.getSourceFile() === source && !ts.findAncestor(use, ts.isBlock))
      .flatMap((use) =>
        ts.isExportSpecifier(use.parent)
          ? [use.text]
          : exportedNames(typed, topStatementOf(typed, use), seen),
      );
  });
}
