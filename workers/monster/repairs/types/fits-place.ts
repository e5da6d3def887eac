import type TypeScript from "typescript";
import type { TypedFile } from "../../types/typed-file.ts";
import { outsideParentheses } from "./flow.ts";

/** Foresees the commonest errors, which the compiler is slow to word for a large generic library. */
export function fitsPlace(
  typed: TypedFile,
  cast: TypeScript.AssertionExpression,
  type: TypeScript.Type,
  member?: TypeScript.Type,
): boolean {
  const { ts, checker } = typed;
  const whole = outsideParentheses(typed, cast);
  const call = member ? whole.parent.parent : whole.parent;
  if (
    ts.isCallExpression(call) &&
    (!member || call.expression === whole.parent) &&
    call.expression !== whole
  ) {
    const passed = call.arguments.map((each) => (each === whole ? type : checker.getTypeAtLocation(each)));
    const signatures = checker
      .getNonNullableType(member ?? checker.getTypeAtLocation(call.expression))
      .getCallSignatures();
    if (signatures.length > 0 && !signatures.some((each) => takesStrings(typed, each, passed))) return false;
  }
  const expected = checker.getContextualType(cast);
  // A literal or a call would get another type from its place, and a cast or a fallback asks for less.
  const isSettled = ts.isIdentifier(cast.expression) || ts.isPropertyAccessExpression(cast.expression);
  const isGiven =
    ts.isPropertyAssignment(whole.parent) ||
    ts.isCallExpression(whole.parent) ||
    ts.isJsxExpression(whole.parent);
  return !expected || !isSettled || !isGiven || checker.isTypeAssignableTo(type, expected);
}

/** Whether each string meets the constraint of a generic parameter, as the name of a table or an event must. */
function takesStrings(
  { ts, checker, source }: TypedFile,
  { parameters }: TypeScript.Signature,
  passed: readonly TypeScript.Type[],
): boolean {
  return passed.every((type, index) => {
    const parameter = parameters[index] && checker.getTypeOfSymbolAtLocation(parameters[index], source);
    const isString = (type.isUnion() ? type.types : [type]).every(
      ({ flags }) => flags & ts.TypeFlags.StringLike,
    );
    const constraint = isString && parameter?.isTypeParameter() && checker.getBaseConstraintOfType(parameter);
    // For several names at once, the compiler would work out the types of each on every check.
    return (
      !constraint ||
      (checker.isTypeAssignableTo(type, constraint) && !(type.isUnion() && constraint.isUnion()))
    );
  });
}
