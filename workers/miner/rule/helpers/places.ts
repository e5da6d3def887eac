import { usesOfResult } from "./bindings.ts";
import { type Node, type Context, nameOf, isCallable, isMember, ancestorsOf } from "./nodes.ts";

export function isWriteTarget(node: Node): boolean {
  const parent = node.parent;
  if (!parent) return false;
  if (parent.type === "UnaryExpression") return parent.operator === "delete";
  if (parent.type === "Property") return parent.value === node && parent.parent.type === "ObjectPattern";
  if ("left" in parent && /^(Assignment|For)/.test(parent.type)) return parent.left === node;
  return ["UpdateExpression", "ArrayPattern", "RestElement"].includes(parent.type);
}

/** Whether `node` is part of the definition of `name`. */
export function isInsideDefinition(node: Node, name: string): boolean {
  return ancestorsOf(node).some((ancestor) => {
    if ("id" in ancestor) return nameOf(ancestor.id) === name;
    if ("key" in ancestor && "value" in ancestor)
      return nameOf(ancestor.key) === name && isCallable(ancestor.value);
    return (
      ancestor.type === "AssignmentExpression" && nameOf(ancestor.left) === name && isCallable(ancestor.right)
    );
  });
}

/** Whether `node` bridges to `name`, as in `a.current ?? a.old`, `a.current = a.old` or under `if (!a.current)`. */
export function isFallbackFor(node: Node, name: string, context: Context): boolean {
  for (const ancestor of ancestorsOf(node)) {
    if (isCallable(ancestor)) return false;
    const sides: Node[] = [];
    if (ancestor.type === "IfStatement" || ancestor.type === "ConditionalExpression")
      sides.push(ancestor.test);
    if (ancestor.type === "AssignmentExpression") sides.push(ancestor.left);
    if (ancestor.type === "LogicalExpression") sides.push(ancestor.left, ancestor.right);
    // A call of `name` is an ordinary use of it, not a test of whether it exists.
    const words = sides.flatMap((side) => context.sourceCode.getText(side).match(/[\w$]+\(?/g) ?? []);
    if (words.includes(name)) return true;
  }
  return false;
}

export function isInAsyncFunction(node: Node): boolean {
  const owner = ancestorsOf(node).find(isCallable);
  return owner !== undefined && "async" in owner && owner.async;
}

/** Whether a call's promise is dropped, or is used as if it were the result. */
export function isNeverAwaited(node: Node, context: Context): boolean {
  const isChained = (use: Node): boolean =>
    ["then", "catch", "finally"].some((name) => isMember(use.parent, name));
  const parent = node.parent?.type === "ChainExpression" ? node.parent.parent : node.parent;
  if (parent?.type === "MemberExpression") return !isChained(node);
  if (parent?.type !== "VariableDeclarator") return /^(Expression|If)Statement$/.test(parent?.type ?? "");
  const isHandled = (use: Node): boolean =>
    isChained(use) || /^(Await|Array)Expression$/.test(use.parent?.type ?? "");
  return !usesOfResult(node, context).some(isHandled);
}

/** Whether a `catch` in the same function would see this throw. */
export function isCaught(node: Node): boolean {
  for (const ancestor of ancestorsOf(node)) {
    if (isCallable(ancestor)) return false;
    const { parent } = ancestor;
    if (parent?.type === "TryStatement" && parent.block === ancestor && parent.handler) return true;
  }
  return false;
}

/** Whether this use reaches into the value, and so fails if it is missing. */
export function isDereferenced(use: Node): boolean {
  const { parent } = use;
  if (parent?.type === "MemberExpression") return parent.object === use && !parent.optional;
  if (parent?.type === "CallExpression") return parent.callee === use && !parent.optional;
  return parent?.type === "VariableDeclarator" && parent.id.type !== "Identifier";
}

export function isExempt(paths: string[], context: Context): boolean {
  const file = `/${context.filename.replaceAll("\\", "/")}`;
  return paths.some((exempt) =>
    exempt.endsWith("/") ? file.includes(`/${exempt}`) : file.endsWith(`/${exempt}`),
  );
}
