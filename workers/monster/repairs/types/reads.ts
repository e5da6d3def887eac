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
