import type { TSESTree } from "@typescript-eslint/utils";
import { textOf, type LintedFile } from "../linted-file.ts";
import { ancestorsOf, isFunction, variableOf, type Variable, contains } from "./variables.ts";

/** Test runners move these calls to the top of the file. */
const hoistedCall = /^(jest|vi)\.(mock|hoisted)$/;

/** Whether code in a block can only run once the block has got past an offset. */
export function runsAfter(
  node: TSESTree.Node,
  offset: number,
  block: TSESTree.Node,
  file: LintedFile,
  seen = new Set<Variable>(),
): boolean {
  const ancestors = ancestorsOf(node);
  const inBlock = ancestors.slice(0, ancestors.indexOf(block));
  if (inBlock.some((each) => each.type === "CallExpression" && hoistedCall.test(textOf(file, each.callee))))
    return false;
  const outermost = inBlock.findLast(isFunction);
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
