import { variableOf } from "../facts/variables.ts";
import type { Law } from "./law.ts";

/** Globals that are the very same value as a property of `Number`. */
const aliases = new Map([
  ["parseInt", "Number.parseInt"],
  ["parseFloat", "Number.parseFloat"],
  ["NaN", "Number.NaN"],
]);

export const standardAlias: Law = (node, file) => {
  const alias = node.type === "Identifier" && aliases.get(node.name);
  if (!alias || variableOf(node, file) || variableOf({ ...node, name: "Number" }, file)) return [];
  const { parent } = node;
  const isName =
    parent.type === "Property"
      ? parent.key === node
      : parent.type === "MemberExpression" && parent.object !== node;
  return isName ? [] : [[{ range: node.range, text: alias }]];
};
