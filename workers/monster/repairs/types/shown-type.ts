import type TypeScript from "typescript";
import { isPartial } from "../../types/holds-any.ts";
import { isOn, rangeOf, type TypedFile } from "../../types/typed-file.ts";
import type { Proposal } from "../repair.ts";
import { objectText, typeNameFor, type Member } from "./declared-type.ts";
import { bestText } from "./derived-type.ts";
import { resemblesNamedType, sameShapeAs } from "./exported-types.ts";
import { reachOf } from "./flow.ts";
import { calleeOf, valuesGivenTo, valuesPushedTo, valuesReturnedBy, type Given } from "./given-values.ts";
import { isState, valuesOfRef, valuesOfState } from "./hook-values.ts";
import { memberValues } from "./member-values.ts";
import { isTestedForOther, readsOf } from "./reads.ts";
import { referencesTo } from "./references.ts";
import { replace, retype } from "./retype.ts";
import { arrayOf, typeText, type TypeText } from "./type-text.ts";
import { hasProperty } from "./uses.ts";

type Node = TypeScript.Node;
type Type = TypeScript.Type;

/** Writes the one type that all the values given to a declaration have. */
export function withShownType(
  typed: TypedFile,
  any: Node,
  annotation: Node,
  flow: readonly Node[],
): Proposal[] {
  const { checker } = typed;
  const holder = annotation.parent;
  const form = writtenForm(typed, any, annotation);
  const given = form && givenTo(typed, holder);
  if (!given) return [];
  const name = declaredName(typed, holder);
  const all = given.map(({ node, type }) => ({
    node,
    type: form === "promise" ? (checker.getAwaitedType(type) ?? type) : type,
  }));
  const pushed = form === "list" && name ? valuesPushedTo(typed, name) : [];
  const present = all
    .filter(({ node, type }) => node.getText() !== "[]" && !isMissing(typed, node, type))
    .map(({ node, type }) => ({ node, type: checker.getNonNullableType(type) }))
    .map(({ node, type }) => ({
      node,
      type: form === "list" ? (type.getNumberIndexType() ?? checker.getAnyType()) : type,
    }));
  // A value that is made from the declaration's own will have whatever type that gets.
  const shown = [...present, ...pushed].filter(({ node }) => !flow.includes(node));
  const types = shown.map(({ type }) => type);
  if (name && form === "value" && isTestedForOther(typed, name, types)) return [];
  const widest = widestOf(typed, types);
  const read = name ? readsOf(typed, name, form === "list") : [];
  if (widest && !read.every((key) => hasProperty(typed, widest, key))) return [];

  const found =
    presentText(typed, shown, annotation) ??
    (widest && name && literalText(typed, shown, widest, name, form === "list"));
  return found ? spelled(typed, any, annotation, found, [...all, ...pushed], flow) : [];
}

/** How an annotation holds its `any`, not counting a `| null` beside it. */
function writtenForm(
  { ts }: TypedFile,
  any: Node,
  annotation: Node,
): "value" | "list" | "promise" | undefined {
  const written =
    (ts.isUnionTypeNode(annotation) && ts.findAncestor(any, ({ parent }) => parent === annotation)) ||
    annotation;
  if (written === any) return "value";
  if (/^(any\[\]|Array<any>)$/.test(written.getText())) return "list";
  return ts.isFunctionLike(annotation.parent) && written.getText() === "Promise<any>" ? "promise" : undefined;
}

/** The name that an annotation gives its type to. For `useState<any>()`, that of the state. */
function declaredName({ ts }: TypedFile, holder: Node): Node | undefined {
  if (!ts.isCallExpression(holder))
    return ts.isFunctionLike(holder) ? undefined : (holder as TypeScript.NamedDeclaration).name;
  const pattern = isState(holder) && ts.isVariableDeclaration(holder.parent) ? holder.parent.name : undefined;
  const [first] = pattern && ts.isArrayBindingPattern(pattern) ? pattern.elements : [];
  return first && ts.isBindingElement(first) ? first.name : undefined;
}

/** Puts a type in place of an `any`, with the missing values that the declaration is given. */
function spelled(
  typed: TypedFile,
  any: Node,
  annotation: Node,
  found: TypeText,
  given: readonly Given[],
  flow: readonly Node[],
): Proposal[] {
  const { ts } = typed;
  const holder = annotation.parent;
  const isOptional = Boolean(
    (holder as TypeScript.ParameterDeclaration).questionToken ??
    (ts.isParameter(holder) && holder.initializer),
  );
  // In `any | null` the missing values are written already.
  const isUnion = ts.isUnionTypeNode(annotation);
  if (isUnion && found.text.startsWith("(") && !found.text.endsWith("]")) return [];
  const isList = writtenForm(typed, any, annotation) === "list";
  const missing = isList || isUnion ? [] : missingIn(typed, given, isOptional);
  const mayBeUnset =
    any === annotation &&
    ts.isVariableDeclaration(holder) &&
    !holder.initializer &&
    isOn(typed, "strictNullChecks");
  const unions =
    mayBeUnset && !missing.includes("undefined") ? [missing, [...missing, "undefined"]] : [missing];

  const isOfSlot = ts.isParameter(holder) && ts.isFunctionTypeNode(holder.parent);
  const implementations = isOfSlot ? referencesTo(typed, calleeOf(typed, holder.parent)) : [];
  const sources = reachOf(typed, [...given.map(({ node }) => node), ...implementations]);
  // A type that rests on the declaration itself is `any` again.
  const name = found.text.includes("typeof ") ? declaredName(typed, holder) : undefined;
  return unions.map((others) => {
    const edit = ts.isArrayTypeNode(any.parent)
      ? replace(any.parent, arrayOf(found.text))
      : replace(any, orElse(found.text, others));
    const proposal = retype(typed, [edit, ...found.imports], flow);
    const keepsTyped = [...(proposal.keepsTyped ?? []), ...(name ? [rangeOf(name)] : [])];
    return { ...proposal, keepsTyped, reach: [...(proposal.reach ?? []), ...sources] };
  });
}

/** The type that some values have in common, missing ones included. */
export function commonText(
  typed: TypedFile,
  given: readonly Given[],
  place: Node,
  { isOptional = false } = {},
): TypeText | undefined {
  const present = given
    .filter(({ node, type }) => !isMissing(typed, node, type))
    .map(({ node, type }) => ({ node, type: typed.checker.getNonNullableType(type) }));
  const found = presentText(typed, present, place);
  return found && { ...found, text: orElse(found.text, missingIn(typed, given, isOptional)) };
}

const isMissing = ({ ts }: TypedFile, node: Node, { flags }: Type): boolean =>
  /^(null|undefined)$/.test(node.getText()) || (flags & (ts.TypeFlags.Null | ts.TypeFlags.Undefined)) !== 0;

function missingIn(typed: TypedFile, given: readonly Given[], isOptional: boolean): string[] {
  const { Null, Undefined } = typed.ts.TypeFlags;
  const has = (word: string, flag: number): boolean =>
    given.some(
      ({ node, type }) =>
        node.getText() === word || (type.isUnion() ? type.types : [type]).some(({ flags }) => flags & flag),
    );
  const needsUndefined = !isOptional && isOn(typed, "strictNullChecks") && has("undefined", Undefined);
  return [...(has("null", Null) ? ["null"] : []), ...(needsUndefined ? ["undefined"] : [])];
}

const orElse = (text: string, others: readonly string[]): string =>
  [others.length > 0 && /^\(.*=>/.test(text) ? `(${text})` : text, ...others].join(" | ");

/** Objects of several types are a design that a person should name, so only simple values form a union. */
function presentText(typed: TypedFile, given: readonly Given[], place: Node): TypeText | undefined {
  const types = given.map(({ type }) => type);
  const widest = widestOf(typed, types);
  if (widest)
    return bestText(
      typed,
      widest,
      place,
      given.filter(({ type }) => type === widest).map(({ node }) => node),
    );
  const found = typeText(typed, types, place);
  return /^(string|number|boolean|Date) \| (string|number|boolean|Date)$/.test(found?.text ?? "")
    ? found
    : undefined;
}

/** The one that takes all the others and lacks none of their properties, a named one if there is a choice. */
function widestOf({ ts, checker }: TypedFile, all: readonly Type[]): Type | undefined {
  const types = [...new Set(all)];
  if (types.some(({ flags }) => flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown))) return undefined;
  const isLiteral = (type: Type): number =>
    Number(Boolean((type.symbol?.flags ?? 0) & ts.SymbolFlags.ObjectLiteral));
  const takes = (wide: Type, other: Type): boolean =>
    wide === other ||
    (checker.isTypeAssignableTo(other, wide) &&
      (!(other.flags & ts.TypeFlags.Object) ||
        other.getProperties().every(({ name }) => wide.getProperty(name))));
  return types
    .toSorted((a, b) => isLiteral(a) - isLiteral(b))
    .find((wide) => types.every((other) => takes(wide, other)));
}

/** For object literals that are too long to describe in place: the interface that they match, or a new one. */
function literalText(
  typed: TypedFile,
  given: readonly Given[],
  type: Type,
  name: Node,
  isList: boolean,
): TypeText | undefined {
  const { ts, checker } = typed;
  if (
    !ts.isIdentifier(name) ||
    isPartial(typed, type) ||
    !given.every(({ node }) => ts.isObjectLiteralExpression(node))
  )
    return undefined;
  const place = ts.findAncestor(name, ({ parent }) => ts.isSourceFile(parent)) ?? name;
  const existing = sameShapeAs(typed, type);
  if (existing) return typeText(typed, [existing], place);
  if (resemblesNamedType(typed, type)) return undefined;
  const members = type.getProperties().map((property): Member | undefined => {
    const found = typeText(typed, [checker.getTypeOfSymbolAtLocation(property, name)], place);
    return found && !/^(null|undefined)$/.test(found.text)
      ? { ...found, name: property.name, isOptional: false }
      : undefined;
  });
  return members.includes(undefined)
    ? undefined
    : objectText(typed, members as Member[], name, typeNameFor(name.text, isList));
}

export function givenTo(typed: TypedFile, holder: Node): Given[] | undefined {
  const { ts } = typed;
  if (ts.isCallExpression(holder)) return valuesOfState(typed, holder) ?? valuesOfRef(typed, holder);
  if (ts.isFunctionLike(holder))
    return "body" in holder
      ? valuesReturnedBy(typed, holder as TypeScript.FunctionLikeDeclaration)
      : undefined;
  if (ts.isParameter(holder) || ts.isVariableDeclaration(holder)) return valuesGivenTo(typed, holder);
  if (ts.isPropertyDeclaration(holder))
    return /Object\.assign|^\s*@\w/m.test(holder.parent.getText()) ? undefined : valuesGivenTo(typed, holder);
  return ts.isPropertySignature(holder)
    ? memberValues(typed, holder, (whole) => givenTo(typed, whole))
    : undefined;
}
