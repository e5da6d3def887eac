import { groupBy } from "../../../plans/group-by.ts";
import { is, isFunction, isString, nodesOf, roleOf, type Node, type Source } from "./nodes.ts";

const isFresh = (node: Node): boolean =>
  is(node, "ObjectExpression", "FunctionExpression", "ArrowFunctionExpression", "ClassExpression") ||
  (is(node, "Literal") && !isString(node) && !("regex" in node));

/** Legal syntax that hardly anyone writes. */
const rareForms: Record<string, (node: Node) => boolean> = {
  "a comma expression": (node) => is(node, "SequenceExpression") && !is(node.parent, "ForStatement"),
  "a label": (node) => is(node, "LabeledStatement"),
  "a static block": (node) => is(node, "StaticBlock"),
  "a decorator that is no name or call": (node) =>
    is(node, "Decorator") &&
    !is(is(node.expression, "CallExpression") ? node.expression.callee : node.expression, "Identifier"),
  "a string as an imported name": (node) => isString(node) && /^(imported|exported)$/.test(roleOf(node)),
  "a literal that is called or read from": (node) =>
    isFresh(node) &&
    (roleOf(node) === "object" || (roleOf(node) === "callee" && !/Function/.test(node.type))),
  "a string or an array that is called": (node) =>
    is(node, "Literal", "TemplateLiteral", "ArrayExpression") && /^(callee|tag)$/.test(roleOf(node)),
  "an expression as a class or a tag": (node) =>
    /^(superClass|tag)$/.test(roleOf(node)) && !is(node, "Identifier", "MemberExpression", "CallExpression"),
  "a constructor that is computed": (node) =>
    is(node, "NewExpression") && !is(node.callee, "Identifier", "MemberExpression", "ThisExpression"),
  "a function, an object or an element in a calculation": (node) =>
    (isFunction(node) || is(node, "ObjectExpression", "ClassExpression", "JSXElement")) &&
    is(node.parent, "UnaryExpression", "BinaryExpression", "AwaitExpression", "TemplateLiteral"),
  "an element as an attribute without braces": (node) =>
    is(node, "JSXElement", "JSXFragment") && is(node.parent, "JSXAttribute"),
  "a hole in an array": (node) => is(node, "ArrayExpression") && node.elements.includes(null),
  "an empty pattern": (node) =>
    (is(node, "ObjectPattern") && node.properties.length === 0) ||
    (is(node, "ArrayPattern") && node.elements.length === 0),
  "a pattern after `...`": (node) => is(node, "RestElement") && !is(node.argument, "Identifier"),
  "an assignment to a call": (node) =>
    is(node, "CallExpression") &&
    /^(Assignment|Update)Expression$/.test(node.parent.type) &&
    roleOf(node) !== "right",
  "`new.target`": (node) => is(node, "MetaProperty") && node.meta.name === "new",
  "another object's private member": (node) =>
    is(node, "PrivateIdentifier") &&
    is(node.parent, "MemberExpression") &&
    !is(node.parent.object, "ThisExpression"),
  "`with`": (node) => is(node, "WithStatement"),
};

/** The names of the rare forms in some code. */
export function rareSyntaxIn(source: Source): string[] {
  const nodes = nodesOf(source);
  return Object.entries(rareForms).flatMap(([name, matches]) => (nodes.some(matches) ? name : []));
}

/** One test of a rare form is an edge case. A rule with this share of them is about that form. */
const USUAL_SHARE = 0.25;

/** The rare forms that are not rare in the code that a rule reports. */
export function usualSyntaxIn(sources: readonly Source[]): Set<string> {
  const forms = groupBy(sources.flatMap(rareSyntaxIn), (name) => name);
  return new Set(
    [...forms].flatMap(([name, uses]) => (uses.length >= sources.length * USUAL_SHARE ? name : [])),
  );
}
