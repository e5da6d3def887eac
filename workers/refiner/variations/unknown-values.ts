import {
  childrenOf,
  applyEdits,
  covers,
  insert,
  is,
  isString,
  isValue,
  nodesOf,
  replace,
  roleOf,
  type Edit,
  type Node,
} from "../syntax/nodes.ts";
import type { BaseExample } from "./base-example.ts";
import { fill, type Variation } from "./variation.ts";

// Tests write their values out, and programs compute them. A fix that copies or reads the one must mind the other.

/** The nodes that the example's autofix rewrites. */
function rewrittenIn({ trial, sites }: BaseExample): Node[] {
  const range = trial.autofix?.edit.range;
  return range ? sites.filter((node) => covers(range, node.range)) : [];
}

/** Whether the fixed code would be different after these edits. A fix that removes the place is the same. */
function changesTheFix({ trial }: BaseExample, edits: Edit[]): boolean {
  const other = trial.on(applyEdits(trial.example.code, edits));
  return other.outcome.state === "linted" && other.fixed !== trial.fixed;
}

interface Forms {
  /** Another value of the same kind. */
  other: string;
  /** Each `$` is the value that was there. */
  unknown: string[];
}

function formsOf(node: Node): Forms | undefined {
  if (isString(node) && is(node.parent, "JSXAttribute"))
    return { other: '"other"', unknown: ["{dynamic}", "{`a${dynamic}`}", "{dynamic.key}"] };
  if (!isValue(node) || /^(callee|tag)$/.test(roleOf(node))) return undefined;
  if (isString(node) || is(node, "TemplateLiteral"))
    return {
      other: '"other"',
      unknown: ["dynamic", "`a${dynamic}`", "dynamic.key", "dynamic()", "$ + dynamic"],
    };
  if (is(node, "Literal"))
    return {
      other: typeof node.value === "boolean" ? String(!node.value) : "7",
      unknown: ["dynamic", "dynamic.key", "dynamic()"],
    };
  return is(node, "Identifier")
    ? { other: "other", unknown: ["dynamic.key", "dynamic()", "list[dynamic]"] }
    : undefined;
}

const unknownValue: Variation = {
  name: "unknown-value",
  turns: 3,
  checks: ["dropped-value"],
  *vary(base) {
    for (const node of rewrittenIn(base)) {
      const forms = formsOf(node);
      const swap = (text: string): Edit[] =>
        [...new Set([node, ...base.twins(node)])].map((each) => replace(each, fill(text, base.text(node))));
      if (!forms || !changesTheFix(base, swap(forms.other))) continue;
      // A sum would need parentheses anywhere else.
      const isRoomy = /^(arguments|value|init|elements|expression)$/.test(roleOf(node));
      for (const text of forms.unknown) if (isRoomy || !text.includes("+")) yield { edits: swap(text) };
    }
  },
};

const unknownKey: Variation = {
  name: "unknown-key",
  checks: ["dropped-value"],
  *vary(base) {
    for (const node of rewrittenIn(base)) {
      const { parent } = node;
      const isName =
        is(parent, "MemberExpression", "Property") &&
        !parent.computed &&
        /^(key|property)$/.test(roleOf(node));
      if (!isName || (is(parent, "Property") && parent.shorthand)) continue;
      if (!changesTheFix(base, [replace(node, "other")])) continue;
      const dot = base.source.getTokenBefore(node);
      const start = dot?.value === "." ? dot.range[0] : node.range[0];
      // The name of a method is seldom computed.
      const rare = is(parent, "Property") ? parent.method : roleOf(parent) === "callee";
      yield { edits: [{ range: [start, node.range[1]], text: "[dynamic]" }], rare };
    }
  },
};

const unknownItems: Record<string, string[]> = {
  ObjectExpression: [", ...dynamic", ", key: dynamic"],
  ArrayExpression: [", ...dynamic", ", dynamic"],
  JSXOpeningElement: [" {...dynamic}", " title={dynamic}"],
};

/** Whether the fixed code still has this item in a list, and not merely its value. */
function keepsAsItem(base: BaseExample, item: Node): boolean {
  const { after, edit } = base.trial.autofix ?? {};
  if (after?.state !== "linted" || !edit) return false;
  return nodesOf(after.source).some(
    (node) =>
      /^(elements|properties|arguments|attributes)$/.test(roleOf(node)) &&
      covers([edit.range[0], edit.range[0] + edit.text.length], node.range) &&
      after.source.getText(node) === base.text(item),
  );
}

/** A fix that keeps the last item of a list has no reason to drop one more. */
const unknownItem: Variation = {
  name: "unknown-item",
  checks: ["dropped-value"],
  *vary(base) {
    for (const node of rewrittenIn(base)) {
      const last = childrenOf(base.source, node).at(-1);
      if (!last || !keepsAsItem(base, last)) continue;
      for (const text of unknownItems[node.type] ?? []) yield { edits: [insert(last.range[1], text)] };
    }
  },
};

export const unknownValues: Variation[] = [unknownValue, unknownKey, unknownItem];
