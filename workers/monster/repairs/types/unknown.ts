import type TypeScript from "typescript";
import type { Edit } from "../../../text-edits.ts";
import { isAny, isInformative } from "../../types/holds-any.ts";
import { isOn, type TypedFile } from "../../types/typed-file.ts";
import type { Proposal } from "../repair.ts";
import { flowFrom, outsideParentheses } from "./flow.ts";
import { valuesGivenTo, valuesPushedTo } from "./given-values.ts";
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
  if (isListOfData(typed, any, holder, flow) || isHandedBack(typed, holder)) return [];
  if (!meansUnknown(typed, flow) || (isBare && hasOneShape(typed, holder, flow))) return [];
  if (isPlaceholder(typed, holder) || (isBare && leavesAnyBeside(typed, holder))) return [];
  return [retype(typed, [asUnknown(typed, any)], flow)];
}

/** Beside a parameter that must stay `any`, an `unknown` is half a change. */
function leavesAnyBeside(typed: TypedFile, holder: Node): boolean {
  const { ts } = typed;
  const owner = ts.isParameter(holder) ? holder.parent : holder;
  return (
    ts.isFunctionLike(owner) &&
    owner.parameters.some(
      (each) =>
        each.type?.kind === ts.SyntaxKind.AnyKeyword && !meansUnknown(typed, flowFrom(typed, [each.name])),
    )
  );
}

/** Only a list that is handed on as it is, as a query's parameters are, holds values of any kind. */
function isListOfData(typed: TypedFile, any: Node, holder: Node, flow: readonly Node[]): boolean {
  const { ts, checker } = typed;
  const isList = ts.isArrayTypeNode(any.parent) || any.parent.getText() === "Array<any>";
  if (!isList || (ts.isParameter(holder) && holder.dotDotDotToken) || ts.isTypeParameterDeclaration(holder))
    return false;
  const { name } = holder as TypeScript.NamedDeclaration;
  if (!name || valuesPushedTo(typed, name).some(({ node }) => ts.isObjectLiteralExpression(node)))
    return true;
  const isHandedOn = (use: Node): boolean => {
    const { parent } = use;
    const isArgument = ts.isCallOrNewExpression(parent) && parent.expression !== use;
    return (
      ts.isSpreadElement(parent) ||
      (isArgument && !isAny(typed, checker.getTypeAtLocation(parent.expression)))
    );
  };
  return !flow.some(isHandedOn);
}

/** A caught value may be `unknown` without saying so. */
export function asUnknown(typed: TypedFile, any: Node): Edit {
  const isImplied = typed.ts.isCatchClause(any.parent.parent) && isOn(typed, "useUnknownInCatchVariables");
  return isImplied ? withoutAnnotation(any as TypeScript.TypeNode) : replace(any, "unknown");
}

/**
 * A state or a context exists to be read, so it holds `unknown` only if it is given an error or such a value.
 * A member whose values all have one type is not unknown either.
 */
function isPlaceholder(typed: TypedFile, holder: Node): boolean {
  const { ts } = typed;
  if (ts.isPropertySignature(holder)) {
    const types = new Set(valuesGivenTo(typed, holder)?.map(({ type }) => type));
    return (
      ts.isTypeLiteralNode(holder.parent) &&
      types.size === 1 &&
      [...types].every((type) => isInformative(typed, type))
    );
  }
  const isPlain = ts.isCallExpression(holder) && /^any\b/.test(holder.typeArguments?.[0]?.getText() ?? "");
  if (!isPlain || !/\b(useState|createContext)$/.test(holder.expression.getText())) return false;
  return !givenTo(typed, holder)?.some(
    ({ node, type }) => type.flags & ts.TypeFlags.Unknown || ts.findAncestor(node, ts.isCatchClause),
  );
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

/** A function that returns what it is given needs a type parameter, or its callers learn nothing. */
function isHandedBack(typed: TypedFile, holder: Node): boolean {
  const { ts, checker } = typed;
  const isReturned = (use: Node): boolean => {
    const { parent } = outsideParentheses(typed, use);
    const isBranch = ts.isConditionalExpression(parent) && parent.condition !== use;
    return ts.isReturnStatement(parent) || ts.isArrowFunction(parent) || (isBranch && isReturned(parent));
  };
  const isOpaque = (use: Node): boolean => isAny(typed, checker.getTypeAtLocation(use));
  const parameters = ts.isFunctionLike(holder) ? holder.parameters : ts.isParameter(holder) ? [holder] : [];
  return parameters.some(({ name }) =>
    referencesTo(typed, name).some((use) => isReturned(use) && isOpaque(use)),
  );
}
