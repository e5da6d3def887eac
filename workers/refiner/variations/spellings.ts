import { freeNames, languageGlobals, rootNameOf, testGlobals } from "../syntax/names.ts";
import {
  insert,
  is,
  isString,
  isValue,
  lineage,
  replace,
  roleOf,
  surround,
  type Node,
  type NodeOf,
} from "../syntax/nodes.ts";
import type { BaseExample } from "./base-example.ts";
import { each, sameVerdict, type Variation } from "./variation.ts";

// Other ways to write the same member, string or number.

const isName = (text: unknown): text is string => typeof text === "string" && /^[A-Za-z_$][\w$]*$/.test(text);
const keyed = ["Property", "MethodDefinition", "PropertyDefinition"] as const;

const computedMember: Variation = {
  name: "computed-member",
  checks: sameVerdict,
  reason: '`a["b"]` is the same member as `a.b`.',
  unless: /dot.?notation|computed|bracket|subscript|identifier|camel|underscore|\bid-|naming/i,
  vary: each(["MemberExpression"], ({ computed, optional, property }, { source }) => {
    const dot = source.getTokenBefore(property);
    if (computed || !dot || !is(property, "Identifier")) return undefined;
    return [replace(dot, optional ? "?." : ""), replace(property, `["${property.name}"]`)];
  }),
  undo(node, source) {
    if (!is(node, "MemberExpression") || !isString(node.property) || !isName(node.property.value))
      return undefined;
    const bracket = source.getTokenBefore(node.property);
    return [
      {
        range: [bracket?.range[0] ?? 0, node.range[1]],
        text: `${node.optional ? "" : "."}${node.property.value}`,
      },
    ];
  },
};

const respelledKey = (name: string, spell: (key: string) => string, reason: string): Variation => ({
  name,
  checks: sameVerdict,
  reason,
  unless: /quot|computed|identifier|camel|underscore|\bid-|naming|abbrev|shorthand/i,
  vary: each([...keyed], (node) => {
    if (node.computed || !is(node.key, "Identifier") || /^(constructor|__proto__)$/.test(node.key.name))
      return undefined;
    const isShorthand = is(node, "Property") && node.shorthand;
    return [replace(node.key, spell(node.key.name) + (isShorthand ? `: ${node.key.name}` : ""))];
  }),
  undo: (node) =>
    is(node, ...keyed) && !node.computed && isString(node.key) && isName(node.key.value)
      ? [replace(node.key, node.key.value)]
      : undefined,
});

const templateLiteral: Variation = {
  name: "template-literal",
  checks: sameVerdict,
  reason: "A template literal without expressions is the same string.",
  unless: /quot|template|backtick|String\.raw|escape/i,
  vary: each(
    ["Literal"],
    (node) =>
      isString(node) && isValue(node) && !/[`$\\]/.test(node.raw) && [replace(node, `\`${node.value}\``)],
  ),
  undo(node) {
    if (!is(node, "TemplateLiteral") || node.expressions.length > 0 || roleOf(node) === "quasi")
      return undefined;
    return node.loc.start.line === node.loc.end.line
      ? [replace(node, JSON.stringify(node.quasis[0]?.value.cooked))]
      : undefined;
  },
};

const otherQuotes: Variation = {
  name: "other-quotes",
  checks: sameVerdict,
  reason: "The kind of quotes does not change a string.",
  unless: /quot|escape/i,
  vary: each(["Literal"], (node) => {
    if (!isString(node) || /["'\\]/.test(node.raw.slice(1, -1))) return undefined;
    return [replace(node, node.raw.startsWith("'") ? `"${node.value}"` : `'${node.value}'`)];
  }),
};

const numberSpelling: Variation = {
  name: "number-spelling",
  checks: sameVerdict,
  reason: "It is the same number.",
  unless: /numeric|number.literal|decimal|hex|octal|separator|zero|fraction|exponent\b/i,
  *vary(base) {
    for (const node of base.values) {
      if (!is(node, "Literal") || typeof node.value !== "number") continue;
      const { raw, value } = node;
      const spellings = [raw.toUpperCase(), raw.toLowerCase()];
      if (/^\d+$/.test(raw)) spellings.push(`${raw}.0`, `${raw}.`, `${raw}e0`, `${raw}.0E+0`);
      if (Number.isSafeInteger(value)) spellings.push(`0x${value.toString(16)}`);
      if (/^\d*\.\d+/.test(raw)) spellings.push(raw.replace(/\.\d+/, "$&00"), raw.replace(/^0\./, "."));
      if (/^[1-9]\d/.test(raw)) spellings.push(`${raw[0]}_${raw.slice(1)}`);
      for (const spelling of spellings)
        yield { edits: base.twins(node).map((twin) => replace(twin, spelling)) };
    }
  },
};

const isGlobalName = (node: Node, free: Set<string>): boolean =>
  is(node, "Identifier") && free.has(node.name) && languageGlobals.has(node.name);

/** Nobody writes `Math?.max` or `expect(a)?.toBe`, and it would do no harm to drop the mark there. */
function mayBeMissing({ object }: NodeOf<"MemberExpression">): boolean {
  const root = rootNameOf(object);
  return root !== "" && !languageGlobals.has(root) && !testGlobals.has(root);
}

/** Edits that put `?.` in each member access that passes a test. */
const madeOptional = (
  applies: (node: NodeOf<"MemberExpression">, base: BaseExample) => boolean,
): Variation["vary"] =>
  each(["MemberExpression"], (node, base) => {
    const opener = base.source.getTokenAfter(node.object, ({ value }) => value !== ")");
    return (
      opener && !node.optional && applies(node, base) && [insert(opener.range[0], node.computed ? "?." : "?")]
    );
  });

/** This keeps to method calls and to rules that ask for no other code, since that code may have no `?.` form. */
const optionalMethod: Variation = {
  name: "optional-chain",
  checks: ["missed-report"],
  reason: "`a?.b` reaches the same member as `a.b`.",
  unless: /optional|nullish|chain/i,
  vary: madeOptional((node, { expression, subject }) => {
    const call = roleOf(node) === "callee" ? node.parent : undefined;
    const isTheReportedCall = call !== undefined && (call === expression || call === expression?.parent);
    return (
      mayBeMissing(node) &&
      (isTheReportedCall || (node === expression && !/prefer|\buse\b/i.test(subject.about)))
    );
  }),
  undo(node, source) {
    if (!is(node, "MemberExpression") || !node.optional) return undefined;
    const mark = source.getTokenAfter(node.object, ({ value }) => value === "?.");
    return mark ? [replace(mark, node.computed ? "" : ".")] : undefined;
  },
};

const optionalChain: Variation = {
  name: "optional-chain",
  checks: ["lossy-fix", "behaviour-change"],
  vary: madeOptional(mayBeMissing),
};

const needlessChain: Variation = {
  name: "optional-chain",
  vary: madeOptional((node) => !mayBeMissing(node)),
};

const optionalCall: Variation = {
  name: "optional-call",
  vary: each(["CallExpression"], (node, { source }) => {
    const opener = source.getTokenAfter(node.callee, ({ value }) => value === "(");
    return !node.optional && opener && [insert(opener.range[0], "?.")];
  }),
};

const globalObjects = /^(globalThis|window|self|global)$/;

const throughGlobalObject: Variation = {
  name: "global-object",
  checks: ["missed-report"],
  reason: "`globalThis.X` is the global `X`.",
  unless: /global-?this|undef|implicit/i,
  vary: each(["Identifier"], (node, { source }) => {
    const isGlobal = isGlobalName(node, freeNames(source)) && !globalObjects.test(node.name);
    return isGlobal && /^(callee|object)$/.test(roleOf(node)) && [insert(node.range[0], "globalThis.")];
  }),
  undo: (node) =>
    is(node, "MemberExpression") &&
    is(node.object, "Identifier") &&
    globalObjects.test(node.object.name) &&
    is(node.property, "Identifier") &&
    !node.computed
      ? [replace(node, node.property.name)]
      : undefined,
};

const otherGlobalObject: Variation = {
  name: "other-global-object",
  vary: each(
    ["Identifier"],
    (node) => globalObjects.test(node.name) && [replace(node, node.name === "self" ? "window" : "self")],
  ),
};

const parentheses: Variation = {
  name: "parentheses",
  checks: sameVerdict,
  reason: "Parentheses around a whole expression change nothing.",
  unless: /paren|wrap|confus|ambig|mixed|comma|sequence|assign|nested|iife|immediately/i,
  *vary({ values }) {
    // Parentheses would end an optional chain early.
    const wrappable = values.filter(
      (node) => !lineage(node).some((outer) => is(outer.parent, "ChainExpression")),
    );
    for (const node of wrappable) yield { edits: surround(node, "(", ")") };
    for (const node of wrappable) yield { edits: surround(node, "(( ", " ))") };
  },
};

export const spellings: Variation[] = [
  templateLiteral,
  computedMember,
  optionalMethod,
  optionalChain,
  respelledKey("quoted-key", (key) => `"${key}"`, "A quoted key is the same key."),
  respelledKey("computed-key", (key) => `["${key}"]`, "A constant computed key is the same key."),
  throughGlobalObject,
  parentheses,
  otherQuotes,
  numberSpelling,
  needlessChain,
  optionalCall,
  otherGlobalObject,
];
