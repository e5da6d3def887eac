import { freeNames, languageGlobals, rootNameOf, testGlobals } from "../syntax/names.ts";
import {
  insert,
  is,
  isLoose,
  isString,
  isValue,
  lineage,
  replace,
  roleOf,
  surround,
  type Edit,
  type Node,
  type NodeOf,
} from "../syntax/nodes.ts";
import type { BaseExample } from "./base-example.ts";
import { isApiObject } from "./names.ts";
import { each, sameVerdict, type Variation } from "./variation.ts";

// Other ways to write the same member, string or number.

const isName = (text: unknown): text is string => typeof text === "string" && /^[A-Za-z_$][\w$]*$/.test(text);
const keyed = ["Property", "MethodDefinition", "PropertyDefinition"] as const;

const computedMember: Variation = {
  name: "computed-member",
  rare: true,
  checks: sameVerdict,
  reason: '`a["b"]` is the same member as `a.b`.',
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
  rare: true,
  checks: sameVerdict,
  reason,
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
  rare: true,
  checks: sameVerdict,
  reason: "A template literal without expressions is the same string.",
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

function requote(node: Node): Edit[] | undefined {
  if (!isString(node) || /["'\\]/.test(node.raw.slice(1, -1))) return undefined;
  const quote = node.raw.startsWith("'") ? '"' : "'";
  return [replace(node, quote + node.raw.slice(1, -1) + quote)];
}

const otherQuotes: Variation = {
  name: "other-quotes",
  checks: sameVerdict,
  reason: "The kind of quotes does not change a string.",
  vary: each(["Literal"], requote),
  undo: requote,
};

const numberSpelling: Variation = {
  name: "number-spelling",
  rare: true,
  checks: sameVerdict,
  reason: "It is the same number.",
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

/** Edits that put `?.` in each member access that passes a test. The object by which a rule knows its API is there. */
const madeOptional = (
  applies: (node: NodeOf<"MemberExpression">, base: BaseExample) => boolean,
): Variation["vary"] =>
  function* (base) {
    for (const node of base.sites) {
      if (!is(node, "MemberExpression") || node.optional || !applies(node, base)) continue;
      const opener = base.source.getTokenAfter(node.object, ({ value }) => value !== ")");
      const rare = !mayBeMissing(node) || isApiObject(base, node.object);
      if (opener) yield { edits: [insert(opener.range[0], node.computed ? "?." : "?")], rare };
    }
  };

const optionalMethod: Variation = {
  name: "optional-chain",
  checks: ["missed-report"],
  reason: "`a?.b` reaches the same member as `a.b`.",
  vary: madeOptional((node, { expression }) => {
    const call = roleOf(node) === "callee" ? node.parent : undefined;
    const isTheReportedCall = call !== undefined && (call === expression || call === expression?.parent);
    return mayBeMissing(node) && (isTheReportedCall || node === expression);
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
  vary: madeOptional((node, base) => mayBeMissing(node) && !isApiObject(base, node.object)),
};

const needlessChain: Variation = {
  name: "optional-chain",
  vary: madeOptional((node, base) => !mayBeMissing(node) || isApiObject(base, node.object)),
};

const optionalCall: Variation = {
  name: "optional-call",
  rare: true,
  vary: each(["CallExpression"], (node, { source }) => {
    const opener = source.getTokenAfter(node.callee, ({ value }) => value === "(");
    return !node.optional && opener && [insert(opener.range[0], "?.")];
  }),
};

const globalObjects = /^(globalThis|window|self|global)$/;

const throughGlobalObject: Variation = {
  name: "global-object",
  rare: true,
  checks: ["missed-report"],
  reason: "`globalThis.X` is the global `X`.",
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
  turns: 2,
  checks: sameVerdict,
  reason: "Parentheses around a whole expression change nothing.",
  *vary({ values }) {
    // Parentheses would end an optional chain early.
    const wrappable = values.filter(
      (node) => !lineage(node).some((outer) => is(outer.parent, "ChainExpression")),
    );
    for (const node of wrappable)
      yield {
        edits: surround(node, "(", ")"),
        // People add them to JSX and to one operation in another. A formatter removes the rest.
        rare:
          !is(node, "JSXElement") &&
          !(isLoose(node) && node.parent && isLoose(node.parent) && roleOf(node) !== "argument"),
      };
    for (const node of wrappable.slice(0, 2)) yield { edits: surround(node, "(( ", " ))"), rare: true };
  },
  undo(node, source) {
    const [before, after] = isValue(node) ? [source.getTokenBefore(node), source.getTokenAfter(node)] : [];
    const belongToParent =
      /^(arguments|test|discriminant)$/.test(roleOf(node)) &&
      source.getTokenBefore(before ?? node)?.value !== "(";
    return before?.value === "(" && after?.value === ")" && !belongToParent
      ? [replace(before, " "), replace(after, " ")]
      : undefined;
  },
};

const quotedKey = respelledKey("quoted-key", (key) => `"${key}"`, "A quoted key is the same key.");

export const rareSpellings: Variation[] = [templateLiteral, computedMember, quotedKey];

export const spellings: Variation[] = [
  templateLiteral,
  computedMember,
  optionalMethod,
  optionalChain,
  quotedKey,
  respelledKey("computed-key", (key) => `["${key}"]`, "A constant computed key is the same key."),
  throughGlobalObject,
  parentheses,
  otherQuotes,
  numberSpelling,
  needlessChain,
  optionalCall,
  otherGlobalObject,
];
