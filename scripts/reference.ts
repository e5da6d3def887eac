import type { TSchema } from "@sinclair/typebox";
import { format, resolveConfig } from "prettier";
import { packageFile } from "../checkout/package-files.ts";
import { readTextIfPresent } from "../checkout/text-file.ts";
import { commands } from "../cli/specs.ts";
import { groupBy } from "../plans/group-by.ts";
import { Settings } from "../plans/settings/settings.ts";
import { AwSettings } from "../plans/settings/work-queue.ts";
import { codeCell } from "../prompts/markdown.ts";

const MARKER = "<!-- `npm run reference` writes the rest of this page. -->";

const table = (header: string[], rows: string[][]): string =>
  [header, header.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");
const prose = (text: string): string =>
  text.replace(/`[^`|]*`|[|*<]/g, (found) => (found.length > 1 ? found : `\\${found}`));

/** An option that several commands describe alike is listed once, after them all. */
function commandReference(): string[] {
  const shown = commands.filter(({ hidden }) => !hidden);
  const uses = shown.flatMap(({ usage, options = [] }) =>
    options.map(([flags, description]) => ({
      command: `\`${usage.replace(/ [<[].*/, "")}\``,
      usage,
      line: `- \`${flags}\`: ${prose(description)}`,
    })),
  );
  const shared = new Map([...groupBy(uses, ({ line }) => line)].filter(([, alike]) => alike.length > 1));
  return [
    ...shown.flatMap(({ usage, summary }) => [
      `### \`${usage}\``,
      `${summary.replace(/^./, (first) => first.toUpperCase())}.`,
      uses.flatMap((use) => (use.usage === usage && !shared.has(use.line) ? use.line : [])).join("\n"),
    ]),
    "### Shared options",
    [...shared]
      .map(([line, alike]) => `${line}. For ${alike.map(({ command }) => command).join(", ")}.`)
      .join("\n"),
  ];
}

function typeOf(schema: TSchema): string {
  if (schema.enum) return schema.enum.map((value: unknown) => codeCell(String(value))).join(", ");
  if (schema.const !== undefined) return codeCell(String(schema.const));
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(" or ");
  if (schema.type === "array") return `list of ${typeOf(schema.items)}`;
  return schema.maximum === undefined
    ? [schema.type].flat().join(" or ")
    : `${schema.minimum ?? 0}–${schema.maximum}`;
}

function keyRows(schema: TSchema, key: string): string[][] {
  const children: [string, TSchema][] = [
    ...Object.entries<TSchema>(schema.properties ?? {}).map(([name, child]): [string, TSchema] => [
      key ? `${key}.${name}` : name,
      child,
    ]),
    ...Object.values<TSchema>(schema.patternProperties ?? {}).map((child): [string, TSchema] => [
      `${key}.NAME`,
      child,
    ]),
    ...Object.entries<TSchema>(schema.items?.properties ?? {}).map(([name, child]): [string, TSchema] => [
      `${key}[].${name}`,
      child,
    ]),
  ];
  const own = schema.description ? [[codeCell(key), typeOf(schema), prose(schema.description)]] : [];
  return [...own, ...children.flatMap(([name, child]) => keyRows(child, name))];
}

/** A setting that can be given in several places has one row. */
function keyTable(schema: TSchema): string {
  const alike = groupBy(keyRows(schema, ""), ([key = "", ...rest]) =>
    [key.split(".").at(-1), ...rest].join(),
  );
  const rows = [...alike.values()].map((same) => [
    same.map(([key]) => key).join(", "),
    ...(same[0] ?? []).slice(1),
  ]);
  return table(["Key", "Value", "Meaning"], rows);
}

async function withReference(file: string, sections: string[]): Promise<[string, string]> {
  const [written] = ((await readTextIfPresent(packageFile(file))) ?? "").split(MARKER);
  const style = await resolveConfig(packageFile(file));
  return [file, await format([written, MARKER, ...sections].join("\n\n"), { ...style, parser: "markdown" })];
}

const published = (file: string, schema: TSchema): [string, string] => [
  file,
  `${JSON.stringify({ $schema: "http://json-schema.org/draft-07/schema#", ...schema }, null, 2)}\n`,
];

/** The files that derive from the commands' and settings' own definitions, as they should stand. */
export async function referenceFiles(): Promise<[file: string, content: string][]> {
  return [
    published("schemas/eslint-factory.schema.json", Settings),
    published("schemas/aw.schema.json", AwSettings),
    await withReference("docs/commands.md", commandReference()),
    await withReference("docs/settings.md", [
      "## `eslint-factory.json`",
      keyTable(Settings),
      "## `aw.json`",
      keyTable(AwSettings),
    ]),
  ];
}
