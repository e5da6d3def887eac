import type { TSESTree } from "@typescript-eslint/utils";
import { isPlainCallback } from "../facts/callbacks.ts";
import { textOf, type LintedFile } from "../linted-file.ts";
import type { Law } from "./law.ts";

/** An arrow differs from a function in `this`, `arguments` and `new`, and a plain callback meets none of them. */
export const functionForm: Law = (node, file) => {
  if (node.type !== "FunctionExpression" || node.id || node.generator || !isPlainCallback(node, file))
    return [];
  const tokens = file.code?.getTokens(node) ?? [];
  if (tokens.some(({ value }) => /^(this|arguments|super|eval|target|yield)$/.test(value))) return [];
  const keyword = tokens.find(({ value }) => value === "function");
  if (!keyword || (!node.async && usesAwaitAsName(node, file))) return [];
  return [
    [
      { range: keyword.range, text: "" },
      { range: [headEnd(node, file), node.body.range[0]], text: " => " },
    ],
  ];
};

const usesAwaitAsName = (node: TSESTree.Node, file: LintedFile): boolean =>
  /\bawait\b/.test(textOf(file, node));

const headEnd = ({ body }: TSESTree.FunctionExpression, { code }: LintedFile): number =>
  code?.getTokenBefore(body)?.range[1] ?? body.range[0];
