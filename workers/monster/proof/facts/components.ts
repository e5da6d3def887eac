import type { TSESTree } from "@typescript-eslint/utils";
import { textOf, type LintedFile } from "../linted-file.ts";
import { ancestorsOf, isFunction, type FunctionNode } from "./variables.ts";

/** By React's convention. It is always given its props. */
export function isComponent(node: FunctionNode): boolean {
  const name = node.id ?? (node.parent.type === "VariableDeclarator" ? node.parent.id : undefined);
  return node.params.length <= 1 && name?.type === "Identifier" && /^[A-Z][a-z]/.test(name.name);
}

export const hasMarkup = (node: TSESTree.Node, file: LintedFile): boolean =>
  file.code?.getTokens(node).some(({ type }) => type.startsWith("JSX")) === true;

/** Whether code runs as a component renders, outside any `try`. A failed read there is a crash and nothing else. */
export function isRendering(node: TSESTree.Node, file: LintedFile): boolean {
  const runsAtOnce = ({ parent }: TSESTree.Node): boolean =>
    parent?.type === "CallExpression" && /(\.map|\buseMemo)$/.test(textOf(file, parent.callee));
  const owner = ancestorsOf(node).find(
    (each) => each.type === "TryStatement" || (isFunction(each) && (each.async || !runsAtOnce(each))),
  );
  return isFunction(owner) && !owner.async && isComponent(owner) && hasMarkup(owner, file);
}
