import type TypeScript from "typescript";
import type { Edit } from "../../text-edits.ts";
import type { LintedFile } from "../proof/linted-file.ts";
import { isOn, type TypedFile } from "../types/typed-file.ts";
import type { Proposal, Repair } from "./repair.ts";
import { reachOf } from "./types/flow.ts";
import { calleeOf, valuesReturnedBy } from "./types/given-values.ts";
import { typedRepair } from "./types/retype.ts";
import { typeText } from "./types/type-text.ts";
import { hasUnseenUsers } from "./types/visibility.ts";

const UNWRITABLE = "its type holds any, is long, or has no name there";

/** Writes down the type that the compiler infers already. */
export const missingType: Repair = typedRepair(
  /\/explicit-(function-return-type|module-boundary-types)$/,
  (typed, node, file) => {
    const { ts } = typed;
    const parameter = [node, node.parent].find(ts.isParameter);
    if (parameter) return withParameterType(typed, parameter);
    // The finding covers a function's head, which starts at the property that holds it.
    const callable = [node, node.parent]
      .flatMap((each) => [each, (each as TypeScript.PropertyAssignment).initializer])
      .find((each) => each && ts.isFunctionLike(each));
    return callable
      ? withReturnType(typed, callable as TypeScript.FunctionLikeDeclaration, file)
      : UNWRITABLE;
  },
);

function withReturnType(
  typed: TypedFile,
  callable: TypeScript.FunctionLikeDeclaration,
  file: LintedFile,
): Proposal[] | string {
  const { ts, checker } = typed;
  const signature = checker.getSignatureFromDeclaration(callable);
  // `boolean` would lose the narrowing that callers get from an inferred predicate.
  if (callable.type || !signature || checker.getTypePredicateOfSignature(signature)) return UNWRITABLE;
  const found = typeText(typed, [signature.getReturnType()], callable.parameters[0] ?? callable);
  if (!found || /void \||\| void/.test(found.text)) return UNWRITABLE;

  // Pieces of text, such as CSS values, are no set of choices. Only a function with no name has no callers to ask.
  const isText = /^["'].*["']$/.test(found.text) && /\w[ .#]\w|["']#/.test(found.text);
  const widens = isText && calleeOf(typed, callable) === callable && !hasUnseenUsers(typed, callable, file);
  let { text } = found;
  const returnsNull = valuesReturnedBy(typed, callable)
    .flatMap(({ node }) => (ts.isConditionalExpression(node) ? [node.whenTrue, node.whenFalse] : [node]))
    .some(({ kind }) => kind === ts.SyntaxKind.NullKeyword);
  if (returnsNull && !isOn(typed, "strictNullChecks")) {
    // The compiler forgets the `null`, and a reader should not.
    if (text.includes("=>")) return UNWRITABLE;
    const isAsync = ts.getCombinedModifierFlags(callable) & ts.ModifierFlags.Async;
    text = isAsync ? `${text.slice(0, -1)} | null>` : `${text} | null`;
  }
  const end = closingBracketOf(typed, callable)?.end;
  const [only] = callable.parameters;
  const editFor = (type: string): Edit =>
    end === undefined && only
      ? { range: [only.getStart(), only.end], text: `(${only.getText()}): ${type}` }
      : { range: [end ?? 0, end ?? 0], text: `: ${type}` };
  const exact = { edits: [editFor(text), ...found.imports], changesTypes: true, keepsApi: true };
  return widens && !returnsNull
    ? [{ ...exact, edits: [editFor("string")], reach: reachOf(typed, [callable]) }, exact]
    : [exact];
}

function withParameterType(
  typed: TypedFile,
  parameter: TypeScript.ParameterDeclaration,
): Proposal[] | string {
  const found = typeText(typed, [typed.checker.getTypeAtLocation(parameter)], parameter);
  if (!found || parameter.type || parameter.initializer) return UNWRITABLE;
  const typedText = `${parameter.getText()}: ${found.text}`;
  const text = closingBracketOf(typed, parameter.parent) ? typedText : `(${typedText})`;
  const edit: Edit = { range: [parameter.getStart(), parameter.end], text };
  return [{ edits: [edit, ...found.imports], changesTypes: true, keepsApi: true }];
}

function closingBracketOf({ ts }: TypedFile, callable: TypeScript.Node): TypeScript.Node | undefined {
  return callable.getChildren().find(({ kind }) => kind === ts.SyntaxKind.CloseParenToken);
}
