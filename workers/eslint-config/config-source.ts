import { parseSync, type Node, type Program } from "oxc-parser";
import { isTypeScriptFile } from "../../checkout/source-files.ts";
import type { Edit } from "../text-edits.ts";

/** A config that is code, parsed. */
export interface ConfigSource {
  text: string;
  program: Program;
  isEsm: boolean;
}

export function parseConfig(file: string, text: string): ConfigSource | undefined {
  const lang = isTypeScriptFile(file) ? "ts" : "js";
  const options = { lang, sourceType: "unambiguous", preserveParens: false } as const;
  const { program, errors } = parseSync(file, text, options);
  const isEsm = program.body.some(({ type }) => /^Export(Default|Named)/.test(type));
  return errors.length > 0 ? undefined : { text, program, isEsm };
}

/** `b` for each of `b`, `"b"`, `a.b` and `b: 1`. */
export function keyOf(node: Node | null | undefined): string | undefined {
  if (node?.type === "Identifier") return node.name;
  if (node?.type === "Literal") return String(node.value);
  if (node?.type === "MemberExpression") return keyOf(node.property);
  return node?.type === "Property" && !node.computed ? keyOf(node.key) : undefined;
}

export function valueAt(object: Node | undefined, key: string): Node | undefined {
  const found =
    object?.type === "ObjectExpression" && object.properties.findLast((one) => keyOf(one) === key);
  return found && found.type === "Property" ? found.value : undefined;
}

export function initialValueOf(name: string, { program }: ConfigSource): Node | undefined {
  const declarators = program.body
    .map((statement) => (statement.type === "ExportNamedDeclaration" ? statement.declaration : statement))
    .flatMap((statement) => (statement?.type === "VariableDeclaration" ? statement.declarations : []));
  return declarators.find(({ id }) => id.type === "Identifier" && id.name === name)?.init ?? undefined;
}

/** The statement that exports the config, and the expression that it exports. */
export function defaultExport({ program }: ConfigSource): { statement: Node; value: Node } | undefined {
  for (const statement of program.body.toReversed()) {
    if (statement.type === "ExportDefaultDeclaration") return { statement, value: statement.declaration };
    if (statement.type === "TSExportAssignment") return { statement, value: statement.expression };
    if (statement.type === "ExportNamedDeclaration") {
      const specifier = statement.specifiers.find(({ exported }) => keyOf(exported) === "default");
      if (specifier) return { statement, value: statement.source ? specifier : specifier.local };
    }
    const assignment = statement.type === "ExpressionStatement" ? statement.expression : undefined;
    if (assignment?.type === "AssignmentExpression" && keyOf(assignment.left) === "exports")
      return { statement, value: assignment.right };
  }
  return undefined;
}

/** What an expression stands for, through casts and through a variable that nothing else can change. */
export function writtenValue(node: Node, source: ConfigSource): Node {
  if (node.type === "TSSatisfiesExpression" || node.type === "TSAsExpression")
    return writtenValue(node.expression, source);
  if (node.type !== "Identifier") return node;
  const value = initialValueOf(node.name, source);
  const later = value && source.text.slice(value.end).match(/(?<![\w$.])[\w$]+/g);
  const isUsedOnce = later?.filter((word) => word === node.name).length === 1;
  return value && value.end < node.start && isUsedOnce ? writtenValue(value, source) : node;
}

/** A name that the config does not use yet. */
export function freeName(wanted: string, text: string): string {
  const words = new Set(text.match(/[\w$]+/g));
  let name = wanted;
  for (let number = 2; words.has(name); number++) name = `${wanted}${number}`;
  return name;
}

export const insertion = (at: number, text: string): Edit => ({ range: [at, at], text });

export const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";

function itemsOf(list: Node): (Node | null)[] {
  if (list.type === "ArrayExpression") return list.elements;
  if (list.type === "CallExpression") return list.arguments;
  return list.type === "ObjectExpression" ? list.properties : [];
}

/** Adds a last element, argument or property, laid out like its neighbours. `unit` is one indentation. */
export function append(list: Node, code: string, text: string, unit: string): Edit[] {
  const last = itemsOf(list).at(-1);
  const closing = list.end - 1;
  const indented = (indent: string): string => code.replaceAll("\n", `\n${indent}`);
  if (!last) {
    const outer = indentAt(text, list.start);
    const end = text.slice(0, closing).trimEnd().length;
    return [{ range: [end, closing], text: `\n${outer}${unit}${indented(outer + unit)}\n${outer}` }];
  }

  const tail = text.slice(last.end, closing);
  const bare = tail.replace(/\/\*[^]*?\*\/|\/\/.*/g, (comment) => " ".repeat(comment.length));
  const hasComma = bare.includes(",");
  const comma = hasComma ? [] : [insertion(last.end + bare.lastIndexOf(")") + 1, ",")];
  const indent = indentAt(text, last.start);
  const separator = tail.includes("\n") || code.startsWith("//") ? `\n${indent}` : " ";
  const added = `${separator}${indented(indent)}${hasComma ? "," : ""}`;
  return [...comma, insertion(last.end + tail.trimEnd().length, added)];
}

/** Adds an element or argument before the last and its comments. Undefined unless each is on lines of its own. */
export function insertBeforeLast(list: Node, code: string, text: string): Edit[] | undefined {
  const [previous, last] = itemsOf(list).slice(-2);
  if (!previous || !last) return undefined;
  const lineEnd = /^,[ \t]*(\/\/.*)?(?=\r?\n)/.exec(text.slice(previous.end, last.start))?.[0];
  const added = `\n${code},`.replaceAll("\n", `\n${indentAt(text, last.start)}`);
  return lineEnd === undefined ? undefined : [insertion(previous.end + lineEnd.length, added)];
}

/** Adds statements after the leading imports, or else before the first statement. */
export function afterImports({ program, text }: ConfigSource, code: string): Edit {
  const isLoad = ({ start, end }: Node): boolean =>
    /^(import\s|(const|let|var)\s[^=]+=\s*require\(|['"]use strict)/.test(text.slice(start, end));
  const last = program.body[program.body.findIndex((statement) => !isLoad(statement)) - 1];
  if (!last) {
    const header = /^\uFEFF?(#!.*\r?\n)?(\/\/ @ts-check.*\r?\n)?/.exec(text)?.[0] ?? "";
    return insertion(header.length, `${code}\n\n`);
  }
  const comment = /^[ \t]*(\/\/.*)?/.exec(text.slice(last.end))?.[0] ?? "";
  return insertion(last.end + comment.length, `\n${code}`);
}
