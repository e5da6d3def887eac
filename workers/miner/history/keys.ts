import type { Edit, OptionChange } from "../convention.ts";
import { nameOf, type Node } from "../rule/helpers.ts";
import { originOf } from "../syntax/origin.ts";
import type { ParsedFile } from "../syntax/parse.ts";
import { codeOf, type Call } from "./abstract.ts";

type Entries = Map<string, string>;
type Element = Extract<Node, { type: "JSXOpeningElement" }>;

/** The keys that are new, each with the key whose value it took over, if any. */
function newKeys(had: Entries, has: Entries): { key: string; value: string; oldKey?: string }[] {
  const removed = [...had].filter(([key]) => !has.has(key));
  return [...has]
    .filter(([key]) => !had.has(key))
    .map(([key, value]) => ({ key, value, oldKey: removed.find(([, oldValue]) => oldValue === value)?.[0] }));
}

export function attributeEdits(old: Element, now: Element, before: ParsedFile, after: ParsedFile): Edit[] {
  const element = codeOf({ node: old.name, file: before });
  if (old.name.type !== "JSXIdentifier" || element !== codeOf({ node: now.name, file: after })) return [];
  const from = /^[a-z]/.test(element) ? {} : { [element]: originOf(old.name, before) };
  return newKeys(attributesOf(old, before), attributesOf(now, after)).map(({ key, value, oldKey }) => ({
    change: { shape: "attribute", element, before: oldKey, after: key },
    from,
    to: {},
    fillings: { $x: { text: value.length <= 60 ? value : "{value}" } },
  }));
}

function attributesOf(element: Element, file: ParsedFile): Entries {
  const attributes = element.attributes.filter((attribute) => attribute.type === "JSXAttribute");
  return new Map(
    attributes.map(({ name, value }) => [
      codeOf({ node: name, file }),
      value ? codeOf({ node: value, file }) : "{true}",
    ]),
  );
}

/** Keys of a call's object arguments that were renamed, or added with a constant value. */
export function optionChanges(
  old: Call,
  now: Call,
  before: ParsedFile,
  after: ParsedFile,
): Omit<OptionChange, "before">[] {
  return old.arguments.flatMap((argument, index) => {
    const other = now.arguments[index];
    if (argument.type !== "ObjectExpression" || other?.type !== "ObjectExpression") return [];
    return newKeys(optionsOf(argument, before), optionsOf(other, after)).flatMap(({ key, value, oldKey }) => {
      if (oldKey) return { shape: "option", index, key, oldKey };
      return /^(true|false|\d+|["'][\w-]+["'])$/.test(value)
        ? { shape: "option", index, key, value: value.replaceAll("'", '"') }
        : [];
    });
  });
}

function optionsOf({ properties }: Extract<Node, { type: "ObjectExpression" }>, file: ParsedFile): Entries {
  const named = properties
    .filter((one) => one.type === "Property")
    .filter((one) => /^[A-Za-z_]\w*$/.test(nameOf(one) ?? ""));
  return new Map(named.map((one) => [nameOf(one) ?? "", codeOf({ node: one.value, file })]));
}
