import type { TSESTree } from "@typescript-eslint/utils";
import type { LintedFile } from "../linted-file.ts";
import { typeOf } from "./value-kinds.ts";
import { variableOf } from "./variables.ts";

/** By the interface that declares them: the standard methods that only compute a value, and do not throw. */
const queries: Record<string, RegExp> = {
  String:
    /^(to(Lower|Upper)Case|trim\w*|slice|substring|split|charAt|at|includes|(start|end)sWith|(lastI|i)ndexOf|replace|pad\w+)$/,
  Array: /^(map|filter|find\w*|some|every|slice|includes|(lastI|i)ndexOf|at|concat|flat)$/,
  Map: /^(get|has)$/,
  Set: /^has$/,
  Date: /^get\w+$/,
};
const staticQueries = /^(Math\.\w+|Date\.now|Array\.isArray|Number\.is\w+)$/;

/** Whether a call is of a standard function that does nothing but use its arguments. */
export function isStandardQuery(
  { callee, arguments: given }: TSESTree.CallExpression,
  file: LintedFile,
): boolean {
  if (callee.type !== "MemberExpression" || callee.computed) return false;
  const { object, property } = callee;
  if (object.type === "Identifier" && !variableOf(object, file)) {
    // Arithmetic throws on a bigint.
    return staticQueries.test(`${object.name}.${property.name}`) && !/\dn\b|BigInt|bigint/.test(file.text);
  }
  const typed = typeOf(property, file);
  const declarations = typed?.checker.getSymbolAtLocation(typed.node)?.declarations ?? [];
  return (
    declarations.length > 0 &&
    declarations.every(({ parent }) => {
      const owner = typed?.ts.isInterfaceDeclaration(parent) ? parent.name.text.replace(/^Readonly/, "") : "";
      const isStandard = file.project?.program.isSourceFileDefaultLibrary(parent.getSourceFile());
      // Without a first value, `reduce` throws on an empty array.
      const reduces = owner === "Array" && property.name === "reduce" && given.length === 2;
      return (
        isStandard && (reduces || (Object.hasOwn(queries, owner) && queries[owner]?.test(property.name)))
      );
    })
  );
}
