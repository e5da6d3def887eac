import type TypeScript from "typescript";
import { isAny } from "../../types/holds-any.ts";
import type { TypedFile } from "../../types/typed-file.ts";
import type { Proposal } from "../repair.ts";
import { namesakeOf } from "./namesake.ts";
import { declaredName, givenTo, isMissing, spelled, writtenForm } from "./shown-type.ts";
import { typeText } from "./type-text.ts";

type Node = TypeScript.Node;

/** Where no value shows a type, the repository's type of that name may. */
export function withNamesake(
  typed: TypedFile,
  any: Node,
  annotation: Node,
  flow: readonly Node[],
): Proposal[] {
  const { ts, checker } = typed;
  const holder = annotation.parent;
  const name = declaredName(typed, holder);
  const form = writtenForm(typed, any, annotation);
  if (!name || !ts.isIdentifier(name) || !form || form === "promise") return [];
  const given = givenTo(typed, holder) ?? [];
  const known = given.filter(
    ({ node, type }) =>
      !isAny(typed, type) && !isMissing(typed, node, type) && !flow.includes(node) && node.getText() !== "[]",
  );

  const namesake = namesakeOf(typed, name, form === "list");
  const fits = ({ type }: (typeof known)[number]): boolean => {
    const present = checker.getNonNullableType(type);
    const value = form === "list" ? present.getNumberIndexType() : present;
    return Boolean(namesake && value && checker.isTypeAssignableTo(value, namesake));
  };
  const named = namesake && known.every(fits) ? typeText(typed, [namesake], annotation) : undefined;
  return named ? spelled(typed, any, annotation, named, given, flow) : [];
}
