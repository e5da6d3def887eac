import type { TSESLint, TSESTree } from "@typescript-eslint/utils";
import { isScriptFile } from "../../../../checkout/source-files.ts";
import type { Range } from "../../../text-edits.ts";
import type { LintedFile } from "../linted-file.ts";
import { wordPattern } from "../tracked-files.ts";

export type Variable = TSESLint.Scope.Variable;
export type FunctionNode =
  TSESTree.FunctionDeclaration | TSESTree.FunctionExpression | TSESTree.ArrowFunctionExpression;

export const isFunction = (node: TSESTree.Node | undefined): node is FunctionNode =>
  /^(Function(Declaration|Expression)|ArrowFunctionExpression)$/.test(node?.type ?? "");

export const contains = (outer: { range: Range }, inner: { range: Range }): boolean =>
  outer.range[0] <= inner.range[0] && inner.range[1] <= outer.range[1];

/** The nearest first. */
export function ancestorsOf(node: TSESTree.Node): TSESTree.Node[] {
  const ancestors: TSESTree.Node[] = [];
  for (let each = node.parent; each; each = each.parent) ancestors.push(each);
  return ancestors;
}

/** The variable that a name stands for, if this file declares it. */
export function variableOf(
  name: TSESTree.Identifier | TSESTree.JSXIdentifier,
  { code }: LintedFile,
): Variable | undefined {
  const scopes = [name, ...ancestorsOf(name)].map((node) => code?.scopeManager?.acquire(node, true));
  for (let scope = scopes.find(Boolean); scope; scope = scope.upper) {
    const reference = scope.references.find(({ identifier }) => identifier === name);
    const variable = reference?.resolved ?? scope.set.get(name.name);
    if (variable) return variable.defs.length > 0 ? variable : undefined;
  }
  return undefined;
}

/** With no sign of a module, a file may be a classic script, whose top-level names are global. */
export function isModule({ path, text, code }: LintedFile): boolean {
  const hasModuleSyntax = code?.ast.body.some(({ type }) =>
    /^(Import|Export)|^TS(ImportEquals|ExportAssignment)/.test(type),
  );
  return (
    Boolean(hasModuleSyntax) || /\.[cm][jt]s$/.test(path) || /\brequire\(|\bmodule\.exports\b/.test(text)
  );
}

/** Whether something that scope analysis cannot see may use a variable: `eval`, a template or another script. */
export function hasHiddenUses(variable: Variable, file: LintedFile): boolean {
  const { name, scope } = variable;
  if (/\beval\s*\(|\bwith\s*\(/.test(withoutComments(file, scope.block))) return true;
  if (scope.block.type !== "Program") return false;
  if (!isScriptFile(file.path)) {
    const spellings = new RegExp(wordPattern(name).source.replace(/(?<=[a-z\d])(?=[A-Z])/g, "-?"), "gi");
    const known = new Set([
      ...variable.identifiers,
      ...variable.references.map(({ identifier }) => identifier),
    ]);
    const inScript = [...known].filter((identifier) => contains(scope.block, identifier));
    const withoutPaths = file.text.replaceAll(/\bfrom\s*(["']).*?\1/g, "");
    return (withoutPaths.match(spellings)?.length ?? 0) > inScript.length;
  }
  return (
    !isModule(file) && (file.text.includes(`.${name}`) || file.tracked.mentionedOutside(file.path, name))
  );
}

const stripped = new WeakMap<object, string>();

function withoutComments({ text }: LintedFile, block: TSESTree.Node): string {
  if (!stripped.has(block))
    stripped.set(block, text.slice(...block.range).replaceAll(/^\s*(\/\/|\/?\*).*/gm, ""));
  return stripped.get(block) ?? "";
}

/** Whether code in a block can only run once the block has got past an offset. */
export function runsAfter(
  node: TSESTree.Node,
  offset: number,
  block: TSESTree.Node,
  file: LintedFile,
  seen = new Set<Variable>(),
): boolean {
  const ancestors = ancestorsOf(node);
  const outermost = ancestors.slice(0, ancestors.indexOf(block)).findLast(isFunction);
  const isHoisted = outermost?.type === "FunctionDeclaration";
  if (!isHoisted && node.range[0] >= offset) return true;
  // A function with a name runs no sooner than that name is used.
  const name = isHoisted
    ? outermost.id
    : outermost?.parent?.type === "VariableDeclarator"
      ? outermost.parent.id
      : undefined;
  const variable = name?.type === "Identifier" ? variableOf(name, file) : undefined;
  if (!variable || !variable.identifiers.includes(name as TSESTree.Identifier)) return isHoisted && !name;
  if (seen.has(variable)) return true;
  seen.add(variable);
  return variable.references.every(
    ({ identifier }) =>
      identifier === name ||
      (contains(block, identifier) && runsAfter(identifier, offset, block, file, seen)),
  );
}

/** Whether reading a name cannot throw: it is declared, and not by a `let`, a `const` or a class that is yet to run. */
export function isReadable(name: TSESTree.Identifier, file: LintedFile): boolean {
  const variable = variableOf(name, file);
  const [definition] = variable?.defs ?? [];
  if (!variable || !definition) return /^(undefined|NaN|Infinity)$/.test(name.name);
  const isLexical =
    definition.type === "ClassName" || (definition.type === "Variable" && definition.parent.kind !== "var");
  const { block } = variable.scope;
  return (
    !isLexical || (block.type !== "SwitchStatement" && runsAfter(name, definition.node.range[1], block, file))
  );
}
