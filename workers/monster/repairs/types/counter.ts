import type TypeScript from "typescript";
import type { TypedFile } from "../../types/typed-file.ts";
import type { Proposal } from "../repair.ts";
import { referencesTo } from "./references.ts";
import { replace, retype } from "./retype.ts";

type Node = TypeScript.Node;

/** For the accumulator of a `reduce` that starts with `{}` and adds up numbers by key. */
export function withCounterType(typed: TypedFile, any: Node, flow: readonly Node[]): Proposal[] {
  const { ts, checker } = typed;
  const { parent: parameter } = any;
  if (!ts.isParameter(parameter) || parameter.parent.parameters[0] !== parameter) return [];
  const call = parameter.parent.parent;
  const isReduce = ts.isCallExpression(call) && call.expression.getText().endsWith(".reduce");
  if (!isReduce || call.arguments[1]?.getText() !== "{}") return [];

  const entries = referencesTo(typed, parameter.name)
    .map(({ parent }) => parent)
    .filter((each) => !ts.isReturnStatement(each));
  const isNumber = (value: Node): boolean => {
    if (ts.isParenthesizedExpression(value)) return isNumber(value.expression);
    if (ts.isBinaryExpression(value) && /^(\+|\|\||\?\?)$/.test(value.operatorToken.getText()))
      return isNumber(value.left) && isNumber(value.right);
    return (
      entries.includes(value) || (checker.getTypeAtLocation(value).flags & ts.TypeFlags.NumberLike) !== 0
    );
  };
  const written = entries.flatMap((entry) => {
    const { parent } = entry;
    const assigns =
      ts.isBinaryExpression(parent) && /^(\+|\|\||\?\?)?=$/.test(parent.operatorToken.getText());
    return assigns && parent.left === entry ? parent.right : [];
  });
  return entries.every(ts.isElementAccessExpression) && written.length > 0 && written.every(isNumber)
    ? [retype(typed, [replace(any, "Record<string, number>")], flow)]
    : [];
}
