import path from "node:path";
import { isTestFile } from "../../../checkout/test-files.ts";
import { readTextIfPresent } from "../../../checkout/text-file.ts";
import { isAboutVerdict } from "../checks.ts";
import type { Place } from "../finding.ts";
import { settingOf, type RepositoryConfig } from "../runner/repository-config.ts";
import { SNIPPET_LENGTH, type SnippetLinter } from "../runner/snippet-linter.ts";
import { rangeOf, Trial } from "../runner/trial.ts";
import { SLOW_HANG_MS, STOPPED, stopwatch, unlessStuck } from "../runner/watchdog.ts";
import { isDeclared, referencesOf } from "../syntax/names.ts";
import { applyEdits, covers } from "../syntax/nodes.ts";
import { BaseExample } from "../variations/base-example.ts";
import { isEssential, shadowing, wordsIn } from "../variations/names.ts";
import { hangOn, runOracles, type Candidate } from "./candidates.ts";
import { undoEverywhere } from "./intended.ts";

/** Larger files are generated, and would use up the whole budget. */
const LARGEST_FILE = 200_000;

export interface RepositoryResults {
  /** The repository's files on which the rule was run. */
  trials: Trial[];
  candidates: Candidate[];
}

/** For each seed, the words without which it is not reported. A file that lacks them is not worth parsing. */
export function keywordsOf(seeds: readonly Trial[]): string[][] {
  return seeds.flatMap((trial) => {
    if (!trial.source || trial.reports.length === 0) return [];
    const base = new BaseExample(trial, trial.source);
    return [
      wordsIn(base.sites)
        .slice(0, 8)
        .filter((word) => isEssential(base, word)),
    ];
  });
}

/** Runs the rule on real files for as long as the budget lasts, those in `first` before the others. */
export async function tryRepositoryCode(
  linter: SnippetLinter,
  repository: RepositoryConfig,
  files: { first: readonly string[]; others: readonly string[]; keywords: string[][] },
  budget: { snippets: number; ms: number },
): Promise<RepositoryResults> {
  const live: RepositoryResults = { trials: [], candidates: [] };
  const spent = stopwatch();
  let left = budget.snippets;
  for (const filename of new Set([...files.first, ...files.others])) {
    if (spent() > budget.ms || (left <= 0 && !files.first.includes(filename))) break;
    const code = await readTextIfPresent(path.join(repository.root, filename));
    if (!code || code.length > LARGEST_FILE) continue;
    const mayMatter =
      files.keywords.length === 0 ||
      files.keywords.some((words) => words.every((word) => code.includes(word)));
    const config = (mayMatter || files.first.includes(filename)) && (await repository.configAt(filename));
    // A plugin's tests hold its rules' cases as strings, and its fixtures are broken on purpose.
    if (!linter.subject.enabled && isTestFile(filename) && /rule-?tester|\binvalid:/i.test(code)) continue;
    if (/(^|\/)(__)?fixtures?(__)?\//.test(filename) && !files.first.includes(filename)) continue;
    const setting = config && settingOf(config, linter.subject.id);
    if (!setting || (linter.subject.enabled && !setting.enabled)) continue;

    const example = { code, filename, options: setting.options };
    const found = unlessStuck(SLOW_HANG_MS, () => {
      const trial = new Trial(linter, example);
      left -= trial.cost * (1 + code.length / SNIPPET_LENGTH);
      if (trial.outcome.state === "linted") live.trials.push(trial);
      return runOracles(trial);
    });
    for (const candidate of found === STOPPED ? [hangOn(example)] : found) {
      live.candidates.push({ ...candidate, place: { file: filename, line: candidate.observation.line } });
    }
  }
  return live;
}

/**
 * Where a wrong verdict that a variation exposed also occurs in the repository. A rule that is off may report its
 * code by accident, so a line then counts only if it has the keywords of one of the rule's examples.
 */
export function occurrencesOf(
  { check, variation, detail }: Candidate,
  trials: readonly Trial[],
  keywords: readonly string[][],
): Place[] {
  const telling = keywords.filter((words) => words.length > 0);
  return trials.flatMap((trial) => {
    const { source, example } = trial;
    if (!source || !variation) return [];
    const isMeant = (line: number): boolean =>
      trial.linter.subject.enabled ||
      telling.length === 0 ||
      telling.some((words) => words.every((word) => source.lines[line - 1]?.includes(word)));
    const places = (lines: number[]): Place[] =>
      lines.filter(isMeant).map((line) => ({ file: example.filename ?? "", line }));

    if (variation === shadowing && check === "extra-report") {
      const locals = referencesOf(source).filter(
        (reference) =>
          reference.identifier.name === detail &&
          isDeclared(reference) &&
          reference.resolved?.defs[0]?.type === "Parameter",
      );
      const wrong = trial.reports.filter((report) =>
        locals.some(({ identifier }) => covers(rangeOf(source, report), identifier.range)),
      );
      return places(wrong.map(({ line }) => line));
    }

    // Undo the variation in the whole file. The bug occurs on the lines whose verdict then changes.
    const edits = isAboutVerdict(check) ? undoEverywhere(variation, source) : [];
    const plain = edits.length > 0 ? trial.on(applyEdits(example.code, edits)) : undefined;
    if (plain?.outcome.state !== "linted" || plain.outcome.source.lines.length !== source.lines.length)
      return [];
    const [more, fewer] = check === "missed-report" ? [plain, trial] : [trial, plain];
    return places(
      more.reports
        .map(({ line }) => line)
        .filter((line) => !fewer.reports.some((report) => report.line === line)),
    );
  });
}
