import path from "node:path";
import type TypeScript from "typescript";
import { holdsAny } from "../../types/holds-any.ts";
import { rangeOf, type TypedFile } from "../../types/typed-file.ts";
import type { Proposal } from "../repair.ts";
import { referencesTo } from "./references.ts";

type Node = TypeScript.Node;

const MOST_NODES = 400;

/**
 * The expressions and names that take their type from these. A value is followed for as long as its type holds
 * `any`, since only there can a repair change anything.
 */
export function flowFrom(typed: TypedFile, starts: readonly Node[]): Node[] {
  const flow = new Set(starts);
  for (const node of flow) {
    if (flow.size > MOST_NODES) break;
    for (const next of successorsOf(typed, node))
      if (!flow.has(next) && carriesAny(typed, next)) flow.add(next);
  }
  return [...flow];
}

/** Where the compiler would report a value of the flow that no longer fits. */
export function reachOf(typed: TypedFile, nodes: readonly Node[]): NonNullable<Proposal["reach"]> {
  const { ts } = typed;
  return nodes.flatMap((node) => {
    const holder = ts.isJsxExpression(node.parent) ? node.parent.parent : node.parent;
    const file = path.normalize(node.getSourceFile().fileName);
    const isWide = ts.isFunctionLike(holder) || ts.isJsxElement(holder) || ts.isForOfStatement(holder);
    const place = isWide ? node : holder;
    // A missing or wrong attribute can be reported at the tag.
    const tag = ts.isJsxAttribute(holder) ? [holder.parent.parent.tagName] : [];
    return [place, ...tag].map((each) => ({ file, range: rangeOf(each) }));
  });
}

export function isDeclaredName({ ts }: TypedFile, node: Node): boolean {
  const { parent } = node;
  const declares =
    ts.isVariableDeclaration(parent) ||
    ts.isParameter(parent) ||
    ts.isBindingElement(parent) ||
    ts.isFunctionDeclaration(parent) ||
    ts.isClassDeclaration(parent) ||
    ts.isTypeElement(parent) ||
    ts.isClassElement(parent);
  return declares && parent.name === node;
}

/** The expression that a name stands for: `a.b` for its `b`. */
export function wholeOf({ ts }: TypedFile, name: Node): Node {
  return ts.isPropertyAccessExpression(name.parent) && name.parent.name === name ? name.parent : name;
}

export function outsideParentheses({ ts }: TypedFile, node: Node): Node {
  while (ts.isParenthesizedExpression(node.parent)) node = node.parent;
  return node;
}

/** A method such as `map` hands the value on, whatever its own signature shows. */
function carriesAny(typed: TypedFile, node: Node): boolean {
  const { ts, checker } = typed;
  const isCalled = ts.isCallExpression(node.parent) && node.parent.expression === node;
  const isPattern = ts.isObjectBindingPattern(node) || ts.isArrayBindingPattern(node);
  return isCalled || isPattern || holdsAny(typed, checker.getTypeAtLocation(node));
}

function successorsOf(typed: TypedFile, node: Node): readonly Node[] {
  const { ts, checker } = typed;
  const { parent } = node;
  if (ts.isObjectBindingPattern(node) || ts.isArrayBindingPattern(node))
    return [...node.elements].flatMap((element) => (ts.isBindingElement(element) ? [element.name] : []));
  if (isDeclaredName(typed, node)) {
    return referencesTo(typed, node).flatMap((name) => {
      const holder = name.parent;
      if (ts.isBindingElement(holder) && holder.initializer !== name) return [holder.name];
      const isKey = (ts.isPropertyAssignment(holder) || ts.isJsxAttribute(holder)) && holder.name === name;
      return isKey ? [] : [wholeOf(typed, name)];
    });
  }
  if (ts.isVariableDeclaration(parent) || ts.isPropertyDeclaration(parent))
    return parent.type ? [] : [parent.name];
  if (ts.isForOfStatement(parent) && ts.isVariableDeclarationList(parent.initializer))
    return parent.initializer.declarations.map(({ name }) => name);
  if (ts.isReturnStatement(parent) || ts.isArrowFunction(parent)) {
    const returning = ts.findAncestor(parent, ts.isFunctionLike);
    if (!returning || returning.type) return [];
    return [ts.isExpression(returning) ? returning : (returning.name ?? returning)];
  }
  if (ts.isCallExpression(parent) || ts.isNewExpression(parent)) {
    const isCallee = parent.expression === node;
    if (!isCallee && !checker.getResolvedSignature(parent)?.declaration?.typeParameters) return [];
    const callbacks = [...(parent.arguments ?? [])].filter((each) => each !== node).filter(ts.isFunctionLike);
    const parameters = callbacks.flatMap((each) => [...(each as TypeScript.ArrowFunction).parameters]);
    return [parent, ...parameters.filter(({ type }) => !type).map(({ name }) => name)];
  }
  if (ts.isObjectLiteralElement(parent)) return ts.isJsxAttributes(parent.parent) ? [] : [parent.parent];
  if (ts.isElementAccessExpression(parent)) return parent.expression === node ? [parent] : [];
  if (ts.isBinaryExpression(parent) && parent.operatorToken.kind === ts.SyntaxKind.EqualsToken) return [];
  if (ts.isConditionalExpression(parent) && parent.condition === node) return [];
  const endsHere =
    ts.isAsExpression(parent) || ts.isTypeAssertionExpression(parent) || ts.isJsxExpression(parent);
  return ts.isExpression(parent) && !endsHere ? [parent] : [];
}
