import type { TSESTree } from "@typescript-eslint/utils";
import { isScriptFile } from "../../../../checkout/source-files.ts";
import { textOf, type LintedFile } from "../linted-file.ts";
import { isStandardQuery } from "./standard-calls.ts";
import { isNullish, isPrimitive, kindsOf, kindsOfType, typeOf } from "./value-kinds.ts";
import { isReadable } from "./order.ts";
import { ancestorsOf, variableOf } from "./variables.ts";

/** What is known of the names and values in a piece of code. */
export interface Knowledge {
  isGlobal(name: TSESTree.Identifier): boolean;
  isReadable(name: TSESTree.Identifier): boolean;
  isPrimitive(node: TSESTree.Node): boolean;
  isPlainRead(member: TSESTree.MemberExpression): boolean;
  isQuery(call: TSESTree.CallExpression): boolean;
}

/** Whether evaluating an expression or declaring a class can neither change anything nor throw. */
export function isInert(node: TSESTree.Node | null, known: Knowledge): boolean {
  if (!node) return true;
  const inert = (...parts: (TSESTree.Node | null)[]): boolean => parts.every((part) => isInert(part, known));
  const plain = (...parts: TSESTree.Node[]): boolean => inert(...parts) && parts.every(known.isPrimitive);
  const has = <Type extends string>(...types: Type[]): boolean => types.includes(node.type as Type);
  if (
    has(
      "Literal",
      "FunctionExpression",
      "ArrowFunctionExpression",
      "ThisExpression",
      "MetaProperty",
      "JSXText",
      "JSXEmptyExpression",
    )
  )
    return true;
  if (
    has(
      "ChainExpression",
      "TSAsExpression",
      "TSSatisfiesExpression",
      "TSNonNullExpression",
      "JSXExpressionContainer",
    )
  )
    return inert((node as TSESTree.ChainExpression).expression);
  if (node.type === "Identifier") return known.isReadable(node);
  if (node.type === "TemplateLiteral") return plain(...node.expressions);
  if (node.type === "ArrayExpression") return inert(...node.elements);
  if (node.type === "ObjectExpression") return inert(...node.properties);
  if (node.type === "Property") return (!node.computed || plain(node.key)) && inert(node.value);
  if (node.type === "ConditionalExpression") return inert(node.test, node.consequent, node.alternate);
  if (node.type === "LogicalExpression") return inert(node.left, node.right);
  if (node.type === "UnaryExpression")
    return /^(!|typeof|void)$/.test(node.operator)
      ? inert(node.argument)
      : node.operator !== "delete" && plain(node.argument);
  if (node.type === "BinaryExpression")
    return /^[!=]==$/.test(node.operator)
      ? inert(node.left, node.right)
      : !/^in/.test(node.operator) && plain(node.left, node.right);
  if (node.type === "MemberExpression") return inert(node.object) && known.isPlainRead(node);
  if (node.type === "CallExpression" && node.callee.type === "MemberExpression" && known.isQuery(node)) {
    // It may call a function that it is given, and convert anything else.
    const isHarmless = (given: TSESTree.Node): boolean =>
      given.type === "ArrowFunctionExpression"
        ? given.params.every(({ type }) => type === "Identifier") && inert(given.body)
        : given.type === "Literal" || (given.type === "ArrayExpression" && inert(given)) || plain(given);
    const { object } = node.callee;
    return (
      ((object.type === "Identifier" && known.isGlobal(object)) || inert(node.callee)) &&
      node.arguments.every(isHarmless)
    );
  }
  if (node.type === "JSXElement") return inert(...node.openingElement.attributes, ...node.children);
  if (node.type === "JSXFragment") return inert(...node.children);
  if (node.type === "JSXAttribute") return inert(node.value);
  if (node.type === "NewExpression")
    return (
      node.arguments.length === 0 &&
      node.callee.type === "Identifier" &&
      /^((Weak)?(Map|Set)|Date)$/.test(node.callee.name) &&
      known.isGlobal(node.callee)
    );
  if (node.type === "ClassDeclaration" || node.type === "ClassExpression") {
    const isInertMember = (member: TSESTree.ClassElement): boolean =>
      member.type !== "StaticBlock" &&
      !("computed" in member && member.computed) &&
      !("decorators" in member && member.decorators?.length) &&
      (!member.static || !("value" in member) || inert(member.value));
    const base = node.superClass;
    return (
      !node.decorators?.length && (!base || base.type === "Identifier") && node.body.body.every(isInertMember)
    );
  }
  return false;
}

export function hasNoEffect(node: TSESTree.Node | null, file: LintedFile): boolean {
  return isInert(node, {
    isGlobal: (name) => !variableOf(name, file),
    isReadable: (name) => isReadable(name, file),
    isPrimitive: (part) => kindsOf(part, file)?.includes("bigint") === false && isPrimitive(part, file),
    isQuery: (call) => isStandardQuery(call, file),
    isPlainRead: (member) =>
      !member.computed &&
      (member.optional || isNeverNullish(member.object, file)) &&
      isPlainProperty(member.object, member.property.name, file) &&
      isDeclaredAsData(member.property, file),
  });
}

/** A read that stands alone is often made for its effect, as `offsetHeight` is for a reflow. */
function isDeclaredAsData(property: TSESTree.Node, file: LintedFile): boolean {
  const typed = typeOf(property, file);
  const declarations = typed?.checker.getSymbolAtLocation(typed.node)?.declarations ?? [];
  if (declarations.length === 0) return textOf(file, property) === "length";
  return declarations.every((each) => !/lib\.(dom|webworker)/.test(each.getSourceFile().fileName));
}

/** Inside a `try`, a throw may be the very point, and there a type is not enough. */
export function isNeverNullish(node: TSESTree.Node, file: LintedFile): boolean {
  if (node.type === "ThisExpression" || kindsOf(node, file)?.some(isNullish) === false) return true;
  const typed = ancestorsOf(node).some(({ type }) => type === "TryStatement")
    ? undefined
    : typeOf(node, file);
  return (typed && kindsOfType(typed.type, typed.checker, typed.ts))?.some(isNullish) === false;
}

const reactive = String.raw`(Proxy|watch\w*Effect|computed|autorun|reaction|observer|create(Effect|Memo))\b`;
/** Called or imported, since these are also plain words. */
const tracksReads = new RegExp(
  String.raw`\b${reactive}[(<]|(@|\bimport\s[\w\s{,]*\b)${reactive}|\$(effect|derived)\b`,
);

/**
 * Whether reading a property runs no code: its type has no such accessor, and the repository defines none of that
 * name. In a component or in reactive code a read can subscribe to a value, so none counts as plain there.
 */
export function isPlainProperty(object: TSESTree.Node, name: string, file: LintedFile): boolean {
  if (!isScriptFile(file.path) || file.tracked.hasGetter(name) || tracksReads.test(file.text)) return false;
  const typed = typeOf(object, file);
  const flags = typed?.checker.getNonNullableType(typed.type).getProperty(name)?.flags ?? 0;
  return !(typed && flags & typed.ts.SymbolFlags.Accessor);
}
