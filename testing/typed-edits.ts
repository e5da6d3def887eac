// node --import tsx testing/typed-edits.ts SEED EDITS [service | circles]
// Edits a typed project at random, and after each edit compares a lint that reuses results with a fresh one. Both run
// in this process, each with a new program. It prints how many files were reused whole, and how many in part.
import { deepStrictEqual } from "node:assert";
import { rmSync } from "node:fs";
import path from "node:path";
import { FileLinter } from "../checkout/scan/child/file-linter.ts";
import { openSource } from "../checkout/scan/child/sources.ts";
import { startTrace } from "../checkout/scan/child/trace.ts";
import { TracedLint } from "../checkout/scan/child/traced-lint.ts";
import { openEngine } from "../checkout/scan/engine.ts";
import { requireFromLintRoot } from "../checkout/scan/installation.ts";
import { placesOf } from "../checkout/scan/places.ts";
import type { FileResult, LintEvent, LintJob } from "../checkout/scan/protocol.ts";
import { needsAnotherRun } from "../checkout/scan/reuse/types/type-order.ts";
import { openRepository } from "../checkout/repository.ts";
import { emptyResult } from "../checkout/scan/root-result.ts";
import { collect, type EslintRun } from "../checkout/scan/run-eslint.ts";
import { createRepository, type Files } from "./repository.ts";
import { typedConfig, TypedProject } from "./typed-project.ts";

const [seed, edits, mode] = [Number(process.argv[2]), Number(process.argv[3]), process.argv[4]];
const project = new TypedProject(seed, mode === "circles");
const repo = createRepository();
repo.write({
  "eslint.config.mjs": typedConfig(
    mode === "service" ? { projectService: true } : { project: "tsconfig.json" },
  ),
});
const repository = await openRepository(repo.root);
process.chdir(repository.root);

const trace = startTrace(path.join(repo.root, "../threads"));
// The only loader is the one that runs this script.
trace.seesModules = () => true;
const engine = await openEngine([]);
const traced = new TracedLint(engine, trace);
const job: LintJob = {
  task: { kind: "lint" },
  places: placesOf(repository),
  flags: [],
  patterns: ["."],
  expected: [],
  eventsFile: "",
};

function forgetPrograms(): void {
  const load = requireFromLintRoot();
  const entry = load.resolve("@typescript-eslint/typescript-estree");
  load(entry).clearCaches();
  load(path.join(entry, "../parser.js")).clearParseAndGenerateServicesCalls();
}

async function lintAfresh(): Promise<Record<string, FileResult>> {
  forgetPrograms();
  const linter = new FileLinter(job, engine, () => {});
  const results: Record<string, FileResult> = {};
  for (const file of await engine.findFiles(job.patterns))
    results[path.relative(".", file)] = linter.report(await openSource(engine, file));
  return results;
}

function linesOf(files: Record<string, FileResult>): string[] {
  return Object.entries(files)
    .flatMap(([file, result]) =>
      result.state === "linted"
        ? result.reports.map(
            (one) =>
              `${file}:${one.line}:${one.column} ${one.ruleId} ${one.identity} ${Boolean(one.suppression)} ${one.message}`,
          )
        : `${file} ${result.detail}`,
    )
    .sort();
}

async function lintReusing(earlier: EslintRun, events: LintEvent[] = []): Promise<EslintRun> {
  forgetPrograms();
  const task = { kind: "trace", earlier: earlier.bases, cacheDir: repository.cacheDir } as const;
  await traced.run(job, task, (event) => events.push(JSON.parse(JSON.stringify(event))));
  return collect(events, earlier.result);
}

const counts = { edits, secondRuns: 0, files: 0, reused: 0, reusedInPart: 0, failed: 0 };
let [run, written]: [EslintRun, Files] = [{ result: emptyResult(), fixed: [] }, {}];
for (let edit = 0; edit <= edits; edit++, project.edit()) {
  const files = project.files();
  const names = Object.keys({ ...written, ...files }).filter((name) => files[name] !== written[name]);
  repo.write(Object.fromEntries(names.map((name) => [name, files[name] ?? null])));

  const events: LintEvent[] = [];
  run = await lintReusing(run, events);
  for (; run.bases && needsAnotherRun(run.bases); counts.secondRuns++) run = await lintReusing(run);

  const cached = linesOf(run.result.files);
  const fresh = linesOf(await lintAfresh());
  const changes = names.map((name) => `${name} was:\n${written[name]}\nand is:\n${files[name]}`);
  const difference = [
    cached.filter((line) => !fresh.includes(line)),
    fresh.filter((line) => !cached.includes(line)),
  ];
  deepStrictEqual(
    cached,
    fresh,
    `Edit ${edit} in ${repo.root}: ${changes.join("\n")}\n${difference.map((lines) => lines.join("\n")).join("\nshould be\n")}`,
  );
  written = files;
  counts.files += Object.keys(run.result.files).length;
  counts.reused += run.result.reused;
  counts.reusedInPart += events.filter((event) => event.type === "file" && event.only).length;
  counts.failed += Object.values(run.result.files).filter(({ state }) => state !== "linted").length;
}
console.log(JSON.stringify(counts));
rmSync(path.dirname(repo.root), { recursive: true });
// The project service leaves timers behind.
process.exit(0);
