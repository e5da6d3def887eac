import type TypeScript from "typescript";
import type { TypedFile } from "../../types/typed-file.ts";
import { outsideParentheses, wholeOf } from "./flow.ts";
import { referencesTo } from "./references.ts";

type Node = TypeScript.Node;

/** The methods whose callback gets an element first, and whose result is a list of the same elements. */
const keepsElements = /^(filter|slice|sort|toSorted|reverse|concat)$/;
const visitsElements = /^(map|flatMap|forEach|filter|find|findIndex|some|every|sort|toSorted)$/;

/** The properties that are read from a name's value, or from each of its elements. */
export function readsOf(typed: TypedFile, name: Node, isList: boolean): string[] {
  const uses = (isList ? elementsOf(typed, name) : [name]).flatMap((each) => usesOf(typed, each));
  return [...new Set(uses.flatMap((use) => readsAt(typed, use)))];
}

/** Whether the code tests a name for a kind of value that none of these types has, and so expects more than they show. */
export function isTestedForOther(typed: TypedFile, name: Node, types: readonly TypeScript.Type[]): boolean {
  const { ts, checker } = typed;
  const kindOf = (type: TypeScript.Type): string => {
    if (type.getCallSignatures().length > 0) return "function";
    const base = checker.typeToString(checker.getBaseTypeOfLiteralType(type));
    return /^(string|number|boolean|bigint|symbol)$/.test(base) ? base : "object";
  };
  const kinds = types.flatMap((type) => (type.isUnion() ? type.types : [type])).map(kindOf);
  const testOf = ({ parent }: Node): string | undefined => {
    if (ts.isTypeOfExpression(parent))
      return /["'](?!undefined)(\w+)["']$/.exec(parent.parent.getText())?.[1];
    const isOfClass = ts.isBinaryExpression(parent) && parent.operatorToken.getText() === "instanceof";
    return isOfClass || parent.getText().startsWith("Array.isArray(") ? "object" : undefined;
  };
  return usesOf(typed, name)
    .map(testOf)
    .some((kind) => kind !== undefined && !kinds.includes(kind));
}

/** A name's references, and those of the names that it is destructured to as a prop. */
function usesOf(typed: TypedFile, name: Node): Node[] {
  const { ts } = typed;
  if (ts.isObjectBindingPattern(name)) return [name];
  return referencesTo(typed, name).flatMap((use) =>
    ts.isBindingElement(use.parent) && use.parent.initializer !== use
      ? usesOf(typed, use.parent.name)
      : wholeOf(typed, use),
  );
}

function readsAt(typed: TypedFile, use: Node): string[] {
  const { ts } = typed;
  const { parent } = outsideParentheses(typed, use);
  const pattern = ts.isVariableDeclaration(parent) && parent.initializer === use ? parent.name : use;
  if (ts.isObjectBindingPattern(pattern))
    return pattern.elements.flatMap((each) =>
      each.dotDotDotToken ? [] : (each.propertyName ?? each.name).getText(),
    );
  return ts.isPropertyAccessExpression(parent) && parent.name !== use ? [parent.name.text] : [];
}

/** The names that stand for an element of a list, in loops and callbacks. */
function elementsOf(typed: TypedFile, name: Node): Node[] {
  const { ts } = typed;
  const from = ({ parent }: Node): Node[] => {
    if (ts.isForOfStatement(parent) && ts.isVariableDeclarationList(parent.initializer))
      return parent.initializer.declarations.map((each) => each.name);
    if (!ts.isPropertyAccessExpression(parent) || !ts.isCallExpression(parent.parent)) return [];
    const [callback] = parent.parent.arguments;
    const visits = visitsElements.test(parent.name.text) && callback && ts.isArrowFunction(callback);
    const own = visits ? callback.parameters.slice(0, 1).map((each) => each.name) : [];
    return keepsElements.test(parent.name.text) ? [...own, ...from(parent.parent)] : own;
  };
  return usesOf(typed, name).flatMap(from);
}
