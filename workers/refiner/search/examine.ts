import { loadSandbox } from "../oracles/sandbox.ts";
import type { Examination, ExamineRequest } from "../protocol.ts";
import type { RepositoryConfig } from "../runner/repository-config.ts";
import { SnippetLinter } from "../runner/snippet-linter.ts";
import type { Subject } from "../runner/subject.ts";
import { Trial } from "../runner/trial.ts";
import { HANG_MS, SLOW_HANG_MS, STOPPED, stopwatch, unlessStuck } from "../runner/watchdog.ts";
import { hangOn, runOracles, type Candidate } from "./candidates.ts";
import { confirm } from "./confirm.ts";
import { keywordsOf, occurrencesOf, tryRepositoryCode } from "./repository-code.ts";
import { Search } from "./search.ts";
import { chooseSeeds, findReading } from "./seeds.ts";

/** By when each stage must be over, as a share of the budget. */
const EXAMPLES_UNTIL = 0.2;
const REPOSITORY_CODE_UNTIL = 0.4;
const SEARCH_UNTIL = 0.85;

/** However long the plugin takes to load, this much of the budget is kept for examining. */
const LEAST_MS = 1400;

interface ExampleResults {
  trials: Trial[];
  /** Those that their author calls valid. */
  valid: Trial[];
  candidates: Candidate[];
  unusable: string[];
}

/**
 * Examples, then real code, then variations of both; last, each candidate is shrunk and confirmed.
 * `loading` tells how much of the budget has gone on loading the config and the rule.
 */
export async function examine(
  subject: Subject,
  repository: RepositoryConfig,
  files: string[],
  request: ExamineRequest,
  loading: () => number,
): Promise<Examination> {
  const linter = new SnippetLinter(subject, "prepared");
  if (subject.rule.meta?.fixable) await loadSandbox();
  const budgetMs = Math.max(request.budgetMs - loading(), Math.min(request.budgetMs, LEAST_MS));
  const spent = stopwatch();
  const leftUntil = (share: number): number => budgetMs * share - spent();

  const { trials, valid, candidates, unusable } = tryExamples(
    linter,
    request,
    () => leftUntil(EXAMPLES_UNTIL) > 0,
  );
  const hangs = (): boolean => candidates.some(({ check }) => check === "hang");
  const guarded = <Result>(work: () => Result[]): Result[] => {
    const result = hangs() ? [] : unlessStuck(SLOW_HANG_MS, work);
    if (result === STOPPED && linter.current) candidates.push(hangOn(linter.current));
    return result === STOPPED ? [] : result;
  };

  const others = request.vary && !hangs() ? files : [];
  const keywords = others.length > 0 ? guarded(() => keywordsOf(chooseSeeds(trials, request.seed))) : [];
  const liveMs = leftUntil(request.vary ? REPOSITORY_CODE_UNTIL : SEARCH_UNTIL);
  const live = await tryRepositoryCode(
    linter,
    repository,
    { first: hangs() ? [] : request.reportedFiles, others, keywords },
    liveMs,
  );
  candidates.push(...live.candidates);

  const search = new Search(linter, valid, request.seed);
  const reportedLive = live.trials.filter(({ reports }) => reports.length > 0).slice(0, 3);
  const seeds = guarded(() => {
    const chosen = request.vary ? chooseSeeds([...trials, ...reportedLive], request.seed) : [];
    if (request.vary)
      for (const trial of chosen.length > 0
        ? chosen
        : [new Trial(linter, { code: "", filename: subject.filename, options: subject.options })])
        search.addSeed(trial);
    return chosen;
  });
  if (!hangs()) search.run(leftUntil(SEARCH_UNTIL));
  candidates.push(...search.candidates);

  const witness = seeds.find(({ reports }) => reports.length > 0)?.example;
  const findings = confirm(
    linter,
    candidates,
    (candidate) => guarded(() => occurrencesOf(candidate, live.trials)),
    Math.max(leftUntil(1), budgetMs * (1 - SEARCH_UNTIL)),
  );
  return {
    rule: subject.id,
    enabled: subject.enabled,
    findings: findings.map((finding) => ({ ...finding, module: request.module, witness })),
    examples: trials.length,
    reportedExamples: seeds.filter(({ reports }) => reports.length > 0).length,
    files: live.trials.length,
    variants: search.variants,
    unusable,
  };
}

function tryExamples(
  linter: SnippetLinter,
  { examples, trusted }: ExamineRequest,
  hasTime: () => boolean,
): ExampleResults {
  const work: ExampleResults = { trials: [], valid: [], candidates: [], unusable: [] };
  for (const [index, example] of examples.entries()) {
    if (index >= 10 && !trusted && !hasTime()) break;
    const ended = unlessStuck(linter.subject.typed ? SLOW_HANG_MS : HANG_MS * 2, () => {
      const { trial, agrees } = findReading(linter, example);
      const { outcome } = trial;
      if ("problem" in outcome) work.unusable.push(`${JSON.stringify(example.code)}: ${outcome.problem}`);
      if (agrees) work.trials.push(trial);
      if (agrees && example.verdict === "valid") work.valid.push(trial);
      work.candidates.push(...runOracles(trial));
      // An example read out of a test file may have lost the settings under which it holds.
      if (!agrees && trusted)
        work.candidates.push(
          ...runOracles(trial, [example.verdict === "valid" ? "extra-report" : "missed-report"]),
        );
    });
    if (ended === STOPPED) {
      work.candidates.push(hangOn(linter.current ?? example));
      break;
    }
  }
  return work;
}
