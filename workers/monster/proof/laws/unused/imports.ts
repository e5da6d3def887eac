import type { TSESTree } from "@typescript-eslint/utils";
import { isDeclarationFile, isScriptFile } from "../../../../../checkout/source-files.ts";
import type { LintedFile } from "../../linted-file.ts";
import { deleteItems, deleteStatement, type Deletion } from "./deletions.ts";
import { isDispensable } from "./is-unused.ts";

/** Deletes all the unused names of one import. The prover sees to it that no module stops running. */
export function deleteImports(node: TSESTree.ImportDeclaration, file: LintedFile): Deletion {
  const { specifiers } = node;
  const unused = specifiers.filter(({ local }) => isDispensable(local, file));
  if (unused.length < specifiers.length) return deleteSpecifiers(node, new Set(unused), file);
  return keepsModule(node, file) ? deleteStatement(node, file) : "without it the file would be a script";
}

function deleteSpecifiers(
  { specifiers, source }: TSESTree.ImportDeclaration,
  unused: Set<TSESTree.Node>,
  file: LintedFile,
): Deletion {
  const named = specifiers.filter(({ type }) => type === "ImportSpecifier");
  const [first, second] = specifiers;
  if (!first || named.length === specifiers.length) return deleteItems(named, unused, file);
  if (unused.has(first)) {
    const rest = file.code?.getTokenAfter(first, 1);
    return rest ? [{ range: [first.range[0], rest.range[0]], text: "" }] : [];
  }
  if (second && specifiers.slice(1).every((each) => unused.has(each)))
    return [
      { range: [first.range[1], file.code?.getTokenBefore(source, 1)?.range[1] ?? first.range[1]], text: "" },
    ];
  return deleteItems(named, unused, file);
}

/** Of several unused imports the last one decides, so that two deletions cannot take all between them. */
function keepsModule(node: TSESTree.ImportDeclaration, file: LintedFile): boolean {
  const others = (node.parent as TSESTree.Program).body.filter(
    (each) => each !== node && /^(Import|Export)/.test(each.type),
  );
  const stays = (each: TSESTree.Node): boolean =>
    each.type !== "ImportDeclaration" ||
    each.range[0] > node.range[0] ||
    each.specifiers.length === 0 ||
    !each.specifiers.every(({ local }) => isDispensable(local, file));
  if (others.some(stays) || !isScriptFile(file.path)) return true;
  const isModuleAnyway = /\.m[jt]s$/.test(file.path) || file.tracked.isInModulePackage(file.path);
  return isModuleAnyway && !isDeclarationFile(file.path) && !/\bdeclare\s+(module|global)\b/.test(file.text);
}
