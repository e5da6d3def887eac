import type TypeScript from "typescript";
import { isInformative } from "../../types/holds-any.ts";
import type { TypedFile } from "../../types/typed-file.ts";
import type { Proposal } from "../repair.ts";
import { isChoiceOf } from "./choices.ts";
import { bestText } from "./derived-type.ts";
import { outsideParentheses } from "./flow.ts";
import { referencesTo } from "./references.ts";
import { replace, retype } from "./retype.ts";
import { typeText } from "./type-text.ts";

type Node = TypeScript.Node;
type Type = TypeScript.Type;

/** Has a cast that is needed name what it stands for, where the code shows that this is true. */
export function withPreciseCast(
  typed: TypedFile,
  cast: TypeScript.AssertionExpression,
  flow: readonly Node[],
): Proposal[] {
  const { ts, checker } = typed;
  const { expression } = cast;
  const whole = outsideParentheses(typed, cast);
  const own = checker.getTypeAtLocation(expression);
  // A cast of a literal is there to pass a value that the type rules out.
  const isFixed = own.flags & (ts.TypeFlags.Literal | ts.TypeFlags.Null | ts.TypeFlags.Undefined);
  const isLiteral = isFixed || ts.isObjectLiteralExpression(expression);
  if (isLiteral || ts.isAssertionExpression(expression) || /^(null|undefined)$/.test(expression.getText()))
    return [];

  if (ts.isElementAccessExpression(whole.parent) && whole.parent.expression === whole) {
    const values = new Set(
      own
        .getProperties()
        .map((each) => checker.getBaseTypeOfLiteralType(checker.getTypeOfSymbolAtLocation(each, cast))),
    );
    const found =
      values.size === 1 && cast.type.kind === ts.SyntaxKind.AnyKeyword
        ? typeText(typed, [...values], cast.type)
        : undefined;
    return found
      ? [retype(typed, [replace(cast.type, `Record<string, ${found.text}>`), ...found.imports], flow)]
      : [];
  }

  // Of an object or an `any`, a cast would state much that nothing shows.
  const isString = checker.getNonNullableType(own).flags & ts.TypeFlags.String;
  const expected = isString && isGiven(typed, whole) ? checker.getContextualType(cast) : undefined;
  const target = expected && targetIn(typed, expected, own);
  // Without a cast, such a value fits already, unless something else is wrong with it.
  if (!target || checker.isTypeAssignableTo(own, target)) return [];
  if (!isChoiceOf(typed, expression, target)) return [];
  const found = bestText(typed, target, cast.type, receiversOf(typed, whole));
  return found ? [retype(typed, [replace(cast.type, found.text), ...found.imports], flow)] : [];
}

/** For a field's handler such as `(value: any) => setTab(value)`, whose parameter is a cast in all but name. */
export function withChoiceType(typed: TypedFile, any: Node, flow: readonly Node[]): Proposal[] {
  const { ts, checker } = typed;
  const { parent: parameter } = any;
  const [use, ...others] = ts.isParameter(parameter) ? referencesTo(typed, parameter.name) : [];
  if (!use || others.length > 0) return [];
  const expected = isGiven(typed, use) && checker.getContextualType(use as TypeScript.Expression);
  const target = expected && targetIn(typed, expected, checker.getStringType());
  const found =
    target && isChoiceOf(typed, use, target) && bestText(typed, target, any, receiversOf(typed, use));
  return found ? [retype(typed, [replace(any, found.text), ...found.imports], flow)] : [];
}

/** What names the place that a value goes to: its key, the object that is spread beside it, the function that is called. */
function receiversOf(typed: TypedFile, { parent }: Node): Node[] {
  const { ts } = typed;
  if (ts.isCallOrNewExpression(parent)) return [parent.expression];
  if (ts.isBinaryExpression(parent)) return [parent.left];
  if (ts.isObjectLiteralExpression(parent))
    return [...parent.properties.filter(ts.isSpreadAssignment), ...receiversOf(typed, parent)];
  if (ts.isPropertyAssignment(parent) || ts.isJsxAttribute(parent))
    return [parent.name, ...receiversOf(typed, parent)];
  return ts.isExpression(parent) ? receiversOf(typed, parent) : [];
}

/** Elsewhere, as after `||`, the compiler's expectation is only a hint. */
export function isGiven({ ts }: TypedFile, { parent }: Node): boolean {
  if (ts.isBinaryExpression(parent)) return parent.operatorToken.kind === ts.SyntaxKind.EqualsToken;
  return [
    ts.isCallOrNewExpression,
    ts.isPropertyAssignment,
    ts.isJsxExpression,
    ts.isReturnStatement,
    ts.isVariableDeclaration,
    ts.isArrayLiteralExpression,
  ].some((is) => is(parent));
}

/** The part of an expected type that a value is meant to be: the `T` of a setter's `T | ((old: T) => T)`, or of `T | null`. */
function targetIn(typed: TypedFile, expected: Type, own: Type): Type | undefined {
  const { checker } = typed;
  const awaited =
    checker.getAwaitedType(own) === own ? (checker.getAwaitedType(expected) ?? expected) : expected;
  const wrapped = awaited.isUnion() ? awaited.aliasTypeArguments?.[0] : undefined;
  const inner = wrapped && checker.isTypeAssignableTo(wrapped, awaited) ? wrapped : awaited;
  const target = checker.getNonNullableType(own) === own ? checker.getNonNullableType(inner) : inner;
  const isPrimitive = /^(string|number|boolean)$/.test(
    checker.typeToString(checker.getNonNullableType(target)),
  );
  return !isPrimitive && isInformative(typed, target) && target.getCallSignatures().length === 0
    ? target
    : undefined;
}
