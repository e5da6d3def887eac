import type { TSESTree } from "@typescript-eslint/utils";
import { isTypeScriptFile } from "../../../../checkout/source-files.ts";
import { hasNoEffect } from "../facts/effects.ts";
import { hasHiddenUses } from "../facts/hidden-uses.ts";
import { contains, variableOf } from "../facts/variables.ts";
import type { Law } from "./law.ts";

/** Whether a piece of code can end with the first value still in place, or may read that value. */
type Fate = "gone" | "stays" | "read";

/** A `let` needs no first value if every path assigns another, or leaves, before it is read. */
export const overwrittenValue: Law = (node, file) => {
  if (node.type !== "VariableDeclarator" || node.id.type !== "Identifier" || !node.init) return [];
  const declaration = node.parent;
  const block = declaration.parent;
  const variable = variableOf(node.id, file);
  if (declaration.kind !== "let" || (block.type !== "BlockStatement" && block.type !== "Program")) return [];
  if (!variable || hasHiddenUses(variable, file) || !hasNoEffect(node.init, file)) return [];
  // A closure could read it at any time.
  if (variable.references.some(({ from }) => from.variableScope !== variable.scope.variableScope)) return [];

  const reads = variable.references.filter((each) => each.isRead()).map(({ identifier }) => identifier);
  const isReadIn = (part: TSESTree.Node): boolean => reads.some((read) => contains(part, read));
  const worst = (...fates: Fate[]): Fate =>
    (["read", "stays"] as const).find((fate) => fates.includes(fate)) ?? "gone";
  const inOrder = (statements: readonly TSESTree.Node[]): Fate => {
    for (const statement of statements) {
      const fate = fateIn(statement);
      if (fate !== "stays") return fate;
      // A jump could pass the assignment that follows.
      if (jumps(statement)) return "read";
    }
    return "stays";
  };
  const jumps = (part: TSESTree.Node): boolean =>
    file.code?.getTokens(part).some(({ value }) => /^(break|continue)$/.test(value)) ?? true;

  function fateIn(part: TSESTree.Node | null): Fate {
    if (!part) return "stays";
    if (part.type === "BlockStatement") return inOrder(part.body);
    if (part.type === "IfStatement")
      return isReadIn(part.test) ? "read" : worst(fateIn(part.consequent), fateIn(part.alternate));
    if (part.type === "TryStatement") {
      if (part.finalizer && isReadIn(part.finalizer)) return "read";
      return worst(fateIn(part.block), part.handler ? fateIn(part.handler.body) : "gone");
    }
    if (part.type === "SwitchStatement" && part.cases.some(({ test }) => !test)) {
      if ([part.discriminant, ...part.cases.flatMap(({ test }) => test ?? [])].some(isReadIn)) return "read";
      return worst(
        ...part.cases.map((_, index) =>
          inOrder(part.cases.slice(index).flatMap(({ consequent }) => consequent)),
        ),
      );
    }
    if (isReadIn(part)) return "read";
    if (part.type === "ReturnStatement") return "gone";
    // Inside a `try`, the handler is judged as if nothing had been assigned.
    if (part.type === "ThrowStatement") return "gone";
    const assignment =
      part.type === "ExpressionStatement" &&
      part.expression.type === "AssignmentExpression" &&
      part.expression;
    return assignment && variable?.references.some(({ identifier }) => identifier === assignment.left)
      ? "gone"
      : "stays";
  }

  const rest: readonly TSESTree.Node[] = [
    ...declaration.declarations.filter((each) => each !== node),
    ...block.body.slice(block.body.indexOf(declaration) + 1),
  ];
  if (inOrder(rest) === "read") return [];
  // TypeScript would lose the type that the value gave.
  const needsType = !node.id.typeAnnotation && isTypeScriptFile(file.path);
  const type = node.init.type === "Literal" && /^(string|number|boolean)$/.exec(typeof node.init.value)?.[0];
  return needsType && !type
    ? []
    : [[{ range: [node.id.range[1], node.range[1]], text: needsType ? `: ${type}` : "" }]];
};
