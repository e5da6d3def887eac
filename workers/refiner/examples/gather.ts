import path from "node:path";
import { isTestFile } from "../../../checkout/test-files.ts";
import { readTextIfPresent } from "../../../checkout/text-file.ts";
import type { StatedExample } from "../finding.ts";
import { inTurns } from "../in-turns.ts";
import type { RuleRef } from "../protocol.ts";
import { ruleNameOf, splitRuleId, withoutTestSuffix } from "../rule-id.ts";
import { isSourceFile, type Workspace } from "../workspace.ts";

const MOST_EXAMPLES = 400;

export interface SourceAndExamples {
  sourceText: string;
  examples: StatedExample[];
}

/** Where an installed plugin usually keeps a rule's source and its page. */
function publishedFiles({ root }: Workspace, id: string): { sources: string[]; pages: string[] } {
  const { plugin, name } = splitRuleId(id);
  const scoped = plugin?.replace(
    /^(@[^/]+)(?:\/(.*))?$/,
    (_, scope, rest) => `${scope}/eslint-plugin${rest ? `-${rest}` : ""}`,
  );
  const packages = !plugin
    ? ["eslint"]
    : plugin.startsWith("@")
      ? [scoped]
      : [`eslint-plugin-${plugin}`, `@${plugin}/eslint-plugin`];
  const inEach = (file: string): string[] =>
    packages.map((each) => `${root.directory}/node_modules/${each}/${file}`);
  return {
    sources: ["rules", "lib/rules", "dist/rules"].flatMap((folder) => inEach(`${folder}/${name}.js`)),
    pages: inEach(`docs/rules/${name}.md`),
  };
}

/** Reads a rule's source, and the examples in the tests and docs that bear its name. */
export async function readSourceAndExamples(
  workspace: Workspace,
  { rule, file }: RuleRef & { file?: string },
  withExamples = true,
): Promise<SourceAndExamples> {
  const read = async (each: string): Promise<string> =>
    (await readTextIfPresent(path.resolve(workspace.repository.root, each))) ?? "";
  const published = file ? { sources: [file], pages: [] } : publishedFiles(workspace, rule);
  const sourceText = (await Promise.all(published.sources.map(read))).join("");
  if (!withExamples) return { sourceText, examples: [] };

  const [{ examplesInTests }, { examplesInDocs }] = await Promise.all([
    import("./from-tests.ts"),
    import("./from-docs.ts"),
  ]);
  const examples: StatedExample[] = [];
  for (const each of [...companionsOf(workspace.files, rule, file), ...published.pages]) {
    const text = await read(each);
    examples.push(...(isSourceFile(each) ? examplesInTests(each, text) : examplesInDocs(text)));
  }
  const distinct = new Map(examples.map((example) => [JSON.stringify(example), example]));
  // Alternate valid and invalid cases, since there may be time for only the first ones.
  return {
    sourceText,
    examples: inTurns([...distinct.values()], ({ verdict }) => verdict).slice(0, MOST_EXAMPLES),
  };
}

/** The tests and pages named after a rule or after its file. */
export function companionsOf(files: readonly string[], rule: string, file?: string): string[] {
  const bare = (name: string): string => name.toLowerCase().replace(/[-_]/g, "");
  const names = [splitRuleId(rule).name, ...(file ? [ruleNameOf(file)] : [])].map(bare);
  const isCompanion = (each: string): boolean =>
    isSourceFile(each) ? isTestFile(each) : /\.mdx?$/.test(each);
  const bearsName = (each: string): boolean => names.includes(bare(ruleNameOf(each)));
  return files.filter(
    (each) => each !== file && isCompanion(each) && [each, withoutTestSuffix(each)].some(bearsName),
  );
}
