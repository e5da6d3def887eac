import type { TSESTree } from "@typescript-eslint/utils";
import { isScriptFile } from "../../../../checkout/source-files.ts";
import { textOf, type LintedFile } from "../linted-file.ts";
import { isRendering } from "./components.ts";
import { callbackOf, isStandardQuery, type Call } from "./standard-calls.ts";
import { isNullish, isPrimitive, kindsOf, kindsOfType, typeOf } from "./value-kinds.ts";
import { isReadable } from "./order.ts";
import { ancestorsOf, variableOf } from "./variables.ts";

/** What is known of the names and values in a piece of code. */
export interface Knowledge {
  isGlobal(name: TSESTree.Identifier): boolean;
  isReadable(name: TSESTree.Identifier): boolean;
  isPrimitive(node: TSESTree.Node): boolean;
  /** A conversion or a spread that throws would be no loss. */
  mayThrow?: boolean;
  isPlainRead(member: TSESTree.MemberExpression): boolean;
  isQuery(call: Call): boolean;
  /** Whether it only keeps its arguments, in the value that it makes. */
  isFactory?(call: Call): boolean;
}

/** Whether evaluating an expression or declaring a class can neither change anything nor throw. */
export function isInert(node: TSESTree.Node | null, known: Knowledge): boolean {
  if (!node) return true;
  const inert = (...parts: (TSESTree.Node | null)[]): boolean => parts.every((part) => isInert(part, known));
  const plain = (...parts: TSESTree.Node[]): boolean =>
    inert(...parts) && (known.mayThrow === true || parts.every(known.isPrimitive));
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
  if (node.type === "MemberExpression")
    return inert(node.object) && (!node.computed || plain(node.property)) && known.isPlainRead(node);
  if (node.type === "SpreadElement")
    return node.parent?.type === "ArrayExpression" && known.mayThrow === true && inert(node.argument);
  if (node.type === "CallExpression" || node.type === "NewExpression") {
    if (known.isFactory?.(node)) return inert(...node.arguments);
    if (!known.isQuery(node)) return false;
    // It may call one of its arguments, and convert the others.
    const isHarmless = (given: TSESTree.Node): boolean => {
      if (given.type === "ArrowFunctionExpression")
        return given.params.every(({ type }) => type === "Identifier") && inert(given.body);
      if (given.type === "Literal") return true;
      if (given === callbackOf(node)) return given.type === "Identifier" && given.name === "Boolean";
      return given.type === "ArrayExpression" ? inert(given) : plain(given);
    };
    const root = node.callee.type === "MemberExpression" ? node.callee.object : node.callee;
    return (
      ((root.type === "Identifier" && known.isGlobal(root)) || inert(node.callee)) &&
      node.arguments.every(isHarmless)
    );
  }
  if (node.type === "BlockStatement") return inert(...node.body);
  if (node.type === "ReturnStatement") return inert(node.argument);
  if (node.type === "IfStatement") return inert(node.test, node.consequent, node.alternate);
  if (node.type === "VariableDeclaration")
    return (
      node.kind === "const" &&
      node.declarations.every(({ id, init }) => id.type === "Identifier" && inert(init))
    );
  if (node.type === "JSXElement") return inert(...node.openingElement.attributes, ...node.children);
  if (node.type === "JSXFragment") return inert(...node.children);
  if (node.type === "JSXAttribute") return inert(node.value);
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
  const mayThrow = node !== null && isRendering(node, file);
  const isEnvironment = (part: TSESTree.Node): boolean =>
    /^(process|import\.meta)\.env$/.test(textOf(file, part));
  return isInert(node, {
    mayThrow,
    isGlobal: (name) => !variableOf(name, file),
    isReadable: (name) => isReadable(name, file) || isEnvironment(name.parent),
    isPrimitive: (part) => kindsOf(part, file)?.includes("bigint") === false && isPrimitive(part, file),
    isQuery: (call) => isStandardQuery(call, file, { mayThrow }),
    isPlainRead(member) {
      const { object, property, computed, optional } = member;
      if (isEnvironment(member) || isEnvironment(object)) return true;
      const name = textOf(file, property).replaceAll(/["']/g, "");
      if (mayThrow && (name === "value" || subscribes(object, file))) return false;
      return (
        isPlainProperty(object, name, file) &&
        (mayThrow ||
          (!computed && (optional || isNeverNullish(object, file)) && isDeclaredAsData(property, file)))
      );
    },
  });
}

/** A read of these tells React Hook Form what to track, and Next.js to render a page for each request. So can a signal's `value`. */
export const subscribes = (object: TSESTree.Node, file: LintedFile): boolean =>
  /\b(formState|searchParams)$/.test(textOf(file, object));

/** A read that stands alone is often made for its effect, as `offsetHeight` is for a reflow. */
function isDeclaredAsData(property: TSESTree.Node, file: LintedFile): boolean {
  const typed = typeOf(property, file);
  const declarations = typed?.checker.getSymbolAtLocation(typed.node)?.declarations ?? [];
  if (declarations.length === 0) return textOf(file, property) === "length";
  return declarations.every(
    (each) =>
      typed?.ts.isMethodSignature(each) || !/lib\.(dom|webworker)/.test(each.getSourceFile().fileName),
  );
}

/** Inside a `try`, a throw may be the very point, and there a type is not enough. */
export function isNeverNullish(node: TSESTree.Node, file: LintedFile): boolean {
  if (node.type === "ThisExpression" || kindsOf(node, file)?.some(isNullish) === false) return true;
  const typed = ancestorsOf(node).some(({ type }) => type === "TryStatement")
    ? undefined
    : typeOf(node, file);
  return (typed && kindsOfType(typed.type, typed.checker, typed.ts))?.some(isNullish) === false;
}

const reactive = String.raw`(Proxy|watch\w*Effect|computed|autorun|reaction|observer|create(Effect|Memo)|useSignals?|useSnapshot)\b`;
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
