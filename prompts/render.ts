import { readFileSync } from "node:fs";
import Handlebars from "handlebars";
import { packageFile } from "../checkout/package-files.ts";
import { codeBlock, codeCell, inlineCode, plainText, plural } from "./markdown.ts";

const handlebars = Handlebars.create();

// Handlebars passes its own options as a last argument, so optional parameters are checked by type.
const optional = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
handlebars.registerHelper({
  code: (value: unknown) => inlineCode(String(value)),
  cell: (value: unknown) => codeCell(String(value)),
  text: (value: unknown) => plainText(String(value)),
  block: (value: unknown, language: unknown) => codeBlock(String(value), optional(language)),
  plural: (count: number, noun: string, nouns: unknown) => plural(count, noun, optional(nouns)),
});

const templates = new Map<string, Handlebars.TemplateDelegate>();

/** Fills `prompts/NAME.hbs`. Nothing is escaped unasked: repository text needs `code`, `cell`, `text` or `block`. */
export function render(name: string, values: object): string {
  const template =
    templates.get(name) ??
    handlebars.compile(readFileSync(packageFile(`prompts/${name}.hbs`), "utf8"), { noEscape: true });
  templates.set(name, template);
  return template(values).trim();
}
