import type { TSESTree } from "@typescript-eslint/utils";
import { isScriptFile } from "../../../../checkout/source-files.ts";
import type { Range } from "../../../text-edits.ts";
import type { LintedFile } from "../linted-file.ts";
import { wordPattern } from "../tracked-files.ts";
import { contains, type Variable } from "./variables.ts";

/** Otherwise it may be a classic script, whose top-level names are global. */
export function isModule({ path, text, code, tracked }: LintedFile): boolean {
  const hasModuleSyntax = code?.ast.body.some(({ type }) =>
    /^(Import|Export)|^TS(ImportEquals|ExportAssignment)/.test(type),
  );
  if (hasModuleSyntax || !isScriptFile(path) || /\.[cm][jt]s$/.test(path)) return true;
  // A script that asks whether there is a module system also runs without one.
  if (/\btypeof\s+(module|require|exports|define)\b/.test(text) || tracked.isLoadedByPage(path)) return false;
  return tracked.isInModulePackage(path) || /\brequire\(|\bmodule\.exports\b/.test(text);
}

/**
 * Whether something that scope analysis cannot see may use a variable: `eval`, a template or another script.
 * `seesTemplate` is for a caller that itself judges the references which a parser found in the template.
 */
export function hasHiddenUses(variable: Variable, file: LintedFile, { seesTemplate = false } = {}): boolean {
  const { name, scope } = variable;
  if (dynamicScopesIn(file).some((token) => contains(scope.block, token))) return true;
  if (scope.block.type !== "Program") return false;
  if (!isScriptFile(file.path)) {
    const spellings = new RegExp(wordPattern(name).source.replace(/(?<=[a-z\d])(?=[A-Z])/g, "-?"), "gi");
    const known = new Set([
      ...variable.identifiers,
      ...variable.references.map(({ identifier }) => identifier),
    ]);
    const inScript = [...known].filter((identifier) => seesTemplate || contains(scope.block, identifier));
    const paths = [...file.text.matchAll(/\bfrom\s*(["']).*?\1/g)].map(matched);
    const harmless = [...inScript, ...paths, ...inertPartsOf(file)];
    return [...file.text.matchAll(spellings)].some(
      (use) => !harmless.some((part) => contains(part, matched(use))),
    );
  }
  return (
    !isModule(file) && (file.text.includes(`.${name}`) || file.tracked.mentionedOutside(file.path, name))
  );
}

const matched = (match: RegExpExecArray): { range: Range } => ({
  range: [match.index, match.index + match[0].length],
});

interface VueNode {
  type: string;
  range: Range;
  children?: VueNode[];
  startTag?: { attributes: { directive: boolean; range: Range; key: { name: unknown; range: Range } }[] };
}

/** What cannot name a variable in a Vue file, besides what scope analysis sees: text, and most plain attributes. */
function inertPartsOf({ code, path }: LintedFile): { range: Range }[] {
  if (!code || !path.endsWith(".vue")) return [];
  const { tokens, comments, templateBody } = code.ast as typeof code.ast & { templateBody?: VueNode };
  const within = (node: VueNode): { range: Range }[] => [
    ...(node.type === "VText" ? [node] : []),
    ...(node.startTag?.attributes ?? [])
      .filter(({ directive }) => !directive)
      .map((attribute) => (/^(ref|is)$/.test(String(attribute.key.name)) ? attribute.key : attribute)),
    ...(node.children ?? []).flatMap(within),
  ];
  // A template in another language, such as Pug, is one text to the parser.
  const isHtml = templateBody && !/^<template[^>]*\blang=/.test(code.text.slice(...templateBody.range));
  // The tags of a script are tokens too, and their `generic` can name a type.
  const script = tokens.filter(({ value }) => value !== "<script>");
  return [...script, ...comments, ...(isHtml ? within(templateBody) : [])];
}

const dynamicScopes = new WeakMap<LintedFile, TSESTree.Token[]>();

/** Each `eval(` and `with (`. */
function dynamicScopesIn(file: LintedFile): TSESTree.Token[] {
  const tokens = file.code?.ast.tokens ?? [];
  const opens = ({ value }: TSESTree.Token, index: number): boolean =>
    (value === "eval" || value === "with") &&
    tokens[index + 1]?.value === "(" &&
    tokens[index - 1]?.value !== ".";
  if (!dynamicScopes.has(file)) dynamicScopes.set(file, tokens.filter(opens));
  return dynamicScopes.get(file) ?? [];
}
