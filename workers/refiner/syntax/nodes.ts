import type { TSESLint, TSESTree } from "@typescript-eslint/utils";
import type { Edit, Range } from "../../text-edits.ts";

export { applyEdits, type Edit, type Range } from "../../text-edits.ts";

export type Node = TSESTree.Node;
export type NodeOf<Type extends string> = Node extends infer Each
  ? Each extends Node
    ? `${Each["type"]}` extends Type
      ? Each
      : never
    : never
  : never;
export type Source = TSESLint.SourceCode;

export const replace = ({ range }: { range: Range }, text: string): Edit => ({ range, text });
export const insert = (offset: number, text: string): Edit => ({ range: [offset, offset], text });
export const surround = ({ range }: { range: Range }, before: string, after: string): Edit[] => [
  insert(range[0], before),
  insert(range[1], after),
];

export const covers = (outer: Range, inner: Range): boolean => outer[0] <= inner[0] && inner[1] <= outer[1];
export const overlaps = (a: Range, b: Range): boolean => a[0] < b[1] && b[0] < a[1];
export const width = ({ range }: { range: Range }): number => range[1] - range[0];

/** The smallest single edit that turns one text into the other. */
export function difference(from: string, to: string): Edit {
  const shortest = Math.min(from.length, to.length);
  let start = 0;
  while (start < shortest && from[start] === to[start]) start++;
  let tail = 0;
  while (tail < shortest - start && from.at(-1 - tail) === to.at(-1 - tail)) tail++;
  return { range: [start, from.length - tail], text: to.slice(start, to.length - tail) };
}

export function is<Type extends `${Node["type"]}`>(
  node: Node | null | undefined,
  ...types: Type[]
): node is NodeOf<Type> {
  return types.includes(node?.type as Type);
}

const fieldOf = (node: Node, key: string): unknown => (node as unknown as Record<string, unknown>)[key];

/** Those that have a place in the text. Some template parsers, such as Angular's, give their nodes none. */
export function childrenOf(source: Source, node: Node): Node[] {
  // Every check walks every variant, and `flatMap` is slow.
  const children: Node[] = [];
  for (const key of source.visitorKeys[node.type] ?? []) {
    const value = fieldOf(node, key) as Node | (Node | null)[] | null;
    if (!Array.isArray(value)) {
      if (value?.range) children.push(value);
    } else for (const child of value) if (child?.range) children.push(child);
  }
  return children;
}

/** Kept on the tree, since a WeakMap would make each tree outlive a collection, which then has to copy it. */
const WALKED = Symbol("nodes");

/** Every node, parents first. */
export function nodesOf(source: Source): Node[] {
  const known = (source.ast as { [WALKED]?: Node[] })[WALKED];
  if (known) return known;
  const nodes: Node[] = [];
  const visit = (node: Node): void => {
    nodes.push(node);
    childrenOf(source, node).forEach(visit);
  };
  visit(source.ast);
  Object.defineProperty(source.ast, WALKED, { value: nodes });
  return nodes;
}

/** A node and all above it, innermost first. */
export function lineage(node: Node): Node[] {
  return node.parent ? [node, ...lineage(node.parent)] : [node];
}

export function nodeAround(source: Source, range: Range): Node {
  let node: Node = source.ast;
  for (;;) {
    const inner: Node | undefined = childrenOf(source, node).find((child) => covers(child.range, range));
    if (!inner) return node;
    node = inner;
  }
}

/** The field of its parent that holds a node, such as `callee`. */
export function roleOf(node: Node): string {
  const parent = (node.parent ?? {}) as unknown as Record<string, unknown>;
  for (const key in parent) {
    const value = parent[key];
    if (key !== "parent" && (value === node || (Array.isArray(value) && value.includes(node)))) return key;
  }
  return "";
}

export function isStatement(node: Node): boolean {
  if (!/(Statement|Declaration)$/.test(node.type) || node.type === "TSTypeParameterDeclaration") return false;
  return !["init", "left", "declaration"].includes(roleOf(node)) && !isFunction(node.parent);
}

export const countStatements = (source: Source): number => nodesOf(source).filter(isStatement).length;

export function isFunction(
  node: Node | undefined,
): node is NodeOf<"FunctionDeclaration" | "FunctionExpression" | "ArrowFunctionExpression"> {
  return is(node, "FunctionDeclaration", "FunctionExpression", "ArrowFunctionExpression");
}

export const isString = (node: Node): node is TSESTree.StringLiteral =>
  is(node, "Literal") && typeof node.value === "string";

const expressionType = /(?<!JSXEmpty|JSXMember)Expression$|^(Identifier|Literal|TemplateLiteral|JSXElement)$/;
const valueRoles = new Set(
  "argument arguments alternate callee consequent discriminant expression expressions init object right superClass tag test update".split(
    " ",
  ),
);

/** Whether a node is an expression that is read, so that any other expression could stand in its place. */
export function isValue(node: Node): boolean {
  const { parent } = node;
  if (!parent || !expressionType.test(node.type) || is(parent, "RestElement", "UpdateExpression"))
    return false;
  if (is(parent, "ExpressionStatement")) return !parent.directive;
  const role = roleOf(node);
  switch (role) {
    case "left":
      return is(parent, "BinaryExpression", "LogicalExpression");
    case "elements":
      return is(parent, "ArrayExpression");
    case "body":
      return true;
    case "key":
    case "property":
      return "computed" in parent && parent.computed;
    case "value":
      return is(parent, "Property")
        ? is(parent.parent, "ObjectExpression") &&
            parent.kind === "init" &&
            !parent.method &&
            !parent.shorthand
        : is(parent, "PropertyDefinition");
    default:
      return (
        valueRoles.has(role) && !is(parent, "TSQualifiedName", "TSClassImplements", "TSInterfaceHeritage")
      );
  }
}

/** Whether an expression needs parentheses to be the operand of another. */
export function isLoose(node: Node): boolean {
  return /^(Sequence|Assignment|Conditional|Logical|Binary|ArrowFunction|Await|Yield|Unary|Update|TSAs|TSSatisfies)Expression$/.test(
    node.type,
  );
}

/** An expression's text, fit to be an operand. */
export function operandText(source: Source, node: Node): string {
  return isLoose(node) ? `(${source.getText(node)})` : source.getText(node);
}

export function tokensOf(source: Source): string[] {
  return source.ast.tokens.map((token) => token.value);
}
