import type TypeScript from "typescript";
import type { TypedFile } from "../../types/typed-file.ts";
import type { Proposal } from "../repair.ts";
import { referencesTo } from "./references.ts";
import { replace, retype } from "./retype.ts";
import { typeText } from "./type-text.ts";

type Node = TypeScript.Node;

/** For an object literal that only goes to places of one named type, as a style does. The compiler checks it against that. */
export function withAskedType(typed: TypedFile, any: Node, flow: readonly Node[]): Proposal[] {
  const { ts, checker } = typed;
  const { parent: variable } = any;
  if (!ts.isVariableDeclaration(variable) || !(variable.parent.flags & ts.NodeFlags.Const)) return [];
  const { name, initializer } = variable;
  if (!initializer || !ts.isObjectLiteralExpression(initializer)) return [];
  if (initializer.properties.some(ts.isSpreadAssignment)) return [];
  const asked = referencesTo(typed, name).map((use) => {
    const type = checker.getContextualType(use as TypeScript.Expression);
    return type && checker.getNonNullableType(type);
  });
  const [only, ...others] = new Set(asked);
  const found = only && others.length === 0 ? typeText(typed, [only], any) : undefined;
  return found && /^[A-Z][\w.]*$/.test(found.text)
    ? [retype(typed, [replace(any, found.text), ...found.imports], flow)]
    : [];
}
