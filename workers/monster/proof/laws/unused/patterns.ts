import type { TSESTree } from "@typescript-eslint/utils";
import { relativePath } from "../../../../../checkout/scan/places.ts";
import { isTestFile } from "../../../../../checkout/test-files.ts";
import { isPlainCallback } from "../../facts/callbacks.ts";
import { hasMarkup, isComponent, isRendering } from "../../facts/components.ts";
import { hasNoEffect, isNeverNullish, isPlainProperty, subscribes } from "../../facts/effects.ts";
import { providedValue } from "../../facts/hooks.ts";
import { typeOf } from "../../facts/value-kinds.ts";
import { contains, isFunction, variableOf, type FunctionNode } from "../../facts/variables.ts";
import { textOf, type LintedFile } from "../../linted-file.ts";
import { deleteDeclarator, isNeedless, requiredModule } from "./declarators.ts";
import { deleteItems, type Deletion } from "./deletions.ts";
import { callsImport, isDispensable } from "./is-unused.ts";
import { deleteParameter } from "./parameters.ts";
import { otherMention } from "./props.ts";

/** Whether a part of a pattern binds only an unused name, and its default does nothing. */
export function isDispensablePart(part: TSESTree.Node | null, file: LintedFile): boolean {
  if (part?.type === "AssignmentPattern")
    return isDispensable(part.left, file) && hasNoEffect(part.right, file);
  return isDispensable(part?.type === "RestElement" ? part.argument : part, file);
}

/** Deletes a name of `{ a, b }`, with all the others that are unused. */
export function deleteProperties(
  pattern: TSESTree.ObjectPattern,
  name: TSESTree.Node,
  file: LintedFile,
): Deletion {
  const { properties, parent } = pattern;
  const rest = properties.find(({ type }) => type === "RestElement");
  if (rest && !isDispensablePart(rest, file)) return "it keeps a property out of the rest";
  if (isFunction(parent) && mayNameFixtures(parent, file)) return "its caller may read the parameter's names";
  const inert = properties.filter((each) => {
    if (each.type === "RestElement") return !file.tracked.hasGetter();
    return (
      !each.computed &&
      isDispensablePart(each.value, file) &&
      isPlainProperty(pattern, String("name" in each.key ? each.key.name : each.key.value), file)
    );
  });
  const mentions = inert.map((each) =>
    isFunction(parent) && each.type === "Property"
      ? otherMention(parent, textOf(file, each.key), file)
      : undefined,
  );
  const unused = inert.filter((_, index) => !mentions[index]);
  const own = inert.findIndex((each) => contains(each, name));
  if (own < 0) return "reading it may run a getter";
  if (mentions[own]) return mentions[own];
  if (unused.length < properties.length) return deleteItems(properties, new Set(unused), file);

  // Destructuring throws on a missing value.
  if (isFunction(parent) && isComponent(parent))
    return deleteParameter(parent, pattern, file, { isFree: true });
  const value = parent.type === "VariableDeclarator" ? parent.init : null;
  const isPresent =
    value &&
    (isNeverNullish(value, file) ||
      (isRendering(value, file) && !subscribes(value, file)) ||
      isProps(value, file) ||
      providedValue(value, file) === "present" ||
      requiredModule(value, file) !== undefined);
  return isPresent
    ? deleteDeclarator(parent as TSESTree.VariableDeclarator, file)
    : "destructuring also checks that there is a value";
}

/** Playwright and Vitest run the fixtures that a parameter names, and a container injects what it names. */
function mayNameFixtures(owner: FunctionNode, file: LintedFile): boolean {
  const isHandedOn = /^(CallExpression|Property|ArrayExpression)$/.test(owner.parent.type);
  const isTest = isTestFile(relativePath(file.tracked.root, file.path));
  return (
    isHandedOn &&
    (isTest || /playwright|vitest|awilix|\b(test|it)[.(]|\.extend\b|\b(Given|When|Then)\(/.test(file.text)) &&
    !isPlainCallback(owner, file) &&
    !hasMarkup(owner, file)
  );
}

function isProps(value: TSESTree.Node, file: LintedFile): boolean {
  const variable = value.type === "Identifier" ? variableOf(value, file) : undefined;
  const owner = variable?.identifiers[0]?.parent;
  return isFunction(owner) && isComponent(owner) && !variable?.references.some((each) => each.isWrite());
}

/** Deletes one name of `[a, b]`. Only at the end does that change how far an iterator is advanced. */
export function deleteElement(
  pattern: TSESTree.ArrayPattern,
  element: TSESTree.Node,
  file: LintedFile,
): Deletion {
  const { elements, parent } = pattern;
  if (!isDispensablePart(element, file)) return "its default may have an effect";
  const used = elements.filter((each) => each && !isDispensablePart(each, file));
  const last = used.at(-1);
  const value = parent.type === "VariableDeclarator" ? parent.init : null;
  if (last && last.range[0] > element.range[0]) {
    if (callsImport(value, "react", /^useState$/, file))
      return "the state is set but never read, so either a use is missing or the whole state can go";
    // More than two holes are harder to read than the names.
    const holes = elements.slice(0, elements.indexOf(last)).filter((each) => !used.includes(each));
    return holes.length > 2
      ? "its name shows the position of the others"
      : [{ range: element.range, text: "" }];
  }
  const isConstant =
    callsImport(value, "react", /^useState$/, file) &&
    value.arguments.every(
      (each) => each.type === "Literal" || /^(\[\]|\{\}|undefined)$/.test(textOf(file, each)),
    );
  if (last && isConstant)
    return "the state is read but never set, so either a change is missing or it is a constant";
  if (!isArray(pattern, value, file)) return "taking it may advance an iterator";
  if (last) return [{ range: [last.range[1], (elements.findLast(Boolean) ?? element).range[1]], text: "" }];
  return value && isNeedless(value, file)
    ? deleteDeclarator(parent as TSESTree.VariableDeclarator, file)
    : "computing its value may have an effect";
}

function isArray(pattern: TSESTree.ArrayPattern, value: TSESTree.Node | null, file: LintedFile): boolean {
  if (value?.type === "ArrayExpression" || callsImport(value, "react", /^use/, file)) return true;
  const typed = typeOf(value ?? pattern, file);
  return Boolean(
    typed && (typed.checker.isArrayType?.(typed.type) || typed.checker.isTupleType?.(typed.type)),
  );
}
