// Variants per second, against a plain Linter.verify loop over the same variants.
// Usage: npx tsx bench/refiner-speed.ts REPOSITORY RULE EXAMPLES.json
import path from "node:path";
import type { ESLint, Linter } from "eslint";
import { requireFromLintRoot } from "../checkout/scan/installation.ts";
import { readExamples } from "../workers/refiner/examples/from-file.ts";
import { loadSandbox } from "../workers/refiner/oracles/sandbox.ts";
import type { Example } from "../workers/refiner/reproducer.ts";
import { RepositoryConfig } from "../workers/refiner/runner/repository-config.ts";
import { SnippetLinter, type Outcome } from "../workers/refiner/runner/snippet-linter.ts";
import { openSubject } from "../workers/refiner/runner/subject.ts";
import { Coverage } from "../workers/refiner/search/coverage.ts";
import { IntendedDifferences } from "../workers/refiner/search/intended.ts";
import { Search } from "../workers/refiner/search/search.ts";
import { findReading } from "../workers/refiner/search/seeds.ts";
import { median, printTable } from "./measure.ts";

const ROUNDS = 5;
const VARIANTS = 1000;
const [folder = ".", id = "", examplesFile = ""] = process.argv.slice(2);
const { examples = [] } = await readExamples(path.resolve(examplesFile), examplesFile);
const root = path.resolve(folder);
process.chdir(root);

const eslint = requireFromLintRoot()("eslint") as { ESLint: typeof ESLint; Linter: typeof Linter };
const repository = new RepositoryConfig(root, new eslint.ESLint(), ".", []);
const rule = await repository.findRule(id);
if (!rule) throw new Error(`The config has no rule named ${id}.`);
const subject = await openSubject(repository, { id, rule, sourceText: "", examples: [] });
await loadSandbox();

class RecordingLinter extends SnippetLinter {
  readonly snippets = new Map<string, Example>();

  override lint(example: Example): Outcome {
    this.snippets.set(JSON.stringify(example), example);
    return super.lint(example);
  }
}

/** The whole search: making variants, linting them and their fixes, and every oracle. */
function search(): Example[] {
  const linter = new RecordingLinter(subject, "prepared");
  const run = new Search(
    linter,
    { intended: new IntendedDifferences([]), coverage: new Coverage(), usual: new Set() },
    1,
  );
  for (const example of examples) run.addSeed(findReading(linter, example).trial);
  while (run.variants < VARIANTS && run.step());
  return [...linter.snippets.values()];
}

const snippets = search();
const configs = snippets.map((snippet) => [subject.configFor(snippet)]);
const contenders = {
  "plain Linter.verify loop"() {
    const linter = new eslint.Linter();
    for (const [index, { code, filename }] of snippets.entries()) {
      try {
        linter.verify(code, configs[index] ?? [], filename);
      } catch {
        // Some variants crash the rule.
      }
    }
  },
  "refiner, linting only"() {
    const linter = new SnippetLinter(subject, "prepared");
    for (const snippet of snippets) linter.lint(snippet);
  },
  "refiner, whole search": search,
};

const timings = Object.entries(contenders).map(([name, work]) => ({ name, work, seconds: [] as number[] }));
for (let round = 0; round < ROUNDS; round++) {
  for (const { work, seconds } of timings) {
    const start = process.cpuUsage();
    work();
    const { user, system } = process.cpuUsage(start);
    seconds.push((user + system) / 1e6);
  }
}
const rates = timings.map(({ seconds }) => snippets.length / median(seconds));
printTable(
  [`${id}: ${snippets.length} distinct snippets`, "Per CPU second", "Ratio"],
  timings.map(({ name }, index) => [
    name,
    Math.round(rates[index] ?? 0),
    (rates[index] ?? 0) / (rates[0] ?? 1),
  ]),
);
