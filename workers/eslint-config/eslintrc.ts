import type { Node } from "oxc-parser";
import { isMap, isScalar, isSeq, parseDocument } from "yaml";
import type { Edit } from "../text-edits.ts";
import { Code, onlyIgnores, sourceOf, type ConfigBlock, type ConfigFile } from "./block.ts";
import {
  append,
  defaultExport,
  freeName,
  indentAt,
  insertion,
  keyOf,
  parseConfig,
  valueAt,
  writtenValue,
} from "./config-source.ts";
import { renaming } from "./flat.ts";
import { Printer, withEdits } from "./printer.ts";
import type { Style } from "./style.ts";

/** An item for the end of one of an eslintrc's lists. */
interface Addition {
  list: "overrides" | "ignorePatterns";
  items: unknown[];
  /** These can go among the config's own rules instead, where a person would write them. */
  rules?: Record<string, unknown>;
}

/** Undefined where the block holds code, or the file does not parse. */
export async function addToEslintrc(
  config: ConfigFile,
  block: ConfigBlock,
  stated?: Style,
): Promise<string | undefined> {
  if (block.plugins || block.imports || block.globals instanceof Code) return undefined;
  const addition = additionFor(block);
  if (/\.c?js$/.test(config.file)) return addToScript(config, addition, new Printer(config, stated));
  const isJson = config.file.endsWith(".json") || /^\s*(\{|\/[/*])/.test(config.text);
  return isJson ? addToJson(config, addition) : addToYaml(config.text, addition);
}

/** Rules that replace a setting go in a last override, since nothing else outranks the overrides that are there. */
function additionFor(block: ConfigBlock): Addition {
  // Here a pattern with no slash matches in every folder, and in a flat config only in the top one.
  const anchored = (patterns: string[] | undefined, prefix: string): string[] | undefined =>
    patterns?.map((pattern) => (/\/./.test(pattern) ? pattern : pattern.replace(/^!?/, `$&${prefix}`)));
  if (onlyIgnores(block)) return { list: "ignorePatterns", items: anchored(block.ignores, "/") ?? [] };
  const { files, ignores, globals, rules } = block;
  // A pattern that ends in a star adds no file to those that are linted.
  const override = {
    files: anchored(files, "./") ?? ["*"],
    excludedFiles: anchored(ignores, "./"),
    globals,
    rules,
  };
  const isEverywhere = block.isIndependent && !files && !ignores && !globals;
  return { list: "overrides", items: [override], rules: isEverywhere ? rules : undefined };
}

/** The config's written rules, if they can take these. */
function roomFor(rules: Record<string, unknown>, object: Node): Node | undefined {
  const own = valueAt(object, "rules");
  const ids = Object.keys(rules);
  const isFree = own?.type === "ObjectExpression" && ids.length > 0 && !ids.some((id) => valueAt(own, id));
  return isFree ? own : undefined;
}

async function addToScript(
  { file, text }: ConfigFile,
  { list, items, rules = {} }: Addition,
  printer: Printer,
): Promise<string | undefined> {
  const source = parseConfig(file, text);
  const exported = source && defaultExport(source);
  if (!exported) return undefined;
  const value = writtenValue(exported.value, source);
  // That helper only gives types to its argument.
  const isWrapped = value.type === "CallExpression" && keyOf(value.callee) === "defineConfig";
  const object = (isWrapped && value.arguments[0]) || value;
  const own = roomFor(rules, object);
  if (own) {
    const added = Object.entries(rules).map(([id, setting]) => printer.property(id, sourceOf(setting)));
    return printer.apply(append(own, (await Promise.all(added)).join(",\n"), text, printer.unit));
  }
  const present = valueAt(object, list);
  const written = items.map((item) => sourceOf(item).replace(/^\{ /, "{\n"));
  if (present?.type === "ArrayExpression") {
    const added = await Promise.all(written.map((item) => printer.expression(item)));
    return printer.apply(append(present, added.join(", "), text, printer.unit));
  }
  const isPlain =
    object.type === "ObjectExpression" && object.properties.every(({ type }) => type === "Property");
  if (isPlain && !present)
    return printer.apply(
      append(object, await printer.property(list, `[${written.join()}]`), text, printer.unit),
    );

  const base = freeName("baseConfig", text);
  const exporting = `module.exports = {\n...${base}, ${list}: [${base}.${list} || [], ${written.join()}].flat() }`;
  return printer.apply([
    renaming(text, exported.statement, base),
    insertion(text.trimEnd().length, `\n\n${await printer.statements(exporting)}`),
  ]);
}

function addToJson({ file, text }: ConfigFile, { list, items, rules = {} }: Addition): string | undefined {
  // JSON with comments is an expression, which is edited in place so that the rest keeps its layout.
  const prefix = "x=";
  const code = prefix + text;
  const [statement] = parseConfig("config.js", code)?.program.body ?? [];
  const assignment = statement?.type === "ExpressionStatement" ? statement.expression : undefined;
  const root: Node | undefined = assignment?.type === "AssignmentExpression" ? assignment.right : undefined;
  const object = /(^|\/)package\.json$/.test(file) ? valueAt(root, "eslintConfig") : root;
  if (object?.type !== "ObjectExpression") return undefined;

  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const print = (value: unknown): string =>
    JSON.stringify(value, undefined, unit).replace(
      /\[\n((?:\s*"[^\n]*",?\n)+)\s*\]/g,
      (_, strings: string) => `[${strings.trim().replace(/\n\s*/g, " ")}]`,
    );
  const present = valueAt(object, list);
  const own = roomFor(rules, object);
  const entry = ([id, setting]: [string, unknown]): string => `${print(id)}: ${sourceOf(setting)}`;
  const entries = Object.entries(rules).map(entry);
  let edits: Edit[];
  if (own) edits = append(own, entries.join(",\n"), code, unit);
  else if (entries.length > 0 && !valueAt(object, "rules"))
    edits = append(object, `"rules": {\n${unit}${entries.join(`,\n${unit}`)}\n}`, code, unit);
  else if (!present) edits = append(object, `"${list}": ${print(items)}`, code, unit);
  else if (present.type === "ArrayExpression")
    edits = append(present, items.map(print).join(", "), code, unit);
  else {
    const all = print([JSON.parse(code.slice(present.start, present.end)), ...items]);
    edits = [
      {
        range: [present.start, present.end],
        text: all.replaceAll("\n", `\n${indentAt(code, present.start)}`),
      },
    ];
  }
  return withEdits(code, edits).slice(prefix.length);
}

function addToYaml(text: string, { list, items, rules }: Addition): string | undefined {
  const document = parseDocument(text);
  if (document.errors.length > 0) return undefined;
  const present = document.get(list, true);
  const own = document.get("rules", true);
  if (rules && isMap(own))
    for (const [id, setting] of Object.entries(rules)) own.set(id, document.createNode(setting));
  else if (isSeq(present)) for (const item of items) present.add(document.createNode(item));
  else
    document.set(
      list,
      document.createNode([...(isScalar(present) && present.value ? [present] : []), ...items]),
    );
  const printed = document.toString({
    indent: /^ +(?=\S)/m.exec(text)?.[0].length ?? 2,
    indentSeq: !/^- /m.test(text),
    singleQuote: text.includes("'") || null,
    flowCollectionPadding: /[[{] /.test(text),
    lineWidth: 0,
  });
  const mark = text.startsWith("\uFEFF") && !printed.startsWith("\uFEFF") ? "\uFEFF" : "";
  return mark + printed.replace(/\r?\n/g, text.includes("\r\n") ? "\r\n" : "\n");
}
