import { hasHiddenUses } from "../facts/hidden-uses.ts";
import { contains } from "../facts/variables.ts";
import type { Law } from "./law.ts";

/** Braces around a case change nothing if its declarations are used only inside it. */
export const caseBlock: Law = (node, file) => {
  if (node.type !== "SwitchCase" || !file.code) return [];
  const [first, last] = [node.consequent[0], node.consequent.at(-1)];
  const colon = first && file.code.getTokenBefore(first);
  if (!first || !last || !colon || node.consequent.some(({ type }) => type === "FunctionDeclaration"))
    return [];
  const body = { range: [first.range[0], last.range[1]] as const };
  const declared = node.consequent
    .filter((statement) => statement.type !== "VariableDeclaration" || statement.kind !== "var")
    .flatMap((statement) => file.code?.scopeManager?.getDeclaredVariables(statement) ?? []);
  const isUsedOutside = declared.some(
    (variable) =>
      hasHiddenUses(variable, file) ||
      variable.references.some(({ identifier }) => !contains(body, identifier)),
  );
  if (declared.length === 0 || isUsedOutside) return [];

  const indent = /^\s*/.exec(file.code.lines[node.loc.start.line - 1] ?? "")?.[0] ?? "";
  const newline = /\r?\n/.exec(file.text)?.[0] ?? "\n";
  const end =
    file.code.getCommentsAfter(last).findLast(({ loc }) => loc.start.line === last.loc.end.line)?.range[1] ??
    last.range[1];
  const closing =
    last.loc.end.line === node.loc.start.line && end === last.range[1] ? " }" : `${newline}${indent}}`;
  return [
    [
      { range: colon.range, text: ": {" },
      { range: [end, end], text: closing },
    ],
  ];
};
