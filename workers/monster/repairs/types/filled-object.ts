import type TypeScript from "typescript";
import { groupBy } from "../../../../plans/group-by.ts";
import { hasShape } from "../../types/holds-any.ts";
import type { TypedFile } from "../../types/typed-file.ts";
import type { Proposal } from "../repair.ts";
import { objectText, typeNameFor, type Member } from "./declared-type.ts";
import { valueOf, type Given } from "./given-values.ts";
import { referencesTo } from "./references.ts";
import { replace, retype } from "./retype.ts";
import { commonText } from "./shown-type.ts";
import { meansUnknown } from "./uses.ts";

type Node = TypeScript.Node;

/** For an object literal that is filled key by key: its members, or else a record of `unknown`. */
export function withFilledType(typed: TypedFile, any: Node, flow: readonly Node[]): Proposal[] {
  const { ts } = typed;
  const { parent: variable } = any;
  const literal = ts.isVariableDeclaration(variable) ? variable.initializer : undefined;
  if (!literal || !ts.isObjectLiteralExpression(literal)) return [];
  const { name } = variable as TypeScript.VariableDeclaration;
  const whole: Node[] = [name, ...referencesTo(typed, name)];
  const writes = whole.flatMap(({ parent }) =>
    (ts.isPropertyAccessExpression(parent) || ts.isElementAccessExpression(parent)) &&
    ts.isBinaryExpression(parent.parent) &&
    parent.parent.left === parent &&
    isAssignment(parent.parent)
      ? [parent.parent]
      : [],
  );
  if (writes.length === 0) return [];
  const isMerged = whole.some(({ parent }) =>
    parent.getText().startsWith(`Object.assign(${name.getText()},`),
  );
  const members = isMerged ? undefined : membersOf(typed, literal, writes, any);
  const shape = members && objectText(typed, members, any, typeNameFor(name.getText(), false));
  const isOpaque = meansUnknown(
    typed,
    flow.filter((node) => !whole.includes(node)),
  );
  const record = isOpaque ? { text: "Record<string, unknown>", imports: [] } : undefined;
  // A record is no worse than an interface that nothing else uses.
  return (shape?.text.startsWith("{") ? [shape, record] : [record, shape]).flatMap((found) =>
    found ? retype(typed, [replace(any, found.text), ...found.imports], flow) : [],
  );
}

/** For `const icons: Record<string, any> = { … }`, if it is only looked into and all its values have one type. */
export function withTableType(
  typed: TypedFile,
  any: Node,
  annotation: Node,
  flow: readonly Node[],
): Proposal[] {
  const { ts } = typed;
  const { parent: variable } = annotation;
  const isTable = annotation === any || /^Record<[\w.]+, ?any>$/.test(annotation.getText());
  if (!isTable || !ts.isVariableDeclaration(variable) || !(variable.parent.flags & ts.NodeFlags.Const))
    return [];
  const { name, initializer: literal } = variable;
  if (!literal || !ts.isObjectLiteralExpression(literal)) return [];
  const lookups = referencesTo(typed, name).map((use) =>
    ts.isElementAccessExpression(use.parent) && use.parent.expression === use ? use.parent : undefined,
  );
  const values = [
    ...literal.properties.map((each) => (ts.isPropertyAssignment(each) ? each.initializer : undefined)),
    ...lookups.flatMap((lookup) => {
      const holder = lookup?.parent;
      // A function's type would then hide that a key may be missing.
      if (!holder || ts.isReturnStatement(holder) || ts.isArrowFunction(holder)) return [undefined];
      const isAssigned = ts.isBinaryExpression(holder) && holder.left === lookup && isAssignment(holder);
      return isAssigned ? [holder.right] : [];
    }),
  ];
  if (lookups.length === 0 || values.includes(undefined)) return [];
  const given = (values as Node[]).map((node) => valueOf(typed, node));
  const found = given.every(({ type }) => hasShape(typed, type)) && commonText(typed, given, any);
  if (!found) return [];
  const text = annotation === any ? `Record<string, ${found.text}>` : found.text;
  return [retype(typed, [replace(any, text), ...found.imports], flow)];
}

const isAssignment = ({ operatorToken }: TypeScript.BinaryExpression): boolean =>
  /^(\+|\|\||\?\?)?=$/.test(operatorToken.getText());

function membersOf(
  typed: TypedFile,
  literal: TypeScript.ObjectLiteralExpression,
  writes: readonly TypeScript.BinaryExpression[],
  place: Node,
): Member[] | undefined {
  const { ts } = typed;
  const entries: (Given & { name: string; isFirst: boolean })[] = [];
  for (const property of literal.properties) {
    if (!ts.isPropertyAssignment(property) && !ts.isShorthandPropertyAssignment(property)) return undefined;
    const value = ts.isPropertyAssignment(property) ? property.initializer : property.name;
    entries.push({ ...valueOf(typed, value), name: property.name.getText(), isFirst: true });
  }
  for (const { left, right } of writes) {
    if (!ts.isPropertyAccessExpression(left)) return undefined;
    entries.push({ ...valueOf(typed, right), name: left.name.text, isFirst: false });
  }
  const members = [...groupBy(entries, ({ name }) => name)].map(([name, given]) => {
    const isOptional = !given.some(({ isFirst }) => isFirst);
    const found = commonText(typed, given, place, { isOptional });
    return found && { ...found, name, isOptional };
  });
  return members.includes(undefined) ? undefined : (members as Member[]);
}
