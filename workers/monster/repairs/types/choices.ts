import type TypeScript from "typescript";
import type { TypedFile } from "../../types/typed-file.ts";

type Node = TypeScript.Node;

/** These call `onValueChange` only with the `value` of one of their items. */
const choosers = /\/node_modules\/@radix-ui\/react-(select|tabs|radio-group)\//;

/** Whether a value is what a field reports to its handler, and each of the field's written-out choices is of a type. */
export function isChoiceOf(typed: TypedFile, value: Node, type: TypeScript.Type): boolean {
  const allowed = (type.isUnion() ? type.types : [type]).map((each) => each.isStringLiteral() && each.value);
  const field = fieldBehind(typed, value);
  const choices = field?.children.flatMap((child) => choicesIn(typed, child, tagOf(field))) ?? [];
  return choices.length > 0 && choices.every((choice) => choice !== undefined && allowed.includes(choice));
}

const tagOf = ({ openingElement }: TypeScript.JsxElement): string => openingElement.tagName.getText();

function fieldBehind({ ts, checker }: TypedFile, value: Node): TypeScript.JsxElement | undefined {
  let name = value;
  while (ts.isPropertyAccessExpression(name)) name = name.expression;
  const parameter = checker.getSymbolAtLocation(name)?.valueDeclaration;
  const attribute = parameter && ts.isParameter(parameter) ? parameter.parent.parent.parent : undefined;
  if (!attribute || !ts.isJsxAttribute(attribute)) return undefined;
  const { parent: opening } = attribute.parent;
  const declared = checker.getContextualType(attribute.parent)?.getProperty(attribute.name.getText());
  const isReported =
    name === value
      ? attribute.name.getText() === "onValueChange" &&
        choosers.test(declared?.declarations?.[0]?.getSourceFile().fileName ?? "")
      : `${opening.tagName.getText()} ${attribute.name.getText()}` === "select onChange" &&
        /^[\w$]+\.(currentTarget|target)\.value$/.test(value.getText());
  const isAssigned = new RegExp(`\\b${name.getText()}\\s*=[^=>]`).test(attribute.getText());
  return isReported && !isAssigned && ts.isJsxOpeningElement(opening) ? opening.parent : undefined;
}

/** `undefined` stands for choices that cannot be seen, such as those of a loop or of another component. */
function choicesIn(typed: TypedFile, node: Node, field: string): (string | undefined)[] {
  const { ts } = typed;
  if (ts.isJsxText(node) || (ts.isJsxExpression(node) && !node.expression)) return [];
  const opening = ts.isJsxElement(node) ? node.openingElement : node;
  if (!ts.isJsxOpeningLikeElement(opening)) return [undefined];
  const [tag, { properties }] = [opening.tagName.getText(), opening.attributes];
  if (/^(SelectTrigger|TabsContent|[lL]abel)$/.test(tag))
    return /<(RadioGroupItem|TabsTrigger)\b/.test(node.getText()) ? [undefined] : [];
  if (/^(option|(Select|RadioGroup)Item|TabsTrigger)$/.test(tag)) {
    const value = properties.find((each) => each.name?.getText() === "value");
    const text = value && ts.isJsxAttribute(value) ? value.initializer : undefined;
    return [
      text && ts.isStringLiteral(text) && !properties.some(ts.isJsxSpreadAttribute) ? text.text : undefined,
    ];
  }
  if (!ts.isJsxElement(node)) return /^[a-z]/.test(tag) ? [] : [undefined];
  const isFrame = /^[a-z]/.test(tag) || tag.startsWith(field);
  return isFrame ? node.children.flatMap((child) => choicesIn(typed, child, field)) : [undefined];
}
