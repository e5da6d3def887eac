import type { TSESTree } from "@typescript-eslint/utils";
import { isPrimitive, kindsOf } from "../facts/value-kinds.ts";
import { textOf, type LintedFile } from "../linted-file.ts";
import type { Law } from "./law.ts";

/** `+` asks an object for `valueOf` and a template asks for `toString`, so they agree only on primitives. */
export const template: Law = (node, file) => {
  if (!isConcatenation(node, file) || isConcatenation(node.parent, file)) return [];
  const parts = partsOf(node, file);
  // At the start of a statement, a template would tag the line before it.
  const starts = file.code?.getTokenBefore(node);
  const mayJoin = starts && starts.loc.end.line < node.loc.start.line && /[\w$)\]}"'`]$/.test(starts.value);
  // One that was split over lines would become one long line.
  if (mayJoin || node.loc.start.line < node.loc.end.line || !parts.every((part) => isPrimitive(part, file)))
    return [];
  return [
    [
      {
        range: node.range,
        text: `\`${parts.map((part, index) => inTemplate(part, parts[index + 1], file)).join("")}\``,
      },
    ],
  ];
};

function isConcatenation(node: TSESTree.Node, file: LintedFile): node is TSESTree.BinaryExpression {
  return (
    node.type === "BinaryExpression" && node.operator === "+" && kindsOf(node, file)?.join() === "string"
  );
}

const partsOf = (node: TSESTree.Node, file: LintedFile): TSESTree.Node[] =>
  isConcatenation(node, file) ? [...partsOf(node.left, file), ...partsOf(node.right, file)] : [node];

function inTemplate(part: TSESTree.Node, next: TSESTree.Node | undefined, file: LintedFile): string {
  const text = textOf(file, part);
  if (!isText(part)) return `\${${text}}`;
  const escaped = (found: string): string =>
    /^\\["']$/.test(found) ? found.slice(1) : found.startsWith("\\") ? found : `\\${found}`;
  const inner =
    part.type === "Literal" ? text.slice(1, -1).replaceAll(/\\[^]|`|\$\{/g, escaped) : text.slice(1, -1);
  // A final dollar sign must not meet a brace that starts the next part.
  const meetsBrace = next && isText(next) && !/^.[^{"'`]/s.test(textOf(file, next));
  return meetsBrace ? inner.replace(/(?<!\\)((?:\\\\)*)\$$/, "$1\\$") : inner;
}

const isText = (part: TSESTree.Node): boolean =>
  part.type === "TemplateLiteral" || (part.type === "Literal" && typeof part.value === "string");
