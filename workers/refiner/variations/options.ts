import { insert } from "../syntax/nodes.ts";
import { wordsIn } from "./names.ts";
import { allRareSyntax } from "./rare-syntax.ts";
import type { Variation } from "./variation.ts";

interface Schema {
  $ref?: string;
  type?: string | string[];
  enum?: unknown[];
  const?: unknown;
  anyOf?: Schema[];
  oneOf?: Schema[];
  items?: Schema | Schema[];
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
  minimum?: number;
}

const DEEPEST = 5;
const MOST_OPTIONS = 60;

/** Values that a JSON Schema probably allows, each differing from the plainest in one place. ESLint rejects invalid ones. */
function valuesFor(schema: Schema, root: Schema, word: string, depth = 0): unknown[] {
  if (depth > DEEPEST) return [];
  const inner = (part: Schema | boolean | undefined): unknown[] =>
    typeof part === "object" ? valuesFor(part, root, word, depth + 1) : [];
  if (schema.$ref) return inner(resolve(schema.$ref, root));
  if (schema.enum) return schema.enum;
  if ("const" in schema) return [schema.const];
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices && !schema.properties) return choices.flatMap(inner);

  return [schema.type ?? (schema.properties ? "object" : [])].flat().flatMap((type): unknown[] => {
    if (type === "boolean") return [true, false];
    if (type === "integer" || type === "number") return [schema.minimum ?? 0, (schema.minimum ?? 0) + 1];
    if (type === "string") return [word];
    if (type === "array")
      return Array.isArray(schema.items) ? tuples(schema.items.map(inner)) : lists(inner(schema.items));
    // Beside `string`, an object with no properties stands for a regular expression.
    const isPattern = [schema.type].flat().includes("string") && !schema.properties;
    if (type !== "object" || isPattern) return [];
    const fields = Object.entries({
      ...schema.properties,
      [word]: schema.properties?.[word] ?? schema.additionalProperties,
    });
    const valued = fields.map(([key, part]) => ({ key, values: inner(part) }));
    const plainest = Object.fromEntries(
      valued
        .filter(({ key }) => Array.isArray(schema.required) && schema.required.includes(key))
        .map(({ key, values }) => [key, values[0]]),
    );
    const switches = valued.filter(({ values }) => typeof values[0] === "boolean");
    return [
      plainest,
      ...valued.flatMap(({ key, values }) => values.map((value) => ({ ...plainest, [key]: value }))),
      ...(switches.length > 1 ? [true, false] : []).map((on) => ({
        ...plainest,
        ...Object.fromEntries(switches.map(({ key }) => [key, on])),
      })),
    ];
  });
}

const lists = (items: unknown[]): unknown[][] => [
  [],
  ...(items.length > 1 ? [items] : []),
  ...items.map((item) => [item]),
];

/** Each place in turn takes each of its values, after each value of the first place. */
function tuples(places: unknown[][]): unknown[][] {
  const [heads = [], ...others] = places;
  const tails = others.flatMap((values, index) =>
    values.map((value) => [...others.slice(0, index).map(([first]) => first), value]),
  );
  return [
    ...heads.map((head) => [head]),
    ...tails.flatMap((tail) => heads.slice(0, 4).map((head) => [head, ...tail])),
  ];
}

function resolve(pointer: string, root: Schema): Schema | undefined {
  const step = (part: unknown, key: string): unknown => (part as Record<string, unknown> | undefined)?.[key];
  return pointer.split("/").slice(1).reduce(step, root) as Schema | undefined;
}

export const otherOptions: Variation = {
  name: "options",
  turns: 2,
  *vary({ subject, sites, source }) {
    const declared = subject.rule.meta?.schema;
    if (!declared) return;
    const schema = (Array.isArray(declared) ? { type: "array", items: declared } : declared) as Schema;
    const word = wordsIn(sites).find((each) => /^\w+$/.test(each)) ?? "value";
    const drawn = valuesFor(schema, schema, word).slice(0, MOST_OPTIONS).filter(Array.isArray);
    for (const options of [[], ...drawn]) yield { edits: [], options };
    // An option often switches on listeners for code that the example lacks.
    for (const options of drawn.toReversed())
      yield { edits: [insert(source.text.length, allRareSyntax)], options, rare: true };
  },
};
