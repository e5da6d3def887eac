import type { TSESTree } from "@typescript-eslint/utils";
import { nodesAt, textOf } from "../proof/linted-file.ts";
import { layoutAt } from "./layout.ts";
import type { Repair } from "./repair.ts";

const isAction = ({ type }: TSESTree.Node): boolean =>
  /^(Call|Chain|Assignment|Await|Update)Expression$/.test(type);

/** `ready && start()` and `on ? show() : hide()` become the `if` that they stand for. */
export const expressionStatement: Repair = {
  rules: /(^|\/)no-unused-expressions$/,
  propose({ range: [start] }, file) {
    const statement = nodesAt(file, [start, start]).findLast(
      (node) => node.type === "ExpressionStatement" && node.range[0] === start,
    );
    const node = statement?.type === "ExpressionStatement" ? statement.expression : undefined;
    const parts =
      node?.type === "ConditionalExpression"
        ? [node.test, node.consequent, node.alternate]
        : node?.type === "LogicalExpression" && node.operator === "&&"
          ? [node.left, node.right]
          : [];
    const indent = file.text.slice(file.text.lastIndexOf("\n", start) + 1, start);
    if (!statement || parts.length === 0 || !parts.slice(1).every(isAction))
      return "the expression may be a slip";
    if (indent.trim() || parts.some(({ loc }) => loc.start.line < loc.end.line))
      return "it would have to be laid out anew";

    const [test, first, second] = parts.map((part) => textOf(file, part));
    const end = textOf(file, statement).endsWith(";") ? ";" : "";
    const { newline, step } = layoutAt(file.text, start);
    const block = (action: string | undefined): string => `{${newline}${step}${action}${end}${newline}}`;
    const text = second
      ? `if (${test}) ${block(first)} else ${block(second)}`
      : `if (${test}) ${first}${end}`;
    return [{ edits: [{ range: statement.range, text }] }];
  },
};
