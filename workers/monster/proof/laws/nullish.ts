import type { TSESTree } from "@typescript-eslint/utils";
import type { Edit } from "../../../text-edits.ts";
import { isPlainProperty } from "../facts/effects.ts";
import { isNullish, kindsOf, type Kind } from "../facts/value-kinds.ts";
import { textOf, type LintedFile } from "../linted-file.ts";
import { replaceOperator, type Law } from "./law.ts";

/** The missing values that an expression can have, if all its other values are objects and so never falsy. */
function missingKinds(node: TSESTree.Node, file: LintedFile): Kind[] | undefined {
  const kinds = kindsOf(node, file);
  return kinds?.every((kind) => kind === "object" || isNullish(kind)) ? kinds.filter(isNullish) : undefined;
}

/** `||` and `??` differ on falsy values that are not missing, unless the default is that very value. */
export const nullishDefault: Law = (node, file) => {
  if (node.type !== "LogicalExpression" || node.operator !== "||") return [];
  const present = kindsOf(node.left, file)?.filter((kind) => kind !== "object" && !isNullish(kind));
  const fallback = node.right.type === "Literal" ? node.right.value : undefined;
  const isOnlyFalsyValue = (fallback === "" || fallback === false) && present?.join() === typeof fallback;
  if (present?.length !== 0 && !isOnlyFalsyValue) return [];
  const operator = replaceOperator(node, "??", file);
  // `??` cannot stand beside `||` or `&&` without parentheses.
  const wrapped = [node, node.left, node.right].filter(
    (each) => (each === node ? node.parent : each).type === "LogicalExpression",
  );
  const wrapping = wrapped.flatMap(({ range: [start, end] }): Edit[] => [
    { range: [start, start], text: "(" },
    { range: [end, end], text: ")" },
  ]);
  return [[...operator, ...wrapping]];
};

/** `a && a.b` gives `a` where `a?.b` gives undefined, so `a` may be null only where just truth matters. */
export const optionalChain: Law = (node, file) => {
  if (!isAnd(node) || isAnd(node.parent)) return [];
  const operands = operandsOf(node);
  const kept: { text: string; source: TSESTree.Node }[] = [];
  for (const operand of operands) {
    const [last, text] = [kept.at(-1), textOf(file, operand)];
    const prefix = last && textOf(file, last.source);
    const rest = prefix !== undefined && text.startsWith(prefix) ? text.slice(prefix.length) : "";
    const missing =
      last &&
      /^(\??\.|[[(])/.test(rest) &&
      isChain(operand) &&
      isStable(last.source, file) &&
      missingKinds(last.source, file);
    if (!last || !missing || (missing.includes("null") && !isTest(node)))
      kept.push({ text, source: operand });
    else Object.assign(last, { source: operand, text: `${last.text}?.${rest.replace(/^\??\./, "")}` });
  }
  if (kept.length === operands.length) return [];
  const texts = kept.map(({ text, source }) =>
    /^(Logical|Conditional|Assignment|Sequence|Arrow|Yield)/.test(source.type) ? `(${text})` : text,
  );
  return [[{ range: node.range, text: texts.join(" && ") }]];
};

const isAnd = (node: TSESTree.Node): node is TSESTree.LogicalExpression =>
  node.type === "LogicalExpression" && node.operator === "&&";
const operandsOf = (node: TSESTree.Node): TSESTree.Node[] =>
  isAnd(node) ? [...operandsOf(node.left), ...operandsOf(node.right)] : [node];
const isChain = ({ type }: TSESTree.Node): boolean => /^(Member|Call|Chain)Expression$/.test(type);

/** It is read twice before, and once after. */
function isStable(node: TSESTree.Node, file: LintedFile): boolean {
  if (node.type !== "MemberExpression") return node.type === "Identifier" || node.type === "ThisExpression";
  return (
    !node.computed && isPlainProperty(node.object, node.property.name, file) && isStable(node.object, file)
  );
}

function isTest(node: TSESTree.Node): boolean {
  const { parent } = node;
  if (parent?.type === "LogicalExpression")
    return (parent.operator !== "&&" && parent.left === node) || isTest(parent);
  if (parent?.type === "UnaryExpression") return parent.operator === "!";
  if (parent?.type === "ExpressionStatement") return true;
  return parent !== undefined && parent.type !== "SwitchCase" && "test" in parent && parent.test === node;
}
