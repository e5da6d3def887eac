import type TypeScript from "typescript";
import { inPackages } from "../../../../checkout/scan/places.ts";
import type { TypedFile } from "../../types/typed-file.ts";
import { typeNameFor } from "./declared-type.ts";
import { outsideParentheses, wholeOf } from "./flow.ts";
import { referencesTo, resolved } from "./references.ts";

type Node = TypeScript.Node;

const exportsByProgram = new WeakMap<TypeScript.Program, TypeScript.Identifier[]>();
const MOST_DEPTH = 8;
const TELLING_PROPERTIES = 3;
const MOSTLY = 0.7;
/** The methods whose callback gets an element first, and whose result is a list of the same elements. */
const keepsElements = /^(filter|slice|sort|toSorted|reverse|concat)$/;
const visitsElements = /^(map|flatMap|forEach|filter|find|findIndex|some|every|sort|toSorted)$/;

/**
 * The repository's own type that a declaration is named after, if it has every property that the code reads:
 * `Invoice` for `invoice`, for `selectedInvoice`, and for the elements of `invoices`.
 */
export function namesakeOf(typed: TypedFile, name: Node, isList: boolean): TypeScript.Type | undefined {
  const { checker } = typed;
  const read = readsOf(typed, name, isList);
  const list = listBehind(typed, name);
  const wanted = [typeNameFor(name.getText(), isList), list && typeNameFor(list, true)];
  // Nearly every type has an `id` or a `name`.
  if (read.every((key) => /^(id|name)$/.test(key))) return undefined;
  const fits = (type?: TypeScript.Type): boolean =>
    type !== undefined && read.every((key) => checker.getPropertyOfType(type, key));
  return wanted.map((each) => (each ? typeCalled(typed, each, name, fits) : undefined)).find(fits);
}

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

/** The `invoices` of `report.invoices.filter(…).map((each) => …)`, for its `each`. */
function listBehind(typed: TypedFile, { parent: parameter }: Node): string | undefined {
  const { ts } = typed;
  const call = ts.isParameter(parameter) ? parameter.parent.parent : parameter;
  if (!ts.isCallExpression(call) || !ts.isPropertyAccessExpression(call.expression)) return undefined;
  const position = (parameter.parent as TypeScript.ArrowFunction).parameters.findIndex(
    (each) => each === parameter,
  );
  const method = call.expression.name.text;
  const isElement =
    method === "reduce"
      ? position === 1
      : visitsElements.test(method) && (position === 0 || /sort/i.test(method));
  return isElement ? originOf(typed, call.expression.expression)?.text : undefined;
}

/** The list that another was filtered from, whose name says what the elements are. */
function originOf(typed: TypedFile, list: Node, depth = 0): TypeScript.MemberName | undefined {
  const { ts, checker } = typed;
  const from = (inner: Node): TypeScript.MemberName | undefined =>
    depth < MOST_DEPTH ? originOf(typed, inner, depth + 1) : undefined;
  if (ts.isParenthesizedExpression(list)) return from(list.expression);
  if (ts.isBinaryExpression(list)) return from(list.left);
  if (ts.isPropertyAccessExpression(list)) return list.name;
  if (ts.isCallExpression(list) && ts.isPropertyAccessExpression(list.expression))
    return keepsElements.test(list.expression.name.text) ? from(list.expression.expression) : undefined;
  if (!ts.isIdentifier(list)) return undefined;
  const declaration = checker.getSymbolAtLocation(list)?.valueDeclaration;
  const value = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : undefined;
  return (value && from(value)) ?? list;
}

/** The one that the name means here, or else the project's only type of that kind that fits. */
function typeCalled(
  typed: TypedFile,
  name: string,
  place: Node,
  fits: (type: TypeScript.Type) => boolean,
): TypeScript.Type | undefined {
  const { ts, checker } = typed;
  const [only, ...others] = exportedTypes(typed).filter(
    (each) => each.text.includes(name) && fits(checker.getTypeAtLocation(each)),
  );
  const symbol =
    resolved(typed, checker.resolveName(name, place, ts.SymbolFlags.Type, true)) ??
    (only?.text === name && others.length === 0 ? checker.getSymbolAtLocation(only) : undefined);
  const declaration = symbol?.declarations?.find(
    (each) => ts.isInterfaceDeclaration(each) || ts.isTypeAliasDeclaration(each),
  );
  if (
    !symbol ||
    !declaration ||
    declaration.typeParameters ||
    inPackages(declaration.getSourceFile().fileName)
  )
    return undefined;
  return checker.getDeclaredTypeOfSymbol(symbol);
}

/** The project's only exported type that has just the properties of an object, and takes it. */
export function sameShapeAs(typed: TypedFile, object: TypeScript.Type): TypeScript.Type | undefined {
  const { checker } = typed;
  // Fewer may match by chance.
  if (object.getProperties().length < TELLING_PROPERTIES) return undefined;
  const keysOf = (type: TypeScript.Type): string =>
    type
      .getProperties()
      .map(({ name }) => name)
      .sort()
      .join();
  const [only, ...others] = exportedTypes(typed)
    .map((name) => checker.getTypeAtLocation(name))
    .filter((type) => keysOf(type) === keysOf(object) && checker.isTypeAssignableTo(object, type));
  return others.length === 0 ? only : undefined;
}

/** Whether a new interface for an object would mostly repeat an exported type. */
export function resemblesNamedType(typed: TypedFile, object: TypeScript.Type): boolean {
  const own = object.getProperties();
  return exportedTypes(typed).some((name) => {
    const type = typed.checker.getTypeAtLocation(name);
    const shared = own.filter((each) => type.getProperty(each.name)).length;
    return shared >= MOSTLY * Math.max(own.length, type.getProperties().length);
  });
}

function exportedTypes({ ts, project: { program } }: TypedFile): TypeScript.Identifier[] {
  const known = exportsByProgram.get(program);
  if (known) return known;
  const names = program
    .getSourceFiles()
    .filter(({ fileName }) => !inPackages(fileName))
    .flatMap(({ statements }) => [...statements])
    .filter((each) => ts.isInterfaceDeclaration(each) || ts.isTypeAliasDeclaration(each))
    .filter((each) => ts.getCombinedModifierFlags(each) & ts.ModifierFlags.Export)
    .map(({ name }) => name);
  exportsByProgram.set(program, names);
  return names;
}
