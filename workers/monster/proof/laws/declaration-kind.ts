import type { TSESTree } from "@typescript-eslint/utils";
import { isScriptFile } from "../../../../checkout/source-files.ts";
import { ancestorsOf, contains, hasHiddenUses, runsAfter, type Variable } from "../facts/variables.ts";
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
  if (isOpen || variables.some((variable) => variable.defs.length > 1 || hasHiddenUses(variable, file)))
    return [];
  if (node.kind === "var" && !variables.every((variable) => fitsBlock(variable, node, file))) return [];

  const isLoopVariable = /^For(In|Of)/.test(node.parent.type);
  const isConstant =
    node.declarations.every(({ init }) => init ?? isLoopVariable) &&
    variables.every(({ references, identifiers }) =>
      references.every((each) => !each.isWrite() || each.identifier === identifiers[0]),
    );
  const kinds = [...(node.kind === "var" ? ["let"] : []), ...(isConstant ? ["const"] : [])];
  return kinds.map((text) => [{ range: [node.range[0], node.range[0] + 3], text }]);
};

function fitsBlock(variable: Variable, declaration: TSESTree.VariableDeclaration, file: LintedFile): boolean {
  const block =
    declaration.parent.type === "ExportNamedDeclaration" ? declaration.parent.parent : declaration.parent;
  const isLoopHead = isLoop(block) && (block as TSESTree.ForStatement).body !== declaration;
  if (!isLoopHead && !/^(Program|BlockStatement|StaticBlock)$/.test(block.type)) return false;
  const declarator = declaration.declarations.find((each) =>
    contains(each, variable.identifiers[0] ?? declaration),
  );
  if (!declarator || /^(let|arguments)$/.test(variable.name)) return false;

  const around = ancestorsOf(declaration).filter((each) => contains(variable.scope.block, each));
  const isCaught = around.some(
    (each) =>
      each.type === "CatchClause" &&
      file.code?.scopeManager?.getDeclaredVariables(each).some(({ name }) => name === variable.name),
  );
  const uses = variable.references.filter(({ identifier }) => identifier !== variable.identifiers[0]);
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
