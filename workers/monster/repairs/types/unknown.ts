import type TypeScript from "typescript";
import { isOn, type TypedFile } from "../../types/typed-file.ts";
import type { Proposal } from "../repair.ts";
import { outsideParentheses } from "./flow.ts";
import { referencesTo } from "./references.ts";
import { replace, retype, withoutAnnotation } from "./retype.ts";
import { givenTo } from "./shown-type.ts";
import { meansUnknown } from "./uses.ts";

type Node = TypeScript.Node;

const FEW_PROPERTIES = 4;

/** Writes `unknown` where the code never looks into the value. */
export function withUnknown(typed: TypedFile, any: Node, holder: Node, flow: readonly Node[]): Proposal[] {
  const { ts } = typed;
  const isBare = any.parent === holder;
  if (isBare && ts.isAssertionExpression(holder)) {
    const isFirstOfTwo = ts.isAsExpression(outsideParentheses(typed, holder).parent);
    if (!isFirstOfTwo) return [];
  }
  // What a literal holds is there to see.
  const value = ts.isAssertionExpression(holder)
    ? holder.expression
    : isBare && ts.isVariableDeclaration(holder) && holder.initializer;
  if (
    value &&
    (ts.isArrayLiteralExpression(value) ||
      (ts.isObjectLiteralExpression(value) && ts.isVariableDeclaration(holder)))
  )
    return [];
  if (ts.isUnionTypeNode(any.parent) || ts.isIntersectionTypeNode(any.parent)) return [];
  // The compiler lets a function for fewer values stand in here, so `unknown` would promise too much.
  if (ts.isParameter(holder) && !("body" in holder.parent && holder.parent.body))
    if (
      !ts.isFunctionTypeNode(holder.parent) ||
      !holder.dotDotDotToken ||
      !isOn(typed, "strictFunctionTypes")
    )
      return [];
  if (!meansUnknown(typed, flow) || (isBare && hasOneShape(typed, holder, flow))) return [];
  const isImplied = ts.isCatchClause(holder.parent) && isOn(typed, "useUnknownInCatchVariables");
  return [
    retype(
      typed,
      [isImplied ? withoutAnnotation(any as TypeScript.TypeNode) : replace(any, "unknown")],
      flow,
    ),
  ];
}

/** A value that is always the same kind of record, and is never tested, is not unknown. Its type only lacks a name. */
function hasOneShape(typed: TypedFile, holder: Node, flow: readonly Node[]): boolean {
  const { ts } = typed;
  const types = new Set((givenTo(typed, holder) ?? []).map(({ type }) => type));
  const records = [...types].filter(
    (type) =>
      type.flags & ts.TypeFlags.Object &&
      type.getProperties().length > FEW_PROPERTIES &&
      !type.getNumberIndexType(),
  );
  return (
    types.size === 1 && records.length === 1 && !flow.some(({ parent }) => ts.isTypeOfExpression(parent))
  );
}

/** For an object literal that is filled key by key. */
export function asRecord(typed: TypedFile, any: Node, flow: readonly Node[]): Proposal[] {
  const { ts } = typed;
  const { parent: variable } = any;
  if (!ts.isVariableDeclaration(variable) || !variable.initializer) return [];
  if (!ts.isObjectLiteralExpression(variable.initializer)) return [];
  const whole: Node[] = [variable.name, ...referencesTo(typed, variable.name)];
  const isRead = ({ parent }: Node): boolean =>
    ts.isPropertyAccessExpression(parent) || ts.isElementAccessExpression(parent);
  const isFilled = whole.some(
    (use) => isRead(use) && ts.isBinaryExpression(use.parent.parent) && use.parent.parent.left === use.parent,
  );
  const values = flow.filter((node) => !whole.includes(node));
  return isFilled && meansUnknown(typed, values)
    ? [retype(typed, [replace(any, "Record<string, unknown>")], flow)]
    : [];
}
