import type { Node, Program } from "oxc-parser";
import { childrenOf, walk } from "./syntax-walk.ts";

/**
 * Counts the `let`, `const` and class names that may be used before their declaration has run.
 * It goes by name, so it can only count too many.
 */
export function earlyUses(program: Program): number {
  let count = 0;
  walk(program, (node) => {
    if (node.type === "SwitchStatement") count += inBlock(node.cases.flatMap(({ consequent }) => consequent));
    else if (["Program", "BlockStatement", "StaticBlock", "TSModuleBlock"].includes(node.type))
      count += inBlock(childrenOf(node).map(([, child]) => child));
  });
  return count;
}

function inBlock(statements: readonly Node[]): number {
  const steps = statements
    .map((node) => (node.type === "ExportNamedDeclaration" && node.declaration) || node)
    .flatMap((node): { declared?: Node | null; code: Node }[] => {
      if (node.type === "VariableDeclaration" && node.kind !== "var")
        return node.declarations.map((code) => ({ declared: code.id, code }));
      return [{ declared: node.type === "ClassDeclaration" ? node.id : undefined, code: node }];
    });
  if (steps.every(({ declared }) => !declared)) return 0;

  const hoisted = new Map(
    steps.flatMap(({ code }) =>
      code.type === "FunctionDeclaration" && code.id ? [[code.id.name, code]] : [],
    ),
  );
  const used = new Set<string>();
  const use = (name: string): void => {
    if (used.has(name)) return;
    used.add(name);
    const called = hoisted.get(name);
    if (called) namesIn(called).forEach(use);
  };
  let count = 0;
  for (const { declared, code } of steps.filter(({ code }) => code.type !== "FunctionDeclaration")) {
    namesIn(code, declared).forEach(use);
    if (declared) count += namesIn(declared).filter((name) => used.has(name)).length;
  }
  return count;
}

function namesIn(root: Node, except?: Node | null): string[] {
  const names: string[] = [];
  walk(root, (node, field, parent) => {
    const isKey = (field === "key" || field === "property") && !(parent as { computed?: boolean }).computed;
    if (node === except || isKey || node.type === "TSTypeAnnotation") return false;
    if (node.type === "Identifier") names.push(node.name);
    return true;
  });
  return names;
}
