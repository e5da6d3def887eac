import { readFileSync } from "node:fs";
import { transformSync } from "oxc-transform";
import { packageFile } from "../../../checkout/package-files.ts";
import { startOf } from "../syntax/nodes.ts";
import { parseFile, wordsOf } from "../syntax/parse.ts";
import { nameOf } from "./helpers.ts";

interface Helper {
  name: string;
  typescript: string;
  /** Empty for a type. For a function it is made on first use. */
  javascript?: string;
}

const helperFiles = [
  "checkout/test-files.ts",
  ...["places", "bindings", "fixes", "nodes"].map((topic) => `workers/miner/rule/helpers/${topic}.ts`),
];
let helpers: Helper[] | undefined;

function readHelpers(helperFile: string): Helper[] {
  const file = parseFile(helperFile, readFileSync(packageFile(helperFile), "utf8"));
  if (!file) throw new Error(`${helperFile} does not parse.`);
  return file.program.body.flatMap((statement) => {
    const declaration = statement.type === "ExportNamedDeclaration" ? statement.declaration : null;
    if (!declaration || !("id" in declaration)) return [];
    const comment = file.comments.find(({ end }) => /^\r?\n$/.test(file.text.slice(end, startOf(statement))));
    const heading = comment ? `${file.text.slice(comment.start, comment.end)}\n` : "";
    const javascript = declaration.type === "TSTypeAliasDeclaration" ? "" : undefined;
    const typescript = heading + file.text.slice(...declaration.range);
    return { name: nameOf(declaration.id) ?? "", typescript, javascript };
  });
}

/**
 * Oxc drops blank lines, so comments hold their places. It also breaks every object after its brace, which
 * Prettier would keep, so those breaks are removed.
 */
function withoutTypes(code: string): string {
  return transformSync("helper.ts", code.replace(/\n\r?\n/g, "\n// BLANK\n"))
    .code.replace(/\t*\/\/ BLANK$/gm, "")
    .replace(/\{\n\t*/g, "{ ")
    .trimEnd();
}

/** The source of every helper that `code` needs, directly or through another. */
export function helpersFor(code: string, language: "typescript" | "javascript"): string[] {
  const all = (helpers ??= helperFiles.flatMap(readHelpers));
  const needed = new Map<Helper, string>();
  const collect = (text: string): void => {
    const words = wordsOf(text.replace(/\/\*[^]*?\*\/|\/\/ .*/g, ""));
    for (const helper of all) {
      if (needed.has(helper) || !words.includes(helper.name)) continue;
      const source =
        language === "typescript"
          ? helper.typescript
          : (helper.javascript ??= withoutTypes(helper.typescript));
      needed.set(helper, source);
      collect(source);
    }
  };
  collect(code);
  return all.flatMap((helper) => needed.get(helper) ?? []);
}
