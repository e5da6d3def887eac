import type { Node } from "oxc-parser";
import type { Edit } from "../text-edits.ts";
import { sourceOf, type ConfigBlock } from "./block.ts";
import {
  afterImports,
  append,
  defaultExport,
  freeName,
  insertBeforeLast,
  insertion,
  keyOf,
  writtenValue,
  type ConfigSource,
} from "./config-source.ts";
import type { Printer } from "./printer.ts";

/** Packages whose `config` or `defineConfig…` takes any number of blocks. A helper of another may take options. */
const HELPER_PACKAGES =
  /^(eslint\/config|@eslint\/config-helpers|typescript-eslint|@vue\/eslint-config-typescript)$/;

/** The edits that add a block at the end of a flat config. Undefined where it exports nothing. */
export async function flatEdits(
  source: ConfigSource,
  block: ConfigBlock,
  printer: Printer,
): Promise<Edit[] | undefined> {
  const exported = defaultExport(source);
  if (!exported) return undefined;
  const { comment, files, ignores, globals, plugins, rules } = block;
  const object = sourceOf({ files, ignores, languageOptions: globals && { globals }, plugins, rules })
    .replace("{ ", "{\n")
    .replace(/"rules": \{ (?=.*\}\s*\}$)/, Object.keys(rules ?? {}).length > 1 ? '"rules": {\n' : "$&");
  const heading = comment ? `// ${comment.replace(/\s+/g, " ")}\n` : "";
  const list = listIn(exported.value, source);
  const addTo = (node: Node, code: string): Edit[] =>
    (block.isIndependent && insertBeforeLast(node, code, source.text)) ||
    append(node, code, source.text, printer.unit);
  const edits = list
    ? addTo(list, heading + (await printer.expression(object)))
    : await wrap(source, exported, heading + object, printer);
  const preamble = preambleOf(block, source);
  return preamble ? [afterImports(source, await printer.statements(preamble)), ...edits] : edits;
}

function preambleOf({ imports = [], declarations = [] }: ConfigBlock, source: ConfigSource): string {
  const loads = imports
    .filter(({ name, source: from }) => packageOf(name, source) !== from)
    .map(({ name, source: from }) =>
      source.isEsm ? `import ${name} from ${sourceOf(from)};` : `const ${name} = require(${sourceOf(from)});`,
    );
  return [loads.join("\n"), ...declarations].filter(Boolean).join("\n\n");
}

/** The array, or the call of a config helper, to which one more block can be added. */
function listIn(exported: Node, source: ConfigSource): Node | undefined {
  const node = writtenValue(exported, source);
  if (node.type === "ArrayExpression") return node;
  if (node.type !== "CallExpression") return undefined;
  const owner = keyOf(node.callee.type === "MemberExpression" ? node.callee.object : node.callee);
  const isHelper =
    /^(config|defineConfig\w*)$/.test(keyOf(node.callee) ?? "") &&
    HELPER_PACKAGES.test(packageOf(owner, source) ?? "");
  const last = node.arguments.at(-1);
  return isHelper ? (last?.type === "ArrayExpression" ? last : node) : undefined;
}

/** The module from which the config imports or requires a name. */
function packageOf(name: string | undefined, { program, text }: ConfigSource): string | undefined {
  for (const { start, end } of program.body) {
    const [, names, from] =
      /^(?:import|const|let|var)\s([^'"]*?)(?:from\s*|=\s*require\()['"]([^'"]+)/.exec(
        text.slice(start, end),
      ) ?? [];
    if (name && names?.match(/[\w$]+/g)?.includes(name)) return from;
  }
  return undefined;
}

/** Names what the config exported, which may be a block, an array or a promise, and exports both. */
async function wrap(
  { text, isEsm }: ConfigSource,
  { statement, value }: { statement: Node; value: Node },
  block: string,
  printer: Printer,
): Promise<Edit[]> {
  const base = freeName("baseConfig", text);
  const both = (first: string): string => `[\n${first},\n${block}].flat()`;
  const exporting = await printer.statements(
    isEsm
      ? `export default ${both(`await ${value.type === "Identifier" ? value.name : base}`)}`
      : `module.exports = Promise.resolve(${base}).then((base) => ${both("base")})`,
  );
  const atEnd = insertion(text.trimEnd().length, `\n\n${exporting}`);
  if (statement.type === "ExportNamedDeclaration") {
    const others = statement.specifiers
      .filter(({ exported }) => keyOf(exported) !== "default")
      .map(({ start, end }) => text.slice(start, end));
    const from = statement.source ? ` from ${statement.source.raw}` : "";
    const kept = [
      value.type === "ExportSpecifier" && `import { ${keyOf(value.local)} as ${base} }${from};`,
      others.length > 0 && `export { ${others.join(", ")} }${from};`,
    ];
    const replaced = await printer.statements(kept.filter(Boolean).join("\n"));
    return [{ range: [statement.start, statement.end], text: replaced }, atEnd];
  }
  if (isEsm && value.type === "Identifier")
    return [{ range: [statement.start, statement.end], text: exporting }];
  return [renaming(text, statement, base), atEnd];
}

/** Turns `export default` or `module.exports =` into the declaration of a constant. */
export function renaming(text: string, { start }: Node, name: string): Edit {
  const head = /^(export\s+default|[^=]*=)/.exec(text.slice(start))?.[0] ?? "";
  return { range: [start, start + head.length], text: `const ${name} =` };
}
