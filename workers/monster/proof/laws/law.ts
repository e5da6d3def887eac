import type { TSESTree } from "@typescript-eslint/utils";
import type { Edit } from "../../../text-edits.ts";
import type { LintedFile } from "../linted-file.ts";

/**
 * The ways to rewrite a node that keep its meaning, with their conditions checked at this very place.
 * `proposed` is the fix being judged, for a law that allows too many rewrites to list.
 */
export type Law = (node: TSESTree.Node, file: LintedFile, proposed: Edit[]) => Edit[][];

/** The edit of the operator between two operands, which may stand in parentheses. */
export function replaceOperator(
  node: TSESTree.BinaryExpression | TSESTree.LogicalExpression,
  text: string,
  { code }: LintedFile,
): Edit[] {
  const token = code?.getTokenAfter(node.left, ({ value }) => value === node.operator);
  return token ? [{ range: token.range, text }] : [];
}
