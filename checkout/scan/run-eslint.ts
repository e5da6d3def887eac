import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { withTempFolder } from "../cleanup.ts";
import { withoutCredentials } from "../program.ts";
import type { Repository } from "../repository.ts";
import { LINT_NODE_FLAGS, runInLintRoot } from "./child-process.ts";
import { byPlace } from "./child/reports.ts";
import { failureOf } from "./failure.ts";
import { placesOf } from "./places.ts";
import type {
  Bases,
  FileResult,
  Input,
  LintEvent,
  LintJob,
  LintTask,
  Report,
  TracedInputs,
} from "./protocol.ts";
import { emptyResult, type RootResult } from "./root-result.ts";
import type { LintRoot } from "./roots.ts";
import { ruleCodeOf } from "./rule-code.ts";
import { trackedSources } from "./scope/left-out.ts";

export interface EslintRun {
  result: RootResult;
  fixed: string[];
  /** These two are present if a traced run got to the end. */
  inputs?: TracedInputs;
  bases?: Bases;
}

const notReached: FileResult = {
  state: "not_reached",
  detail: "ESLint stopped before it finished this file.",
};

interface CacheHooks {
  /** The results that the task's bases are of. */
  earlier?: RootResult;
  /** Called while ESLint is still at work, unless it is quick. */
  onLoaded?(inputs: Input[]): void;
}

/** One child process. What it reported before a crash or a time-out is kept. */
export function runEslint(
  repository: Repository,
  root: LintRoot,
  task: LintTask = { kind: "lint" },
  { earlier = emptyResult(), onLoaded }: CacheHooks = {},
): Promise<EslintRun> {
  return withTempFolder(async (folder) => {
    const eventsFile = path.join(folder, "events.jsonl");
    const places = placesOf(repository);
    const { patterns, within } = root;
    // A script's pattern may name what only a build makes, or what has long gone.
    const flags =
      ["settings", "paths"].includes(root.origin.kind) && !root.isPast
        ? root.flags
        : [...root.flags, "--no-error-on-unmatched-pattern"];
    const isGuess = root.guessed && patterns[0] === ".";
    const expected = isGuess ? await trackedSources(repository.root, root.directory) : [];
    const job: LintJob = { task, places, flags, patterns, within, expected, eventsFile };
    const watcher = setInterval(() => {
      const loaded = readEvents(eventsFile).find((event) => event.type === "loaded");
      if (loaded || !onLoaded) clearInterval(watcher);
      if (loaded) onLoaded?.(loaded.inputs);
    }, 200);
    const input = JSON.stringify(job);
    const exit = await runInLintRoot(repository, root, "lint", { input, nodeFlags: LINT_NODE_FLAGS }).finally(
      () => clearInterval(watcher),
    );
    const events = readEvents(eventsFile);
    const run = collect(events, earlier);
    if (events.at(-1)?.type !== "done") run.result.failure = failureOf(exit, places, root);
    const loaded = run.inputs?.shared.flatMap(([kind, file]) => (kind === "content" ? file : [])) ?? [];
    const ruleIds = Object.values(run.result.ruleSets).flatMap((rules) => Object.keys(rules));
    run.result.ruleCode = ruleCodeOf(places.root, loaded, ruleIds);
    return run;
  });
}

function readEvents(file: string): LintEvent[] {
  // What follows the last newline is empty, or was cut short.
  const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1) : [];
  return lines.map((line) => JSON.parse(line) as LintEvent);
}

export function collect(events: readonly LintEvent[], earlier: RootResult): EslintRun {
  const result = { ...emptyResult(), ruleSets: { ...earlier.ruleSets }, rules: { ...earlier.rules } };
  const run: EslintRun = { result, fixed: [] };
  for (const event of events) {
    switch (event.type) {
      case "found":
        result.eslintVersion = event.eslintVersion;
        result.leftOut = event.leftOut;
        for (const file of event.files) result.files[file] = notReached;
        break;
      case "rule-set":
        result.ruleSets[event.key] = event.rules;
        break;
      case "rule":
        result.rules[event.ruleId] = event.info;
        break;
      case "file":
        result.files[event.file] = event.only
          ? merge(earlier.files[event.file], event.result, event.only)
          : event.result;
        break;
      case "unchanged":
        result.files[event.file] = earlier.files[event.file] ?? notReached;
        result.reused++;
        break;
      case "fixed":
        run.fixed.push(event.file);
        break;
      case "done":
        run.inputs = event.inputs && withoutSecrets(event.inputs);
        run.bases = event.bases;
        break;
    }
  }
  return { ...run, result: withoutUnused(result) };
}

/** The result of a file in which only some rules ran again. What ESLint says without running a rule is in both. */
function merge(earlier: FileResult = notReached, fresh: FileResult, ran: readonly string[]): FileResult {
  if (fresh.state !== "linted") return fresh;
  if (earlier.state !== "linted") return earlier;
  const renewed = new Set([null, ...ran, ...fresh.reports.map(({ ruleId }) => ruleId)]);
  const isRenewed = ({ ruleId }: Report): boolean => renewed.has(ruleId);
  // The earlier list also has ESLint's own order among reports at one place.
  if (isDeepStrictEqual(earlier.reports.filter(isRenewed), fresh.reports)) return earlier;
  return {
    ...fresh,
    reports: [...earlier.reports.filter((one) => !isRenewed(one)), ...fresh.reports].sort(byPlace),
  };
}

function withoutUnused(result: RootResult): RootResult {
  const linted = Object.values(result.files).filter((file) => file.state === "linted");
  const used = new Set(
    linted.flatMap(({ ruleSet, reports }) => [ruleSet, ...reports.map(({ ruleId }) => ruleId)]),
  );
  const keep = <Value>(table: Record<string, Value>): Record<string, Value> =>
    Object.fromEntries(
      Object.entries(table)
        .filter(([key]) => used.has(key))
        .sort(([a], [b]) => (a < b ? -1 : 1)),
    );
  return { ...result, ruleSets: keep(result.ruleSets), rules: keep(result.rules) };
}

/** The child never saw a credential's value, so the cache must neither depend on it nor hold its hash. */
function withoutSecrets({ shared, whole, ...rest }: TracedInputs): TracedInputs {
  const seen = ([kind, name]: Input): boolean => kind !== "env" || name in withoutCredentials({ [name]: "" });
  return { shared: shared.filter(seen), whole: whole.filter(seen), ...rest };
}
