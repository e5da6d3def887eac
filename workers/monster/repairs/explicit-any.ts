import type TypeScript from "typescript";
import { relativePath } from "../../../checkout/scan/places.ts";
import { isTestFile } from "../../../checkout/test-files.ts";
import type { TypedFile } from "../types/typed-file.ts";
import type { Proposal, Repair } from "./repair.ts";
import { withAskedType } from "./types/asked-type.ts";
import { withMessageHelper } from "./types/caught-message.ts";
import { isCaught, withErrorTest } from "./types/caught.ts";
import { withConstantTable } from "./types/constant-table.ts";
import { withCounterType } from "./types/counter.ts";
import { withFilledType, withTableType } from "./types/filled-object.ts";
import { flowFrom, isDeclaredName } from "./types/flow.ts";
import { annotationOf, typedBy } from "./types/holders.ts";
import { inferredResult, leftToInference, withoutTypeArguments } from "./types/inferred.ts";
import { withMockType } from "./types/mocked.ts";
import { withoutCast } from "./types/needless-cast.ts";
import { withChoiceType, withPreciseCast } from "./types/precise-cast.ts";
import { withElementProps, withProps } from "./types/props.ts";
import { typedRepair } from "./types/retype.ts";
import { withShownType } from "./types/shown-type.ts";
import { withUnknown } from "./types/unknown.ts";
import { hasUnseenUsers, UNSEEN_USERS } from "./types/visibility.ts";

type Node = TypeScript.Node;

const NO_TYPE = "nothing shows a short, true type for it";
const CAUGHT = "it looks into a caught value, which may be no Error";
/** An annotation that says no more than "anything", "a list" or "an object" loses nothing when it goes. */
const saysNothing =
  /^(any|any\[\]|Array<any>|Record<string, ?any>|\{ ?\[\w+: string\]: any;? ?\})( \| (null|undefined))*$/;

const ofBareAny = [
  withAskedType,
  withFilledType,
  withCounterType,
  withProps,
  withElementProps,
  withChoiceType,
  withMockType,
];

export const explicitAny: Repair = typedRepair(
  /(^|\/)no-explicit-any$/,
  (typed, any, file) => {
    const { ts } = typed;
    if (any.kind !== ts.SyntaxKind.AnyKeyword) return NO_TYPE;
    const annotation = annotationOf(typed, any);
    const holder = annotation.parent;
    // In a condition or a constraint, another type can change a result without any error.
    const isComputed = (node: Node): boolean =>
      ts.isConditionalTypeNode(node) ||
      (ts.isTypeParameterDeclaration(node) &&
        node.default !== annotation &&
        annotation.getText() !== "any[]") ||
      (ts.isTypeOperatorNode(node) && node.operator === ts.SyntaxKind.KeyOfKeyword);
    const starts = typedBy(typed, holder);
    // An alias of `any` is a way to mark such places.
    const isMark = annotation === any && ts.isTypeAliasDeclaration(holder);
    if (starts.length === 0 || isMark || ts.findAncestor(any, isComputed)) return NO_TYPE;
    if (isExplained(typed, any)) return "a comment explains it";

    const isUnseen = hasUnseenUsers(typed, any, file);
    // A function that takes `unknown` still takes everything.
    const onlyWidens =
      annotation === any &&
      ts.isParameter(holder) &&
      (ts.isFunctionDeclaration(holder.parent) ||
        ts.isMethodDeclaration(holder.parent) ||
        ts.isArrowFunction(holder.parent));
    if (isUnseen && !onlyWidens) return UNSEEN_USERS;

    const flow = flowFrom(typed, starts);
    const unknown = withUnknown(typed, any, holder, flow);
    if (isUnseen)
      return unknown.length > 0 ? unknown.map((each) => ({ ...each, keepsApi: true })) : UNSEEN_USERS;
    const names = flow.filter((node) => node.getSourceFile() === typed.source && isDeclaredName(typed, node));
    if (names.some((name) => hasUnseenUsers(typed, name, file))) return UNSEEN_USERS;
    const deleted = saysNothing.test(annotation.getText()) ? deletionsOf(typed, holder, flow) : [];
    const shown = withShownType(typed, any, annotation, flow);
    const isStored = flow.some(
      ({ parent }) => ts.isPropertyAssignment(parent) && ts.isComputedPropertyName(parent.name),
    );
    // A parameter that is never looked into is meant to take anything, unless it becomes a field of a record.
    const takesAnything = ts.isParameter(holder) && !ts.isFunctionTypeNode(holder.parent) && !isStored;
    const proposals = [
      ...deleted,
      ...(takesAnything ? unknown : []),
      ...shown,
      ...withTableType(typed, any, annotation, flow),
      ...inferredResult(typed, annotation, flow),
      ...(takesAnything ? [] : unknown.map((each) => ({ ...each, isLastResort: isStored }))),
      ...(annotation === any ? ofBareAny.flatMap((each) => each(typed, any, flow)) : []),
      ...(ts.isAssertionExpression(holder) && saysNothing.test(annotation.getText())
        ? [withConstantTable, withPreciseCast].flatMap((each) => each(typed, holder, flow))
        : []),
    ];
    if (isCaught(typed, holder) && annotation === any) {
      if (file.messageHelper) proposals.push(...withMessageHelper(typed, any, flow, file.messageHelper));
      // A test runner may have an `Error` of its own, of which Node's errors are no instances.
      if (!isTestFile(relativePath(file.tracked.root, file.path)))
        proposals.push(...withErrorTest(typed, any, flow));
      return proposals.length > 0
        ? proposals.map((each) => ({ ...each, isLocal: ts.isCatchClause(holder.parent) }))
        : CAUGHT;
    }
    return proposals.length > 0 ? proposals : NO_TYPE;
  },
  { readsImporters: true },
);

/** Such a comment would be left wrong. */
function isExplained({ source: { text } }: TypedFile, any: Node): boolean {
  const lineAbove = text.lastIndexOf("\n", text.lastIndexOf("\n", any.end - 1) - 1);
  const lines = text.slice(lineAbove + 1, text.indexOf("\n", any.end) + 1 || Infinity);
  return /(\/[/*]|^\s*\*).*(\bcast|\b(as|use|using|to) any\b|\bany type|[`'"]any[`'"]|\bassertion)/im.test(
    lines,
  );
}

function deletionsOf(typed: TypedFile, holder: Node, flow: readonly Node[]): Proposal[] {
  const { ts } = typed;
  if (ts.isAssertionExpression(holder)) return withoutCast(typed, holder, flow);
  if (ts.isCallOrNewExpression(holder)) return withoutTypeArguments(typed, holder, flow);
  return leftToInference(typed, holder, flow);
}
