import type { TSESLint, TSESTree } from "@typescript-eslint/utils";

export type Node = TSESTree.Node;

export type Context = Readonly<TSESLint.RuleContext<string, readonly unknown[]>>;

/** The value of a string written out in full. */
export function stringOf(node: Node | undefined): string | undefined {
  if (node?.type === "Literal" && typeof node.value === "string") return node.value;
  if (node?.type !== "TemplateLiteral" || node.expressions.length > 0) return undefined;
  return node.quasis[0]?.value.cooked ?? undefined;
}

/** `b` for each of `b`, `a.b` and `a["b"]`. */
export function nameOf(node: Node | null | undefined): string | undefined {
  if (node?.type === "Identifier") return node.name;
  if (node?.type === "ThisExpression") return "this";
  if (node?.type !== "MemberExpression" && node?.type !== "Property") return undefined;
  const key = node.type === "Property" ? node.key : node.property;
  return key.type === "Identifier" && !node.computed ? key.name : stringOf(key);
}

export function isMember(node: Node | null | undefined, name: string): node is TSESTree.MemberExpression {
  return node?.type === "MemberExpression" && nameOf(node) === name;
}

/** Whether an argument or element is there, and is not spread. */
export function isValue(node: Node | null | undefined): node is TSESTree.Expression {
  return Boolean(node) && node?.type !== "SpreadElement";
}

export function isSameCode(node: Node | null | undefined, other: Node, context: Context): boolean {
  return isValue(node) && context.sourceCode.getText(node) === context.sourceCode.getText(other);
}

export function isCallable(node: Node | null | undefined): boolean {
  return Boolean(node?.type.includes("Function"));
}

export function ancestorsOf(node: Node): Node[] {
  const ancestors: Node[] = [];
  for (let parent = node.parent; parent; parent = parent.parent) ancestors.push(parent);
  return ancestors;
}

/** The string that names the module which `node` imports, re-exports or requires. */
export function specifierOf(node: Node): Node | undefined {
  if (node.type !== "CallExpression") return "source" in node ? (node.source ?? undefined) : undefined;
  return node.callee.type === "Identifier" && node.callee.name === "require" ? node.arguments[0] : undefined;
}

export function attributeOf(
  element: TSESTree.JSXOpeningElement,
  name: string,
): TSESTree.JSXAttribute | undefined {
  const attributes = element.attributes.filter((attribute) => attribute.type === "JSXAttribute");
  return attributes.find((attribute) => attribute.name.name === name);
}

/** Whether evaluating an expression more or fewer times makes no difference. */
export function isPure(node: Node): boolean {
  if (node.type === "MemberExpression") return isPure(node.object) && isPure(node.property);
  return ["Identifier", "PrivateIdentifier", "Literal", "ThisExpression"].includes(node.type);
}

/** Whether `node` reads a value, as opposed to declaring, importing or exporting it. */
export function isUse(node: Node): boolean {
  const { parent } = node;
  if (!parent || /^(Import|Export|TS(?!As|NonNull|Satisfies))|Pattern$/.test(parent.type)) return false;
  if (parent.type === "VariableDeclarator") return parent.init === node && nameOf(parent.id) !== nameOf(node);
  if (parent.type === "Property") return parent.value === node && parent.parent.type === "ObjectExpression";
  if (parent.type === "MemberExpression") return parent.object === node || parent.computed;
  return !("id" in parent && parent.id === node) && !("key" in parent && parent.key === node);
}

export function isInEsModule(node: Node): boolean {
  const program = ancestorsOf(node).at(-1);
  return (
    program?.type === "Program" && program.body.some((statement) => /^(Import|Export)/.test(statement.type))
  );
}
