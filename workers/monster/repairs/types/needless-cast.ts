import type TypeScript from "typescript";
import type { Edit } from "../../../text-edits.ts";
import { hasShape, holdsAny, isAny } from "../../types/holds-any.ts";
import type { TypedFile } from "../../types/typed-file.ts";
import type { Proposal } from "../repair.ts";
import { fitsPlace } from "./fits-place.ts";
import { outsideParentheses } from "./flow.ts";
import { retype } from "./retype.ts";
import { fitsUses } from "./uses.ts";

type Node = TypeScript.Node;

/** Deletes a cast of a value that has a type of its own. */
export function withoutCast(
  typed: TypedFile,
  cast: TypeScript.AssertionExpression,
  flow: readonly Node[],
): Proposal[] {
  const { ts, checker } = typed;
  const { expression } = cast;
  const type = checker.getTypeAtLocation(expression);
  const { parent } = outsideParentheses(typed, cast);
  // A second name that exists only for the cast would be left without a purpose.
  if (ts.isVariableDeclaration(parent) && ts.isIdentifier(parent.name) && ts.isIdentifier(expression))
    return [];
  if (isAny(typed, type) || type.flags & ts.TypeFlags.Never || !fitsUses(typed, cast, type)) return [];
  // What is left of `x as unknown as any` would be a cast for nothing.
  if (ts.isAsExpression(expression) && expression.type.kind === ts.SyntaxKind.UnknownKeyword) return [];
  const expected = checker.getContextualType(cast);
  const isRead = ts.isPropertyAccessExpression(parent);
  const hasTarget = expected && !holdsAny(typed, expected);
  if (!isRead && !hasTarget && !hasShape(typed, type)) return [];
  const property = isRead && checker.getNonNullableType(type).getProperty(parent.name.text);
  const read = property
    ? checker.getTypeOfSymbolAtLocation(property, cast)
    : isRead && type.getStringIndexType();
  // A `Record` says itself that it holds `any`. A named type, such as a database client's row, would hide it.
  if (read && !property && isAny(typed, read) && !/^Record</.test(checker.typeToString(type))) return [];
  if (!fitsPlace(typed, cast, type, read || undefined)) return [];
  return [retype(typed, deletionOf(typed, cast), flow)];
}

export function deletionOf({ ts }: TypedFile, cast: TypeScript.AssertionExpression): Edit[] {
  const { expression, parent } = cast;
  const isSimple =
    ts.isLeftHandSideExpression(expression) &&
    !/^(\{|\d|function\b|class\b|new\b)/.test(expression.getText()) &&
    // Brackets end an optional chain.
    !(
      ts.isOptionalChain(expression) &&
      ts.isLeftHandSideExpression(parent.parent) &&
      !ts.isOptionalChain(parent.parent)
    );
  const outer =
    ts.isParenthesizedExpression(parent) && isSimple && !/\n/.test(parent.getText().slice(0, 3))
      ? parent
      : cast;
  const hasBrackets = outer === cast && ts.isParenthesizedExpression(expression) && standsAlone(ts, cast);
  const kept = hasBrackets ? expression.expression : expression;
  const edits: Edit[] = [
    { range: [outer.getStart(), kept.getStart()], text: "" },
    { range: [kept.end, outer.end], text: "" },
  ];
  return edits.filter(({ range }) => range[0] < range[1]);
}

/** Whether any expression can stand here without brackets. */
function standsAlone(ts: TypedFile["ts"], { parent }: Node): boolean {
  return [ts.isVariableDeclaration, ts.isPropertyAssignment, ts.isCallExpression, ts.isJsxExpression].some(
    (is) => is(parent),
  );
}
