import path from "node:path";
import { stripVTControlCharacters } from "node:util";
import { withTempFolder } from "../cleanup.ts";
import type { ProgramResult } from "../program.ts";
import type { Repository } from "../repository.ts";
import { settingsPath } from "../settings.ts";
import { readTextIfPresent } from "../text-file.ts";
import { runInLintRoot } from "./child-process.ts";
import type { LintEvent, LintJob } from "./protocol.ts";
import type { ScanFailure } from "./result.ts";
import { emptyResult, type RootResult } from "./root-result.ts";
import type { LintRoot } from "./roots.ts";

export interface EslintRun {
  result: RootResult;
  fixed: string[];
}

/** One child process. What it reported before a crash or a time-out is kept. */
export function runEslint(
  repository: Repository,
  root: LintRoot,
  task: Pick<LintJob, "fixRule"> = {},
): Promise<EslintRun> {
  return withTempFolder(async (folder) => {
    const eventsFile = path.join(folder, "events.jsonl");
    const { flags, patterns } = root;
    const job: LintJob = { ...task, repositoryRoot: repository.root, flags, patterns, eventsFile };
    const exit = await runInLintRoot(repository, root, "lint", { input: JSON.stringify(job) });
    // What follows the last newline is empty, or was cut short.
    const lines = ((await readTextIfPresent(eventsFile)) ?? "").split("\n").slice(0, -1);
    const events = lines.map((line) => JSON.parse(line) as LintEvent);
    const run = collect(events);
    if (events.at(-1)?.type !== "done") run.result.failure = failureOf(exit, repository, root);
    return run;
  });
}

function collect(events: readonly LintEvent[]): EslintRun {
  const run: EslintRun = { result: emptyResult(), fixed: [] };
  const { files, ruleSets, rules } = run.result;
  for (const event of events) {
    switch (event.type) {
      case "found":
        run.result.eslintVersion = event.eslintVersion;
        for (const file of event.files)
          files[file] = { state: "not_reached", detail: "ESLint stopped early." };
        break;
      case "rule-set":
        ruleSets[event.key] = event.rules;
        break;
      case "rule":
        rules[event.ruleId] = event.info;
        break;
      case "file":
        files[event.file] = event.result;
        break;
      case "fixed":
        run.fixed.push(event.file);
        break;
    }
  }
  return run;
}

function failureOf(exit: ProgramResult, repository: Repository, root: LintRoot): ScanFailure {
  const eslint = root.directory === "." ? "ESLint" : `ESLint in ${root.directory}`;
  const raise = (key: string): string =>
    `Raise "scan.${key}" in ${settingsPath}, or split the work into roots.`;
  if (exit.timedOut) {
    const message = `${eslint} timed out after ${root.timeoutSeconds} s.`;
    return { code: "timeout", message, remedy: raise("timeout-seconds") };
  }
  if (/heap out of memory|Reached heap limit|Fatal javascript OOM/i.test(exit.stderr)) {
    const message = `${eslint} ran out of memory at its heap limit of ${root.heapMb} MB.`;
    return { code: "out_of_memory", message, remedy: raise("heap-mb") };
  }
  const said = essenceOf(
    exit.stderr.replaceAll(repository.root + path.sep, "").replaceAll(repository.root, "."),
  );
  const message = `${eslint} failed: ${said || `it ended with ${exit.signal ?? `exit code ${exit.exitCode}`}.`}`;
  if (/Cannot find (module|package)|couldn't find the (plugin|config) "/.test(said)) {
    return {
      code: "missing_module",
      message,
      remedy: "Install the dependencies, and build any local plugin.",
    };
  }
  if (/No files matching|are ignored/.test(said)) {
    return {
      code: "no_files",
      message,
      remedy: `Check ESLint's ignores, and "scan.patterns" in ${settingsPath}.`,
    };
  }
  return { code: "eslint_failed", message, remedy: "Run ESLint yourself, and correct what it reports." };
}

/** ESLint's message without its banner, stack and general advice. */
function essenceOf(stderr: string): string {
  return stripVTControlCharacters(stderr)
    .replace(/^[^]*Oops! Something went wrong! :\(\s+ESLint: \S+/, "")
    .replace(/^\s+at .*$/gm, "")
    .trim()
    .replace(/\n\s*\n[^]*/, "")
    .slice(0, 1000);
}
