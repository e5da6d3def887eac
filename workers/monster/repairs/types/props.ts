import type TypeScript from "typescript";
import { isAny } from "../../types/holds-any.ts";
import type { TypedFile } from "../../types/typed-file.ts";
import type { Proposal } from "../repair.ts";
import { objectText, type Member } from "./declared-type.ts";
import { reachOf } from "./flow.ts";
import { allChecked, calleeOf, staysUncalled, valueOf, type Given } from "./given-values.ts";
import { referencesTo } from "./references.ts";
import { replace, retype } from "./retype.ts";
import { commonText } from "./shown-type.ts";
import { quoted, type TypeText } from "./type-text.ts";

type Node = TypeScript.Node;
type Element = TypeScript.JsxOpeningLikeElement;

/** Writes the props of `function Card({ title }: any)` from all the places that render it. */
export function withProps(typed: TypedFile, any: Node, flow: readonly Node[]): Proposal[] {
  const { ts } = typed;
  const { parent: parameter } = any;
  if (!ts.isParameter(parameter) || !ts.isObjectBindingPattern(parameter.name)) return [];
  const component = calleeOf(typed, parameter.parent);
  const elements = parameter.parent.parameters[0] === parameter ? elementsOf(typed, component) : undefined;
  const bindings = new Map(
    parameter.name.elements.map((each) => [(each.propertyName ?? each.name).getText(), each]),
  );
  if (!elements?.length || parameter.name.elements.some(({ dotDotDotToken }) => dotDotDotToken)) return [];

  const passed = elements.map((element) => propsOf(typed, element));
  const names = new Set([...bindings.keys(), ...passed.flatMap((props) => [...props.keys()])]);
  const members: Member[] = [];
  for (const name of names) {
    const binding = bindings.get(name);
    const given = passed.flatMap((props) => props.get(name) ?? []);
    const all = binding?.initializer ? [...given, valueOf(typed, binding.initializer)] : given;
    const uses = binding ? referencesTo(typed, binding.name) : [];
    const found = allChecked(typed, all) && propText(typed, name, all, uses, any);
    if (!found) return [];
    members.push({
      ...found,
      name,
      isOptional: given.length < elements.length || binding?.initializer !== undefined,
    });
  }
  const found = objectText(typed, members, any, `${component.getText()}Props`);
  if (!found) return [];
  const proposal = retype(typed, [replace(any, found.text), ...found.imports], flow);
  const callers = reachOf(
    typed,
    elements.map(({ tagName }) => tagName),
  );
  return [{ ...proposal, reach: [...(proposal.reach ?? []), ...callers] }];
}

/** Nothing if the component is also used in a way that hides its props. */
function elementsOf(typed: TypedFile, component: Node): Element[] | undefined {
  const { ts } = typed;
  const uses = referencesTo(typed, component).filter(
    (use) => !ts.isJsxClosingElement(use.parent) && !staysUncalled(typed, use, component),
  );
  const elements = uses.map(({ parent }) => parent).filter(ts.isJsxOpeningLikeElement);
  const spreads = elements.some(({ attributes }) => attributes.properties.some(ts.isJsxSpreadAttribute));
  return elements.length === uses.length && !spreads ? elements : undefined;
}

function propsOf(typed: TypedFile, element: Element): Map<string, Given> {
  const { ts, checker } = typed;
  const props = new Map<string, Given>();
  for (const attribute of element.attributes.properties.filter(ts.isJsxAttribute)) {
    const { name, initializer } = attribute;
    const value = initializer && ts.isJsxExpression(initializer) ? initializer.expression : undefined;
    const type = initializer ? checker.getStringType() : checker.getBooleanType();
    props.set(name.getText(), value ? valueOf(typed, value) : { node: attribute, type });
  }
  props.delete("key");
  if (ts.isJsxOpeningElement(element) && element.parent.children.length > 0)
    props.set("children", { node: element, type: checker.getAnyType() });
  return props;
}

function propText(
  typed: TypedFile,
  name: string,
  given: Given[],
  uses: readonly Node[],
  place: Node,
): TypeText | undefined {
  const { ts } = typed;
  const isMarkup = ({ node }: Given): boolean =>
    ts.isJsxElement(node) || ts.isJsxSelfClosingElement(node) || ts.isJsxFragment(node);
  if (name !== "children" && given.some(({ type }) => isAny(typed, type))) return undefined;
  if (name === "children" || given.some(isMarkup)) return fromReact(typed, place, "ReactNode");
  if (uses.some(({ parent }) => ts.isJsxOpeningLikeElement(parent)))
    return fromReact(typed, place, "ElementType");
  const needsMore = ({ parent }: Node): boolean =>
    ts.isCallExpression(parent) &&
    (parent.arguments.length > 0 ||
      (!ts.isExpressionStatement(parent.parent) && !ts.isArrowFunction(parent.parent)));
  const takesNothing = ({ type }: Given): boolean => type.getCallSignatures()[0]?.parameters.length === 0;
  if (/^on[A-Z]/.test(name) && given.length > 0 && given.every(takesNothing) && !uses.some(needsMore))
    return { text: "() => void", imports: [] };
  return given.length > 0 ? commonText(typed, given, place) : undefined;
}

function fromReact({ ts, checker }: TypedFile, place: Node, type: string): TypeText | undefined {
  const resolves = (word: string): boolean =>
    checker.resolveName(word, place, ts.SymbolFlags.Type | ts.SymbolFlags.Namespace, false) !== undefined;
  return resolves(type) || resolves("React")
    ? { text: resolves(type) ? type : `React.${type}`, imports: [] }
    : undefined;
}

/** For a component that only hands its props to one element, as an icon does with `<svg {...props}>`. */
export function withElementProps(typed: TypedFile, any: Node, flow: readonly Node[]): Proposal[] {
  const { ts } = typed;
  const { parent: parameter } = any;
  if (!ts.isParameter(parameter) || parameter.parent.parameters.length > 1) return [];
  const { name } = parameter;
  const rest = ts.isObjectBindingPattern(name)
    ? name.elements.find((each) => each.dotDotDotToken)?.name
    : name;
  const [use, ...others] = rest ? referencesTo(typed, rest) : [];
  if (!use || others.length > 0 || !ts.isJsxSpreadAttribute(use.parent)) return [];
  const tag = use.parent.parent.parent.tagName.getText();
  const component = calleeOf(typed, parameter.parent);
  const found = fromReact(typed, any, "ComponentProps");
  if (!found || !/^[a-z]\w*$/.test(tag) || !/^[A-Z]\w*$/.test(component.getText())) return [];
  const proposal = retype(typed, [replace(any, `${found.text}<${quoted(typed, tag)}>`)], flow);
  const callers = reachOf(typed, referencesTo(typed, component));
  return [{ ...proposal, reach: [...(proposal.reach ?? []), ...callers] }];
}
