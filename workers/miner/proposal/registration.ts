import path from "node:path";
import { applyEdits } from "../../text-edits.ts";
import { nameOf, type Node } from "../rule/helpers.ts";
import { quoted } from "../rule/match.ts";
import { camelCase } from "../rule/names.ts";
import { importLine } from "../rule/source.ts";
import { endOf, startOf } from "../syntax/nodes.ts";
import { parseFile, wordsOf, type ParsedFile } from "../syntax/parse.ts";
import { isEsm, specifierFor } from "./layout.ts";
import { formatCode, type Style } from "./style.ts";

export interface RuleToRegister {
  name: string;
  /** The name of its plugin. */
  prefix: string;
  /** Absent for one of ESLint's own rules. */
  ruleFile?: string;
  /** Patterns from the repository's root. */
  files: string[];
}

export interface Registration {
  ruleId: string;
  /** What to add to the config by hand. */
  lines: string;
  /** The config with the rule on at `warn`, where it can be edited safely. */
  edited?: string;
}

/** The object that collects mined rules: a plugin's name may stand for only one object. */
const PLUGIN = "minedRules";

/** `local`, unless the config has a plugin of its own by that name. */
export function prefixFor(config: string): string {
  const used = new RegExp(`(\\w+): ${PLUGIN}\\b`).exec(config)?.[1];
  return used ?? (/\blocal['"]?\s*[:,}/]/.test(config) ? "mined" : "local");
}

export async function register(
  config: string,
  text: string,
  rule: RuleToRegister,
  style: Style,
): Promise<Registration> {
  const home = path.posix.dirname(config);
  const files = rule.files.map((pattern) =>
    home !== "." && pattern.startsWith(`${home}/`) ? pattern.slice(home.length + 1) : pattern,
  );
  if (!/eslint\.config\./.test(config)) {
    const override = { overrides: [{ files, rules: { [rule.name]: "warn" } }] };
    return { ruleId: rule.name, lines: JSON.stringify(override, undefined, 2) };
  }

  const parsed = parseFile(config, text);
  const plugin = parsed && pluginRules(parsed);
  const { prefix } = rule;
  const ruleId = rule.ruleFile ? `${prefix}/${rule.name}` : rule.name;
  const identifier = camelCase(rule.name) + (wordsOf(text).includes(camelCase(rule.name)) ? "Rule" : "");
  const tidy = async (code: string): Promise<string> =>
    (await formatCode(config, code, { ...style, endOfLine: "lf" })).trimEnd();
  const item = async (code: string): Promise<string> => (await tidy(`x = ${code}`)).replace(/^x = |;$/g, "");

  const source = specifierFor(config, rule.ruleFile ?? "");
  const load = await tidy(importLine(isEsm(text) ? "esm" : "commonjs", identifier, source));
  const member = `${quoted(rule.name)}: ${identifier}`;
  const declaration = await tidy(`const ${PLUGIN} = {\nrules: {\n${member} } }`);
  const plugins = rule.ruleFile ? `plugins: { ${prefix}: ${PLUGIN} },` : "";
  const entry = await item(`{\nfiles: ${quoted(files)}, ${plugins} rules: { ${quoted(ruleId)}: "warn" } }`);
  const lines = [
    ...(rule.ruleFile ? [load, declaration] : []),
    `// Last in the exported array:\n${entry}`,
  ].join("\n\n");

  const list = parsed && listIn(exportedBy(parsed), parsed);
  if (!parsed || !list) return { ruleId, lines };
  const unit = style.useTabs ? "\t" : " ".repeat(style.tabWidth ?? 2);
  const insertions = [append(list, entry, text, unit)];
  if (rule.ruleFile) {
    insertions.push(atTop(parsed, plugin ? load : `${load}\n\n${declaration}`));
    if (plugin)
      insertions.push(
        append(plugin, (await item(`{${member}}`)).replace(/^\{\s*|,?\s*\}$/g, ""), text, unit),
      );
  }
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const edits = insertions
    .flat()
    .map(({ at, added }) => ({ range: [at, at] as const, text: added.replaceAll("\n", newline) }));
  return { ruleId, lines, edited: applyEdits(text, edits) };
}

type Insertion = { at: number; added: string };

function exportedBy({ program }: ParsedFile): Node | undefined {
  for (const statement of program.body) {
    if (statement.type === "ExportDefaultDeclaration") return statement.declaration;
    const assignment = statement.type === "ExpressionStatement" && statement.expression;
    if (assignment && assignment.type === "AssignmentExpression" && nameOf(assignment.left) === "exports")
      return assignment.right;
  }
  return undefined;
}

function initialValueOf(name: string, { program }: ParsedFile): Node | undefined {
  const declarators = program.body.flatMap((statement) =>
    statement.type === "VariableDeclaration" ? statement.declarations : [],
  );
  return declarators.find(({ id }) => nameOf(id) === name)?.init ?? undefined;
}

/** The array, or the call of a config helper, to which one more config object can be added. */
function listIn(node: Node | undefined, file: ParsedFile): Node | undefined {
  if (node?.type === "ArrayExpression") return node;
  if (node?.type === "TSSatisfiesExpression" || node?.type === "TSAsExpression")
    return listIn(node.expression, file);
  const value = node?.type === "Identifier" ? initialValueOf(node.name, file) : undefined;
  if (value) return endOf(value) < startOf(node ?? value) ? listIn(value, file) : undefined;
  if (node?.type !== "CallExpression" || !/^(define\w*)?config$/i.test(nameOf(node.callee) ?? ""))
    return undefined;
  const last = node.arguments.at(-1);
  return last?.type === "ArrayExpression" ? last : last && node;
}

function pluginRules(file: ParsedFile): Node | undefined {
  const plugin = initialValueOf(PLUGIN, file);
  const rules =
    plugin?.type === "ObjectExpression"
      ? plugin.properties.find((one) => nameOf(one) === "rules")
      : undefined;
  return rules?.type === "Property" && rules.value.type === "ObjectExpression" ? rules.value : undefined;
}

/** Adds a last element, argument or property, laid out like its neighbours. */
function append(list: Node, code: string, text: string, unit: string): Insertion[] {
  const items =
    "elements" in list
      ? list.elements
      : "arguments" in list
        ? list.arguments
        : "properties" in list
          ? list.properties
          : [];
  const last = items.at(-1);
  const closing = endOf(list) - 1;
  const indented = (indent: string): string => code.replaceAll("\n", `\n${indent}`);
  if (!last) return [{ at: closing, added: `\n${unit}${indented(unit)}\n` }];

  const tail = text.slice(endOf(last), closing);
  const bare = tail.replace(/\/\*[^]*?\*\/|\/\/.*/g, (comment) => " ".repeat(comment.length));
  const hasComma = bare.includes(",");
  const comma = hasComma ? [] : [{ at: endOf(last) + bare.lastIndexOf(")") + 1, added: "," }];
  const indent = /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", startOf(last)) + 1))?.[0] ?? "";
  const separator = tail.includes("\n") ? `\n${indent}` : " ";
  return [
    ...comma,
    {
      at: endOf(last) + tail.trimEnd().length,
      added: `${separator}${indented(indent)}${hasComma ? "," : ""}`,
    },
  ];
}

/** After the leading imports, or else before the first statement. */
function atTop({ program, text }: ParsedFile, code: string): Insertion[] {
  const isLoad = (statement: Node): boolean =>
    /^(import\s|(const|let|var)\s[^=]+=\s*require\(|['"]use strict)/.test(
      text.slice(startOf(statement), endOf(statement)),
    );
  const firstOther = program.body.findIndex((statement) => !isLoad(statement));
  const last = program.body[firstOther - 1];
  if (!last)
    return [{ at: /^\uFEFF?(\/\/ @ts-check.*\r?\n)?/.exec(text)?.[0].length ?? 0, added: `${code}\n\n` }];
  const comment = /^[ \t]*(\/\/.*)?/.exec(text.slice(endOf(last)))?.[0] ?? "";
  return [{ at: endOf(last) + comment.length, added: `\n${code}` }];
}
