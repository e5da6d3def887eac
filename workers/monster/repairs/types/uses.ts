import type TypeScript from "typescript";
import { inPackages } from "../../../../checkout/scan/places.ts";
import { holdsAny, isAny } from "../../types/holds-any.ts";
import type { TypedFile } from "../../types/typed-file.ts";
import { isDeclaredName, outsideParentheses, wholeOf } from "./flow.ts";
import { referencesTo } from "./references.ts";

type Node = TypeScript.Node;

/** Whether the code takes every `any` of a flow for a value that it knows nothing about. */
export function meansUnknown(typed: TypedFile, flow: readonly Node[]): boolean {
  const { ts, checker } = typed;
  const uses = flow.filter((node) => isAny(typed, checker.getTypeAtLocation(node)));
  // These tests narrow `unknown` and not `any`, so only the type check can tell what they allow.
  const isTested = uses.some(
    ({ parent }) => ts.isBinaryExpression(parent) && parent.operatorToken.kind === ts.SyntaxKind.InKeyword,
  );
  const takesAny = (argument: Node): boolean =>
    ts.isFunctionLike(argument) && argument.parameters[0]?.type?.kind === ts.SyntaxKind.AnyKeyword;
  const feedsAny = (node: Node): boolean =>
    ts.isCallExpression(node.parent) &&
    node.parent.expression === node &&
    node.parent.arguments.some(takesAny);
  // What a list or a record holds is looked into there, unseen by the type check.
  const isPassedWhole = (node: Node): boolean => {
    const parameter = uses.includes(node) ? undefined : ownParameterFor(typed, node);
    return parameter !== undefined && holdsAny(typed, checker.getTypeAtLocation(parameter));
  };
  // A package that names what it takes has a better type than `unknown[]`, even if that slips through.
  const hasNamedSlot = (node: Node): boolean =>
    !uses.includes(node) &&
    ts.isCallExpression(node.parent) &&
    node.parent.expression !== node &&
    checker.getTypeAtLocation(node).getNumberIndexType() !== undefined &&
    checker.getContextualType(node as TypeScript.Expression)?.aliasSymbol !== undefined;
  if (flow.some((node) => feedsAny(node) || isPassedWhole(node) || hasNamedSlot(node))) return false;
  return uses.every((node) => !goesIntoAny(typed, node) && (isTested || !needsType(typed, node)));
}

/** Whether the properties that are read straight from an expression or a declared name exist in a type. */
export function fitsUses(typed: TypedFile, node: Node, type: TypeScript.Type): boolean {
  const { ts } = typed;
  const uses = isDeclaredName(typed, node)
    ? referencesTo(typed, node).map((name) => wholeOf(typed, name))
    : [node];
  return uses.every((use) => {
    const { parent } = outsideParentheses(typed, use);
    return !ts.isPropertyAccessExpression(parent) || hasProperty(typed, type, parent.name.text);
  });
}

/** For a union, whether any member has it, since the code may tell them apart. */
export function hasProperty({ checker }: TypedFile, type: TypeScript.Type, name: string): boolean {
  const present = checker.getNonNullableType(type);
  return (present.isUnion() ? present.types : [present])
    .map((each) => checker.getApparentType(each))
    .some((each) => each.getStringIndexType() ?? checker.getPropertyOfType(each, name));
}

/** The repository's own `any` accepts everything, and so says nothing of what the code needs. */
function goesIntoAny(typed: TypedFile, node: Node): boolean {
  const { ts, checker } = typed;
  const { parent } = node;
  if (ts.isAsExpression(parent) || (ts.isVariableDeclaration(parent) && parent.initializer === node))
    return parent.type?.kind === ts.SyntaxKind.AnyKeyword;
  const field = fieldGiven(typed, node);
  if (field) return field.declarations?.some((each) => isOwnAny(typed, each)) ?? false;
  if (ts.isJsxExpression(parent) && ts.isJsxAttribute(parent.parent)) {
    // The attribute's own contextual type would show `any` as `unknown`.
    const { name, parent: attributes } = parent.parent;
    const property = checker.getContextualType(attributes)?.getProperty(name.getText());
    return !property || isAny(typed, checker.getTypeOfSymbolAtLocation(property, node));
  }
  if (!(ts.isCallExpression(parent) || ts.isNewExpression(parent)) || parent.expression === node)
    return false;
  const declaration = checker.getResolvedSignature(parent)?.declaration;
  if (!declaration) return true;
  const parameter = declaration.parameters[parent.arguments?.indexOf(node as TypeScript.Expression) ?? 0];
  const isOurs = !inPackages(declaration.getSourceFile().fileName);
  // A state's setter or a list's `push` has its `any` from a type argument of the repository.
  if (
    !isOurs &&
    parameter &&
    !declaration.typeParameters &&
    /^(\w|\w\[\])$/.test(parameter.getText().replace(/^.*: /, ""))
  )
    return isAny(
      typed,
      checker.getContextualType(node as TypeScript.Expression) ?? checker.getTypeAtLocation(node),
    );
  const own = ownParameterFor(typed, node);
  return own !== undefined && isAny(typed, checker.getTypeAtLocation(own));
}

/** The parameter of one of the repository's functions that an argument is given for. */
function ownParameterFor({ ts, checker }: TypedFile, argument: Node): Node | undefined {
  const { parent: call } = argument;
  if (!ts.isCallOrNewExpression(call)) return undefined;
  const index = call.arguments?.indexOf(argument as TypeScript.Expression) ?? -1;
  const parameter = checker.getResolvedSignature(call)?.declaration?.parameters[index];
  if (!parameter || inPackages(parameter.getSourceFile().fileName)) return undefined;
  // A function that hands its own parameter to itself needs nothing more of it.
  return parameter === checker.getSymbolAtLocation(argument)?.valueDeclaration ? undefined : parameter;
}

/** The property that a value is assigned to, or is written for in an object literal. */
function fieldGiven({ ts, checker }: TypedFile, node: Node): TypeScript.Symbol | undefined {
  const { parent } = node;
  if (ts.isBinaryExpression(parent) && parent.right === node && parent.operatorToken.getText() === "=")
    return checker.getSymbolAtLocation(parent.left);
  if (!ts.isPropertyAssignment(parent) && !ts.isShorthandPropertyAssignment(parent)) return undefined;
  const expected = checker.getContextualType(parent.parent);
  return expected && checker.getNonNullableType(expected).getProperty(parent.name.getText());
}

function isOwnAny({ ts }: TypedFile, declaration: TypeScript.Declaration): boolean {
  const { type } = declaration as TypeScript.PropertySignature;
  return type?.kind === ts.SyntaxKind.AnyKeyword && !inPackages(declaration.getSourceFile().fileName);
}

function needsType(typed: TypedFile, node: Node): boolean {
  const { ts, checker } = typed;
  const { parent } = node;
  if (ts.isObjectBindingPattern(node) || ts.isArrayBindingPattern(node)) return true;
  if (isDeclaredName(typed, node) || ts.isAsExpression(parent) || ts.isTemplateSpan(parent)) return false;
  if (ts.isPropertyAccessExpression(parent) || ts.isElementAccessExpression(parent)) return true;
  if ((ts.isCallExpression(parent) || ts.isNewExpression(parent)) && parent.expression === node) return true;
  if (ts.isSpreadElement(parent) || ts.isSpreadAssignment(parent) || ts.isForOfStatement(parent)) return true;
  if (ts.isJsxOpeningLikeElement(parent) || ts.isJsxSpreadAttribute(parent)) return true;
  if (ts.isBinaryExpression(parent) && parent.operatorToken.kind !== ts.SyntaxKind.EqualsToken)
    return /^([-*/%<>]|\*\*)=?$/.test(parent.operatorToken.getText());
  // Without `strict`, `unknown` slips through a generic function that asks for more.
  const generics = ts.isCallExpression(parent)
    ? checker.getResolvedSignature(parent)?.declaration?.typeParameters
    : undefined;
  if (generics?.some((each) => ts.isTypeParameterDeclaration(each) && each.constraint)) return true;
  const expected = checker.getContextualType(node as TypeScript.Expression);
  return expected !== undefined && !(expected.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown));
}
