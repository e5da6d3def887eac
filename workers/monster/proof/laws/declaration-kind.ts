import type { TSESTree } from "@typescript-eslint/utils";
import { isScriptFile } from "../../../../checkout/source-files.ts";
import { hasHiddenUses, isModule } from "../facts/hidden-uses.ts";
import { runsAfter } from "../facts/order.ts";
import { ancestorsOf, contains, type Variable } from "../facts/variables.ts";
import type { LintedFile } from "../linted-file.ts";
import type { Law } from "./law.ts";

const isLoop = ({ type }: TSESTree.Node): boolean => /^(For(In|Of)?|While|DoWhile)Statement$/.test(type);

/** `var` to `let` where its block is scope enough, and either to `const` where nothing assigns to it again. */
export const declarationKind: Law = (node, file) => {
  if (node.type !== "VariableDeclaration" || node.declare || (node.kind !== "var" && node.kind !== "let"))
    return [];
  const variables = file.code?.scopeManager?.getDeclaredVariables(node) ?? [];
  // The outside can assign to a namespace's export, and to a component's.
  const isOpen =
    node.parent.type === "ExportNamedDeclaration" &&
    (node.parent.parent.type !== "Program" || !isScriptFile(file.path));
  if (isOpen || variables.some((variable) => hasHiddenUses(variable, file))) return [];
  if (node.kind === "var" && !variables.every((variable) => fitsBlock(variable, node, file))) return [];

  const isLoopVariable = /^For(In|Of)/.test(node.parent.type);
  const isConstant =
    node.declarations.every(({ init }) => init ?? isLoopVariable) &&
    variables.every((variable) => usesOf(variable, node)?.every((each) => !each.isWrite()));
  const kinds = [...(node.kind === "var" ? ["let"] : []), ...(isConstant ? ["const"] : [])];
  return kinds.map((text) => [{ range: [node.range[0], node.range[0] + 3], text }]);
};

/**
 * The uses that belong to a declaration. Of a name that is declared several times, that can be told only if each
 * declaration starts a loop of its own, and all its uses lie in those loops.
 */
function usesOf(
  { defs, references, identifiers, scope }: Variable,
  declaration: TSESTree.Node,
): Variable["references"] | undefined {
  const uses = references.filter(
    ({ identifier }) => !identifiers.includes(identifier as TSESTree.Identifier),
  );
  if (defs.length === 1) return uses;
  const loops = defs.flatMap((each) => {
    const loop = each.type === "Variable" ? each.parent.parent : undefined;
    const hasValue = each.type === "Variable" && (each.node.init ?? loop?.type !== "ForStatement");
    return loop && hasValue && isLoop(loop) && (loop as TSESTree.ForStatement).body !== each.parent
      ? loop
      : [];
  });
  const isInOneLoop = (node: TSESTree.Node): boolean =>
    loops.filter((loop) => contains(loop, node)).length === 1;
  const areApart = loops.length === defs.length && loops.every(isInOneLoop);
  if (
    !areApart ||
    !uses.every(
      ({ identifier, from }) => isInOneLoop(identifier) && from.variableScope === scope.variableScope,
    )
  )
    return undefined;
  return uses.filter(({ identifier }) => contains(declaration.parent ?? declaration, identifier));
}

function fitsBlock(variable: Variable, declaration: TSESTree.VariableDeclaration, file: LintedFile): boolean {
  const block =
    declaration.parent.type === "ExportNamedDeclaration" ? declaration.parent.parent : declaration.parent;
  const isLoopHead = isLoop(block) && (block as TSESTree.ForStatement).body !== declaration;
  if (!isLoopHead && !/^(Program|BlockStatement|StaticBlock)$/.test(block.type)) return false;
  // In a classic script it is a property of `window`, which scripts that we cannot see may read.
  const isGlobal = variable.scope.block.type === "Program" && !isModule(file);
  if (isGlobal && (variable.scope.type === "global" || file.tracked.isLoadedByPage(file.path))) return false;
  const declarator = declaration.declarations.find((each) =>
    variable.identifiers.some((name) => contains(each.id, name)),
  );
  const uses = usesOf(variable, declaration);
  if (!declarator || !uses || /^(let|arguments)$/.test(variable.name)) return false;

  const around = ancestorsOf(declaration).filter((each) => contains(variable.scope.block, each));
  const isCaught = around.some(
    (each) =>
      each.type === "CatchClause" &&
      file.code?.scopeManager?.getDeclaredVariables(each).some(({ name }) => name === variable.name),
  );
  const isEach = /^For(In|Of)/.test(block.type);
  // In a loop, a `let` starts empty each time round, and each closure gets one of its own.
  if (around.some(isLoop)) {
    if (!declarator.init && !isEach) return false;
    if (uses.some(({ from }) => from.variableScope !== variable.scope.variableScope)) return false;
  }
  const ready = isEach ? (block as TSESTree.ForOfStatement).right.range[1] : declarator.range[1];
  return (
    !isCaught &&
    uses.every(({ identifier }) => contains(block, identifier) && runsAfter(identifier, ready, block, file))
  );
}
