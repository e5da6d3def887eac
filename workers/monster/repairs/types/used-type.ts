import type TypeScript from "typescript";
import { isAny } from "../../types/holds-any.ts";
import { isOn, type TypedFile } from "../../types/typed-file.ts";
import type { Proposal } from "../repair.ts";
import { hasTypeWith, namesakeOf, readsOf, usesOf } from "./namesake.ts";
import { isTested, neededType } from "./needed-type.ts";
import { declaredName, givenTo, isMissing, spelled, writtenForm } from "./shown-type.ts";
import { typeText } from "./type-text.ts";

type Node = TypeScript.Node;

/** Where no value shows a type, the uses may: the repository's type of that name, or just what they ask for. */
export function withUsedType(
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
  if (named) return spelled(typed, any, annotation, named, given, flow);

  // What a callback reads is all that its type has to say. Other values go on to code that may need more.
  const isCallback = ts.isParameter(holder) && ts.isCallExpression(holder.parent.parent);
  if (
    form !== "value" ||
    !ts.isParameter(holder) ||
    !("body" in holder.parent) ||
    (known.length > 0 && isCallback)
  )
    return [];
  const uses = usesOf(typed, name);
  if (isTested(typed, uses) && isOn(typed, "strictNullChecks") && !holder.questionToken) return [];
  if (hasTypeWith(typed, readsOf(typed, name, false))) return [];
  const needed = neededType(typed, uses, annotation);
  // A rejection can be any value, whatever its handler expects.
  const isCaught =
    isCallback && /\.catch$/.test((holder.parent.parent as TypeScript.CallExpression).expression.getText());
  return needed && !isCaught ? spelled(typed, any, annotation, needed, given, flow) : [];
}
