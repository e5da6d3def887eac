// The miner runs these functions itself, and copies those that a rule calls into that rule's file.
// So each is self-contained, uses only types that can be erased, and is commented for the rule's reader.
import { existsSync } from "node:fs";
import path from "node:path";
import type { TSESLint, TSESTree } from "@typescript-eslint/utils";

export type Node = TSESTree.Node;

export type Context = Readonly<TSESLint.RuleContext<string, readonly unknown[]>>;

/** An export, by the modules that offer it. `*` is the module itself; `./` is the repository's root. */
export type Imported = { modules: string[]; name: string; written: string };

export type Receivers = { names: string[]; factories: string[] };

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

/** The declaration that `name` refers to at `node`, if this file has one. */
export function declarationOf(
  name: string,
  node: Node,
  context: Context,
): TSESLint.Scope.Variable | undefined {
  let scope: TSESLint.Scope.Scope | null = context.sourceCode.getScope(node);
  while (scope && !scope.set.get(name)?.defs.length) scope = scope.upper;
  return scope?.set.get(name);
}

export function isGlobal(node: Node | null | undefined, name: string, context: Context): boolean {
  return node?.type === "Identifier" && node.name === name && !declarationOf(name, node, context);
}

/** Whether `node` is `name`, and this file does not define that itself. */
export function isExternal(node: Node | null | undefined, name: string, context: Context): boolean {
  if (node?.type !== "Identifier" || node.name !== name) return false;
  return !declarationOf(name, node, context) || importOf(node, context) !== undefined;
}

/** Whether `node` reads a value, as opposed to declaring, importing or exporting it. */
export function isUse(node: Node, context: Context): boolean {
  if (node.type !== "Identifier") return node.parent?.type !== "VariableDeclarator";
  if (node.parent.type === "ExportSpecifier") return false;
  const references = declarationOf(node.name, node, context)?.references ?? [];
  return references.some((reference) => reference.identifier === node && reference.isRead());
}

/** The module and export behind an expression, through `import` or `require`. */
export function importOf(
  node: Node | null | undefined,
  context: Context,
): { source: string; name: string } | undefined {
  const exportOf = (holder: Node | null, name: string | undefined) => {
    const whole = importOf(holder, context);
    return whole?.name === "*" && name ? { source: whole.source, name } : undefined;
  };
  if (node?.type === "MemberExpression") return exportOf(node.object, nameOf(node));
  if (node?.type === "CallExpression") {
    const source = stringOf(specifierOf(node));
    return source ? { source, name: "*" } : undefined;
  }
  if (node?.type !== "Identifier" && node?.type !== "JSXIdentifier") return undefined;

  const definition = declarationOf(node.name, node, context)?.defs[0];
  if (definition?.type === "ImportBinding" && definition.parent.type === "ImportDeclaration") {
    const name = definition.node.type === "ImportSpecifier" ? nameOf(definition.node.imported) : "*";
    return { source: definition.parent.source.value, name: name && name !== "default" ? name : "*" };
  }
  // Only what stands above is followed, so that `var a = a.b` ends.
  if (definition?.type !== "Variable" || definition.node.range[1] > node.range[0]) return undefined;
  const { id, init } = definition.node;
  if (id.type === "Identifier") return importOf(init, context);
  const property = definition.name.parent;
  return property.parent === id ? exportOf(init, nameOf(property)) : undefined;
}

/** Whether `source`, imported by this file, is one of `modules`. */
export function isModule(source: string, modules: string[], context: Context): boolean {
  if (!source.startsWith(".")) return modules.includes(source.replace(/^node:/, ""));
  const target = path.resolve(path.dirname(context.filename), source).replaceAll("\\", "/");
  const stem = target.replace(/(\/index)?(\.[cm]?[jt]sx?)?$/, "");
  return modules.some((module) => module.startsWith("./") && stem.endsWith(module.slice(1)));
}

/** Whether an expression is that export, under any local name. An undeclared name is taken at its word. */
export function isImported(node: Node | null | undefined, wanted: Imported, context: Context): boolean {
  const root = node?.type === "MemberExpression" ? node.object : node;
  if (!node || (root?.type !== "Identifier" && root?.type !== "JSXIdentifier")) return false;
  const found = importOf(node, context);
  if (found) return found.name === wanted.name && isModule(found.source, wanted.modules, context);
  if (context.sourceCode.getText(node) !== wanted.written) return false;
  const variable = declarationOf(root.name, node, context);
  const ownFile = `./${path.basename(context.filename)}`;
  return !variable || (variable.scope.block.type === "Program" && isModule(ownFile, wanted.modules, context));
}

/** What made a variable's value: the function called, `""` for a literal or import, or undefined if unknown. */
export function factoryOf(node: Node, context: Context): string | undefined {
  const definition =
    node.type === "Identifier" ? declarationOf(node.name, node, context)?.defs[0] : undefined;
  const initial =
    definition?.type === "Variable" && definition.node.id === definition.name && definition.node.init;
  const made = initial || node;
  const value = made.type === "AwaitExpression" ? made.argument : made;
  if (value.type === "Literal" || value.type === "TemplateLiteral") return "";
  if (node.type === "Identifier" && importOf(node, context)) return "";
  return value.type === "CallExpression" || value.type === "NewExpression" ? nameOf(value.callee) : undefined;
}

/** Knows an object by what made it or, failing that, by its name. */
export function isReceiver(node: Node, receivers: Receivers, context: Context): boolean {
  const factory = factoryOf(node, context);
  if (factory !== undefined) return receivers.factories.includes(factory);
  return receivers.names.includes(nameOf(node) ?? "");
}

export function isFunction(node: Node | null | undefined, context: Context): boolean {
  const definition =
    node?.type === "Identifier" ? declarationOf(node.name, node, context)?.defs[0] : undefined;
  const value = definition?.type === "Variable" ? definition.node.init : (definition?.node ?? node);
  return definition?.type !== "Parameter" && Boolean(value?.type.includes("Function"));
}

export function ancestorsOf(node: Node): Node[] {
  const ancestors: Node[] = [];
  for (let parent = node.parent; parent; parent = parent.parent) ancestors.push(parent);
  return ancestors;
}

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

export function isCallable(node: Node | null | undefined): boolean {
  return Boolean(node?.type.includes("Function"));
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

/** Whether a `catch` in the same function would see this throw. */
export function isCaught(node: Node): boolean {
  for (const ancestor of ancestorsOf(node)) {
    if (isCallable(ancestor)) return false;
    const { parent } = ancestor;
    if (parent?.type === "TryStatement" && parent.block === ancestor && parent.handler) return true;
  }
  return false;
}

/** The uses of the variable that a call initialises, in order. */
export function usesOfResult(node: Node, context: Context): Node[] {
  const holder = node.parent?.type === "AwaitExpression" ? node.parent.parent : node.parent;
  if (holder?.type !== "VariableDeclarator" || holder.id.type !== "Identifier") return [];
  const references = declarationOf(holder.id.name, holder, context)?.references ?? [];
  return references.filter((reference) => reference.isRead()).map((reference) => reference.identifier);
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

export function isTestFile(file: string): boolean {
  return /[\\/]__tests?__[\\/]|[.-](test|spec)(-d)?\.\w+$/.test(file);
}

/** The text of an argument or element. */
export function textOf(node: Node, context: Context): string {
  const text = context.sourceCode.getText(node);
  return node.type === "SequenceExpression" ? `(${text})` : text;
}

/** The text of an expression, safe beside any operator. */
export function operandOf(node: Node, context: Context): string {
  const text = context.sourceCode.getText(node);
  const bindsTightly = /^(Identifier|TemplateLiteral|(This|Member|Call|Array)Expression)$/.test(node.type);
  return bindsTightly || stringOf(node) !== undefined ? text : `(${text})`;
}

/** `text`, in parentheses if the place where `node` stands needs them. */
export function inPlaceOf(node: Node, text: string): string {
  const standsFree = /(Statement|Declarator|Property|Container|(Array|Assignment|ArrowFunction)Expression)$/;
  const { parent } = node;
  const isArgument = parent && "callee" in parent && parent.callee !== node;
  return isArgument || standsFree.test(parent?.type ?? "") ? text : `(${text})`;
}

/** Whether rewriting `node` around the `kept` parts would lose a comment, a `?.` or type arguments. */
export function wouldLoseCode(node: Node, kept: Node[], context: Context): boolean {
  if ("typeArguments" in node && node.typeArguments) return true;
  return context.sourceCode
    .getTokens(node, { includeComments: true })
    .filter(({ range }) => !kept.some((part) => part.range[0] <= range[0] && range[1] <= part.range[1]))
    .some((token) => token.type === "Line" || token.type === "Block" || token.value === "?.");
}

/** Whether evaluating an expression more or fewer times makes no difference. */
export function isPure(node: Node): boolean {
  if (node.type === "MemberExpression") return isPure(node.object) && isPure(node.property);
  return ["Identifier", "PrivateIdentifier", "Literal", "ThisExpression"].includes(node.type);
}

/** Adds a first or last argument. */
export function argumentFix(
  fixer: TSESLint.RuleFixer,
  call: TSESTree.CallExpression | TSESTree.NewExpression,
  place: "first" | "last",
  text: string,
  context: Context,
): TSESLint.RuleFix {
  const { sourceCode } = context;
  const head = call.typeArguments ?? call.callee;
  const tokens = sourceCode.getTokens(call).filter((token) => token.range[0] >= head.range[1]);
  const opening = tokens.find((token) => token.value === "(");
  if (!opening) return fixer.insertTextAfter(call, `(${text})`);
  if (call.arguments.length === 0) return fixer.insertTextAfter(opening, text);
  if (place === "first") return fixer.insertTextAfter(opening, `${text}, `);
  const last = tokens.at(-2) ?? opening;
  return fixer.insertTextAfter(last, last.value === "," ? ` ${text},` : `, ${text}`);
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

/** How this file names `target`, a path from the repository's root. */
export function relativeSource(target: string, extension: string, context: Context): string {
  const folder = path.dirname(path.resolve(context.cwd, context.filename));
  let root = folder;
  while (!existsSync(path.join(root, target)) && root !== path.dirname(root)) root = path.dirname(root);
  const file = path.join(existsSync(path.join(root, target)) ? root : context.cwd, target);
  const source = path
    .relative(folder, file)
    .replaceAll("\\", "/")
    .replace(/\.\w+$/, extension);
  return source.startsWith("../") ? source : `./${source}`;
}

/** The fixes that bring an export into scope at `node`, or null if its name is taken there. */
export function importFixes(
  fixer: TSESLint.RuleFixer,
  node: Node,
  wanted: Imported,
  source: string,
  context: Context,
): TSESLint.RuleFix[] | null {
  const { sourceCode } = context;
  const variable = declarationOf(wanted.written, node, context);
  if (variable) {
    const declared = variable.identifiers[0];
    const found = declared && importOf({ ...declared, range: node.range }, context);
    return (found ? found.name === wanted.name : isImported(declared, wanted, context)) ? [] : null;
  }

  const { body } = sourceCode.ast;
  const imports = body.filter((statement) => statement.type === "ImportDeclaration");
  const sibling = imports
    .filter(
      (statement) =>
        statement.importKind !== "type" && isModule(statement.source.value, wanted.modules, context),
    )
    .flatMap((statement) => statement.specifiers)
    .findLast((specifier) => specifier.type === "ImportSpecifier");
  const isRenamed = wanted.name !== wanted.written;
  if (sibling && !isRenamed) return [fixer.insertTextAfter(sibling, `, ${wanted.name}`)];

  const first = body.find((statement) => !("directive" in statement && statement.directive));
  const isCommonJs =
    !body.some((statement) => /^(Import|Export)/.test(statement.type)) &&
    (/\.cjs$/.test(context.filename) || /\brequire\(|\bexports\b|^.use strict/m.test(sourceCode.text));
  const quote = /(?:from |require\()(['"])/.exec(sourceCode.text)?.[1] ?? '"';
  const semicolon = first && !/;\s*$/m.test(sourceCode.text) ? "" : ";";
  const newline = sourceCode.text.includes("\r\n") ? "\r\n" : "\n";
  const named = isRenamed ? `${wanted.name}${isCommonJs ? ":" : " as"} ${wanted.written}` : wanted.name;
  const binding = wanted.name === "*" ? wanted.written : `{ ${named} }`;
  const line = isCommonJs
    ? `const ${binding} = require(${quote}${source}${quote})${semicolon}`
    : `import ${binding} from ${quote}${source}${quote}${semicolon}`;

  const loads = body.filter((statement) =>
    /^(import |(const|var) [^=]+= require\()/.test(sourceCode.getText(statement)),
  );
  const last = loads.findLast((statement) => statement.range[1] <= node.range[0]);
  if (last) return [fixer.insertTextAfter(last, `${newline}${line}`)];
  // A comment that touches the first statement describes it, so the import goes above both.
  let top: Node | TSESTree.Comment = first ?? node;
  for (const comment of sourceCode.getCommentsBefore(top).toReversed()) {
    if (comment.loc.end.line + 1 < top.loc.start.line || sourceCode.text.startsWith("#!", comment.range[0]))
      break;
    top = comment;
  }
  return [fixer.insertTextBeforeRange(top.range, `${line}${newline}${newline}`)];
}
