import { readFileSync } from "node:fs";
import { packageFile } from "../../../checkout/package-files.ts";
import { endOf, startOf } from "../syntax/nodes.ts";
import { parseFile, wordsOf, type ParsedFile } from "../syntax/parse.ts";
import { nameOf, type Node } from "./helpers.ts";

interface Helper {
  name: string;
  typescript: string;
  /** Empty for a type. */
  javascript: string;
}

let helpers: Helper[] | undefined;

function readHelpers(topic: string): Helper[] {
  const location = packageFile(`workers/miner/rule/helpers/${topic}.ts`);
  const file = parseFile(location, readFileSync(location, "utf8"));
  if (!file) throw new Error(`${location} does not parse.`);
  return file.program.body.flatMap((statement) => {
    const declaration = statement.type === "ExportNamedDeclaration" ? statement.declaration : null;
    if (!declaration || !("id" in declaration)) return [];
    const comment = file.comments.find(({ end }) =>
      file.text.slice(end, startOf(statement)).match(/^\r?\n$/),
    );
    const heading = comment ? `${file.text.slice(comment.start, comment.end)}\n` : "";
    const isType = declaration.type === "TSTypeAliasDeclaration";
    return {
      name: nameOf(declaration.id) ?? "",
      typescript: heading + file.text.slice(startOf(declaration), endOf(declaration)),
      javascript: isType ? "" : heading + withoutTypes(declaration, file),
    };
  });
}

function withoutTypes(declaration: Node, file: ParsedFile): string {
  const annotations = file
    .nodes("TSTypeAnnotation")
    .filter((node) => startOf(node) > startOf(declaration) && endOf(node) <= endOf(declaration))
    .sort((a, b) => startOf(a) - startOf(b));
  let text = "";
  let position = startOf(declaration);
  for (const annotation of annotations) {
    if (startOf(annotation) < position) continue;
    text += file.text.slice(position, startOf(annotation));
    position = endOf(annotation);
  }
  return text + file.text.slice(position, endOf(declaration));
}

/** The source of every helper that `code` needs, directly or through another. */
export function helpersFor(code: string, language: "typescript" | "javascript"): string[] {
  const all = (helpers ??= ["places", "bindings", "fixes", "nodes"].flatMap(readHelpers));
  const needed = new Set<Helper>();
  const collect = (text: string): void => {
    const words = wordsOf(text.replace(/\/\*[^]*?\*\/|\/\/ .*/g, ""));
    for (const helper of all) {
      if (needed.has(helper) || !helper[language] || !words.includes(helper.name)) continue;
      needed.add(helper);
      collect(helper[language]);
    }
  };
  collect(code);
  return all.filter((helper) => needed.has(helper)).map((helper) => helper[language]);
}
