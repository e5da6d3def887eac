import type TypeScript from "typescript";
import { isOn, rangeOf, type TypedFile } from "../types/typed-file.ts";
import type { Repair } from "./repair.ts";
import { outsideParentheses } from "./types/flow.ts";
import { typedRepair } from "./types/retype.ts";

const NEEDED = "the value may be missing";

/** Deletes a `!` where the value cannot be missing, or where it may be. */
export const nonNull: Repair = typedRepair(
  /\/no-non-null-(assertion|asserted-optional-chain)$/,
  (typed, node, { path }) => {
    const { ts, checker } = typed;
    if (!isOn(typed, "strictNullChecks")) return "without strictNullChecks nothing shows that it is needless";
    const assertion = [node, node.parent].find(ts.isNonNullExpression);
    if (!assertion) return NEEDED;
    const type = checker.getTypeAtLocation(assertion.expression);
    if (type.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown)) return NEEDED;
    const isPresent = checker.getNonNullableType(type) === type;
    if (!isPresent && !mayBeMissing(typed, assertion)) return NEEDED;
    const statement = ts.findAncestor(assertion, ts.isStatement) ?? assertion;
    return [
      {
        edits: [{ range: [assertion.end - 1, assertion.end], text: "" }],
        changesTypes: true,
        reach: [assertion.parent, statement].map((each) => ({ file: path, range: rangeOf(each) })),
      },
    ];
  },
);

/** Whether the place may take a missing value. The type check has the last word. */
function mayBeMissing(typed: TypedFile, assertion: TypeScript.Expression): boolean {
  const { ts, checker } = typed;
  const { parent } = outsideParentheses(typed, assertion);
  if (ts.isBinaryExpression(parent) && /^[!=]==?$/.test(parent.operatorToken.getText())) return true;
  const expected = checker.getContextualType(assertion);
  if (!expected || expected.flags & ts.TypeFlags.Any || ts.isAsExpression(parent)) return false;
  const isGeneric =
    ts.isCallExpression(parent) && checker.getResolvedSignature(parent)?.declaration?.typeParameters;
  return Boolean(isGeneric) || checker.getNonNullableType(expected) !== expected;
}
