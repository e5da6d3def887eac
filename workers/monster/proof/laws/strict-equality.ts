import { isNullish, kindsOf } from "../facts/value-kinds.ts";
import { replaceOperator, type Law } from "./law.ts";

/** `==` converts nothing when both sides are of one kind. One of them may also be missing, but not both. */
export const strictEquality: Law = (node, file) => {
  if (node.type !== "BinaryExpression" || !/^[!=]=$/.test(node.operator)) return [];
  const [left, right] = [kindsOf(node.left, file), kindsOf(node.right, file)];
  if (!left || !right || (left.some(isNullish) && right.some(isNullish))) return [];
  const kinds = [left, right].map((side) => side.filter((kind) => !isNullish(kind)).join());
  // `== null` is written to catch what the types do not foresee.
  return kinds[0] === kinds[1] && /^\w+$/.test(kinds[0] ?? "")
    ? [replaceOperator(node, `${node.operator}=`, file)]
    : [];
};
