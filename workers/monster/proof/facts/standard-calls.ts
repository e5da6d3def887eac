import type { TSESTree } from "@typescript-eslint/utils";
import { textOf, type LintedFile } from "../linted-file.ts";
import { typeOf } from "./value-kinds.ts";
import { isFunction, variableOf } from "./variables.ts";

export type Call = TSESTree.CallExpression | TSESTree.NewExpression;

/** By the interface that declares them: the standard methods that only compute a value, and do not throw. */
const queries: Record<string, RegExp> = {
  String:
    /^(to(Lower|Upper)Case|trim\w*|slice|substring|split|charAt|at|includes|(start|end)sWith|(lastI|i)ndexOf|replace|pad\w+)$/,
  Array: /^(map|filter|find\w*|some|every|slice|includes|(lastI|i)ndexOf|at|concat|flat)$/,
  Map: /^(get|has)$/,
  Set: /^has$/,
  URLSearchParams: /^(get|getAll|has)$/,
  Date: /^get\w+$/,
};
const staticQueries =
  /^(Math\.\w+|Date\.now|Array\.isArray|Number\.is\w+|String|Number|Boolean|parse(Int|Float))$/;
/** These may throw, and their names say what they do even where no type does. */
const failingQueries =
  /^(to(Lower|Upper)Case|to(Locale\w*|ISO|Date)?String|toFixed|trim\w*|slice|substring|split|charAt|includes|(start|end)sWith|indexOf|pad(Start|End)|map|filter|find|findIndex|some|every|reduce|join|get(Time|FullYear|Month|Date|Day|Hours|Minutes))$/;
const failingStaticQueries = /^Object\.(keys|values|entries)$/;

/** Whether a call is of a standard function that does nothing but use its arguments, or with `mayThrow`, throw. */
export function isStandardQuery(call: Call, file: LintedFile, { mayThrow = false } = {}): boolean {
  const { callee, arguments: given } = call;
  const root = callee.type === "MemberExpression" ? callee.object : callee;
  if (root.type === "Identifier" && !variableOf(root, file)) {
    const name = textOf(file, callee);
    if (call.type === "NewExpression")
      return name === "Date" || (/^(Weak)?(Map|Set)$/.test(name) && (mayThrow || given.length === 0));
    // Arithmetic throws on a bigint.
    const isSafe = staticQueries.test(name) && !/\dn\b|BigInt|bigint/.test(file.text);
    return isSafe || (mayThrow && failingStaticQueries.test(name));
  }
  if (call.type === "NewExpression" || callee.type !== "MemberExpression" || callee.computed) return false;
  const { name } = callee.property;
  const isFailing = mayThrow && failingQueries.test(name);
  const typed = typeOf(callee.property, file);
  const declarations = typed?.checker.getSymbolAtLocation(typed.node)?.declarations ?? [];
  if (declarations.length === 0)
    return isFailing && looksStandard(call, callee.object, name, file) && !file.tracked.definesMethod(name);
  return declarations.every(({ parent }) => {
    const owner = typed?.ts.isInterfaceDeclaration(parent) ? parent.name.text.replace(/^Readonly/, "") : "";
    const isStandard = file.project?.program.isSourceFileDefaultLibrary(parent.getSourceFile());
    // Without a first value, `reduce` throws on an empty array.
    const reduces = owner === "Array" && name === "reduce" && given.length === 2;
    return (
      isStandard && (isFailing || reduces || (Object.hasOwn(queries, owner) && queries[owner]?.test(name)))
    );
  });
}

/** With no type to go by. A socket has a `join` too, and a package may have a `map` that draws one. */
function looksStandard(call: Call, object: TSESTree.Node, name: string, file: LintedFile): boolean {
  if (object.type === "Identifier" && variableOf(object, file)?.defs[0]?.type === "ImportBinding")
    return false;
  if (name === "join")
    return (
      object.type === "ArrayExpression" ||
      (object.type === "CallExpression" && /\.(split|map|filter|slice)$/.test(textOf(file, object.callee)))
    );
  const callback = callbackOf(call);
  return (
    !/^(map|filter|find\w*|some|every|reduce)$/.test(name) ||
    (callback !== undefined && (isFunction(callback) || textOf(file, callback) === "Boolean"))
  );
}

/** The argument that a standard query calls, if it is a function. */
export function callbackOf({ callee, arguments: given }: Call): TSESTree.Node | undefined {
  const name = callee.type === "MemberExpression" && "name" in callee.property ? callee.property.name : "";
  return /^(map|filter|find\w*|some|every|reduce)$/.test(name)
    ? given[0]
    : name === "replace"
      ? given[1]
      : undefined;
}
