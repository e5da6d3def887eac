import type TypeScript from "typescript";
import { isOn, type TypedFile } from "../../types/typed-file.ts";
import type { Proposal } from "../repair.ts";
import {
  calleeOf,
  valueOf,
  valuesGivenTo,
  valuesPassedTo,
  valuesPushedTo,
  valuesReturnedBy,
  type Given,
} from "./given-values.ts";
import { reachOf } from "./flow.ts";
import { referencesTo } from "./references.ts";
import { replace, retype } from "./retype.ts";
import { arrayOf, typeText } from "./type-text.ts";
import { fitsUses } from "./uses.ts";

type Node = TypeScript.Node;

/** Writes the one type that all the values given to a declaration have. */
export function withShownType(
  typed: TypedFile,
  any: Node,
  annotation: Node,
  flow: readonly Node[],
): Proposal[] {
  const { ts, checker } = typed;
  const holder = annotation.parent;
  const all = givenTo(typed, holder);
  // In `any | null` the missing values are written already.
  const isUnion = ts.isUnionTypeNode(annotation);
  const written = (isUnion && ts.findAncestor(any, ({ parent }) => parent === annotation)) || annotation;
  if (!all) return [];

  const { Null, Undefined } = ts.TypeFlags;
  const isAsync = ts.isFunctionLike(holder) && written.getText() === "Promise<any>";
  const isArray = /^(any\[\]|Array<any>)$/.test(written.getText());
  if (written !== any && !isAsync && !isArray) return [];
  const name = ts.isFunctionLike(holder) ? undefined : (holder as TypeScript.NamedDeclaration).name;
  const pushed = isArray && name ? valuesPushedTo(typed, name) : [];
  const types = all
    .filter(({ node }) => node.getText() !== "[]")
    .map(({ node, type }) => {
      if (/^(null|undefined)$/.test(node.getText()))
        return node.kind === ts.SyntaxKind.NullKeyword ? checker.getNullType() : checker.getUndefinedType();
      return isAsync ? (checker.getAwaitedType(type) ?? type) : type;
    });
  const isMissing = ({ flags }: TypeScript.Type): boolean => (flags & (Null | Undefined)) !== 0;
  const present = types.filter((type) => !isMissing(type)).map((type) => checker.getNonNullableType(type));
  const shown = isArray
    ? [
        ...present.map((type) => type.getNumberIndexType() ?? checker.getAnyType()),
        ...pushed.map(({ type }) => type),
      ]
    : present;
  // Objects of several types are a design that a person should name.
  const texts = new Set(shown.map((type) => typeText(typed, [type], annotation)?.text));
  const [first] = shown;
  const areSimple =
    texts.size <= 2 && [...texts].every((text) => /^(string|number|boolean|Date)$/.test(text ?? ""));
  if (!first || (texts.size > 1 && !areSimple) || first.flags & ts.TypeFlags.Unknown) return [];
  if (!isArray && name && !fitsUses(typed, name, first)) return [];

  const isOptional =
    (holder as TypeScript.ParameterDeclaration).questionToken ??
    (ts.isParameter(holder) && holder.initializer);
  const missing = types
    .flatMap((type) => (type.isUnion() ? type.types : [type]))
    .filter(
      (type) =>
        isMissing(type) && !(type.flags & Undefined && (isOptional || !isOn(typed, "strictNullChecks"))),
    );
  const found = typeText(typed, isArray || isUnion ? shown : [...shown, ...missing], annotation);
  if (!found || (isUnion && found.text.startsWith("("))) return [];
  const edit = ts.isArrayTypeNode(any.parent)
    ? replace(any.parent, arrayOf(found.text))
    : replace(any, found.text);
  const proposal = retype(typed, [edit, ...found.imports], flow);
  const isOfSlot = ts.isParameter(holder) && ts.isFunctionTypeNode(holder.parent);
  const implementations = isOfSlot ? referencesTo(typed, calleeOf(typed, holder.parent)) : [];
  const sources = reachOf(typed, [...[...all, ...pushed].map(({ node }) => node), ...implementations]);
  return [{ ...proposal, reach: [...(proposal.reach ?? []), ...sources] }];
}

export function givenTo(typed: TypedFile, holder: Node): Given[] | undefined {
  const { ts } = typed;
  if (ts.isCallExpression(holder)) return valuesOfState(typed, holder);
  if (ts.isFunctionLike(holder))
    return "body" in holder
      ? valuesReturnedBy(typed, holder as TypeScript.FunctionLikeDeclaration)
      : undefined;
  if (ts.isParameter(holder) || ts.isVariableDeclaration(holder)) return valuesGivenTo(typed, holder);
  if (ts.isPropertyDeclaration(holder))
    return /Object\.assign|^\s*@\w/m.test(holder.parent.getText()) ? undefined : valuesGivenTo(typed, holder);
  // Data also arrives through casts and parsed text. Only a component's props are all written out in the code.
  const given = ts.isPropertySignature(holder) ? valuesGivenTo(typed, holder) : undefined;
  return given?.every(({ node: { parent } }) => ts.isJsxExpression(parent) || ts.isJsxAttribute(parent))
    ? given
    : undefined;
}

/** For `const [value, setValue] = useState<any>(first)`. */
function valuesOfState(typed: TypedFile, call: TypeScript.CallExpression): Given[] | undefined {
  const { ts } = typed;
  const { parent } = call;
  if (!/\buseState$/.test(call.expression.getText()) || !ts.isVariableDeclaration(parent)) return undefined;
  const setter = ts.isArrayBindingPattern(parent.name) ? parent.name.elements[1] : undefined;
  const passed = setter && ts.isBindingElement(setter) ? valuesPassedTo(typed, setter.name, 0) : undefined;
  // An updater function returns what the state already is, or the type check objects.
  return (
    passed &&
    [...call.arguments.map((each) => valueOf(typed, each)), ...passed].filter(
      ({ node }) => !ts.isFunctionLike(node),
    )
  );
}
