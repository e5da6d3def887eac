import { FactoryError } from "../../../plans/errors.ts";
import { isAboutChange, isAboutVerdict } from "../checks.ts";
import type { StatedExample } from "../finding.ts";
import { loadSandbox } from "../oracles/sandbox.ts";
import type { Examination, ExamineRequest } from "../protocol.ts";
import type { RepositoryConfig } from "../runner/repository-config.ts";
import { SnippetLinter } from "../runner/snippet-linter.ts";
import { openSubject } from "../runner/subject.ts";
import { Trial } from "../runner/trial.ts";
import { SLOW_HANG_MS } from "../runner/watchdog.ts";
import { usualSyntaxIn } from "../syntax/rarity.ts";
import { faultOf, runOracles, type Candidate } from "./candidates.ts";
import { confirm } from "./confirm.ts";
import { Coverage, featuresOf } from "./coverage.ts";
import { CrossRun } from "./cross-run.ts";
import { IntendedDifferences } from "./intended.ts";
import { keywordsOf, occurrencesOf, tryRepositoryCode } from "./repository-code.ts";
import { reproduce } from "./reproduce.ts";
import { Search } from "./search.ts";
import { chooseSeeds, findReading, readsAlikeWithEspree } from "./seeds.ts";
import { Steps } from "./steps.ts";

/** For each stage: its budget as a share of the variants, and by what share of the time it must be over. */
const EXAMPLES = { budget: 0.3, until: 0.2 };
const OTHER_CASES = { budget: 0.6, until: 0.35 };
const REPOSITORY_CODE = { budget: 0.1, until: 0.45 };
const SEARCH_UNTIL = 0.85;
/** A variant's fixes and probes are linted too. Where those are many or long, fewer variants are tried. */
const WORK_PER_VARIANT = 2.6;

const LEAST_EXAMPLES = 40;
const MOST_UNCOVERED = 40;

interface Material {
  /** The source files of the lint root. */
  files: string[];
  /** Its own examples, and the other rules' cases. */
  stated: StatedExample[];
  others: StatedExample[];
  /** The absolute path of the source whose branches are counted. */
  ruleFile?: string;
}

/** Examples, other rules' cases, real code, then variations of all. Last, each candidate is shrunk and confirmed. */
export async function examine(
  linter: SnippetLinter,
  repository: RepositoryConfig,
  { files, stated, others, ruleFile }: Material,
  request: ExamineRequest,
): Promise<Omit<Examination, "cases">> {
  const { subject } = linter;
  const { variants, vary, seed } = request;
  if (subject.rule.meta?.fixable) await loadSandbox();
  const steps = new Steps(linter, request.limitMs);
  const coverage = new Coverage();

  steps.each(1, [stated], () => (linter.prefersEspree = readsAlikeWithEspree(linter, stated)));
  if (linter.previous) linter.previous.prefersEspree = linter.prefersEspree;
  const { trials, tested, candidates, unusable } = tryExamples(linter, steps, stated, request);
  for (const trial of trials) coverage.add(featuresOf(trial));
  // A rule that only marks variables as used is tested through another rule's reports.
  const mayReport =
    !subject.sourceText.includes("markVariableAsUsed") || subject.sourceText.includes("report");
  const crash = !request.trusted && trials.length === 0 && candidates.find(({ check }) => check === "throws");
  if (crash) await requireCrashAsConfigured(repository, request, crash);
  if (!request.trusted && mayReport && candidates.length === 0 && !steps.hang)
    requireReports(stated, trials, unusable);
  // What a test shows of a fix, or of a change, its author has seen and accepted.
  const accepted = new Set(candidates.filter((each) => each.accepted).map(faultOf));

  const crossRun = new CrossRun(linter, trials, coverage);
  let left = variants * OTHER_CASES.budget;
  steps.each(OTHER_CASES.until, others, (other) => {
    for (const trial of crossRun.try(other))
      candidates.push(...runOracles(trial).map((each) => ({ ...each, fromOtherRule: true })));
    return (left -= trials[0] && subject.hasTypes(trials[0].example) ? trials[0].cost * 2 : 1) > 0;
  });

  let keywords: string[][] = [];
  const ownSeeds = vary ? chooseSeeds(trials, seed) : [];
  if (vary && !steps.hang) steps.each(1, [ownSeeds], (each) => (keywords = keywordsOf(each.slice(0, 8))));
  // A typed file needs all that it imports, which is worth loading only for a rule that lints it.
  const triesFiles = vary && !steps.hang && (subject.enabled || !subject.typed);
  const live = await tryRepositoryCode(
    linter,
    repository,
    { first: steps.hang ? [] : request.reportedFiles, others: triesFiles ? files : [], keywords },
    {
      snippets: variants * REPOSITORY_CODE.budget,
      ms: steps.leftUntil(vary ? REPOSITORY_CODE.until : SEARCH_UNTIL),
    },
  );
  candidates.push(...live.candidates);

  const usual = usualSyntaxIn(
    trials.flatMap(({ source, reports }) => (source && reports.length > 0 ? source : [])),
  );
  const intended = new IntendedDifferences(tested);
  const search = new Search(linter, { intended, coverage, usual }, seed);
  const reportedLive = live.trials.filter(({ reports }) => reports.length > 0).slice(0, 3);
  const seeds: Trial[] = [];
  steps.each(1, vary ? [[...reportedLive, ...crossRun.novel]] : [], (found) => {
    seeds.push(...ownSeeds, ...chooseSeeds(found, seed, ownSeeds.length > 0 ? 0.25 : 1));
    const empty = { code: "", filename: subject.filename, options: subject.options };
    for (const trial of seeds.length > 0 ? seeds : [new Trial(linter, empty)]) search.addSeed(trial);
  });
  if (steps.hang) candidates.push(steps.hang);
  const mostWork = linter.work + variants * WORK_PER_VARIANT;
  steps.repeat(
    SEARCH_UNTIL,
    () => search.spent < variants && linter.work < mostWork && search.step(),
    (hang) => search.noteHang(hang),
  );
  candidates.push(...search.candidates);

  const witness = seeds.find(({ reports }) => reports.length > 0)?.example;
  const findings = confirm(
    linter,
    candidates.flatMap((each) => {
      if (each.variation && isAboutVerdict(each.check) && intended.isMeant(each.variation)) return [];
      const isAccepted = accepted.has(faultOf(each));
      return isAccepted && isAboutChange(each.check) ? [] : { ...each, accepted: isAccepted };
    }),
    {
      usual,
      hasTime: () => steps.hasTime(1),
      occurrencesOf(candidate) {
        const places: ReturnType<typeof occurrencesOf> = [];
        steps.each(1, [candidate], (each) => places.push(...occurrencesOf(each, live.trials, keywords)));
        return places;
      },
    },
  );
  const { module, ruleFile: source } = request;
  const lacksConfig = repository.failure ? true : undefined;
  return {
    rule: subject.id,
    enabled: subject.enabled,
    findings: findings.map((finding) => ({ ...finding, module, ruleFile: source, witness, lacksConfig })),
    examples: trials.length,
    reportedExamples: seeds.filter(({ reports }) => reports.length > 0).length,
    otherCases: crossRun.tried,
    files: live.trials.length,
    variants: search.variants,
    unusable,
    skipped: [
      ...intended.skipped(),
      ...(steps.hang ? ["A hang ended the search early."] : []),
      ...(steps.wasCapped ? ["The time limit ended the search early, so another run may find more."] : []),
    ],
    uncovered: coverage.uncoveredIn(ruleFile).slice(0, MOST_UNCOVERED),
  };
}

interface ExampleResults {
  trials: Trial[];
  /** Those of them whose author states a verdict. */
  tested: Trial[];
  candidates: Candidate[];
  unusable: string[];
}

function tryExamples(
  linter: SnippetLinter,
  steps: Steps,
  examples: readonly StatedExample[],
  { trusted, variants }: ExamineRequest,
): ExampleResults {
  const work: ExampleResults = { trials: [], tested: [], candidates: [], unusable: [] };
  let left = variants * EXAMPLES.budget;
  steps.each(trusted ? 1 : EXAMPLES.until, examples, (example, index) => {
    const { trial, agrees } = findReading(linter, example);
    const { outcome } = trial;
    if ("problem" in outcome) work.unusable.push(`${JSON.stringify(example.code)}: ${outcome.problem}`);
    if (agrees) work.trials.push(trial);
    if (agrees && example.verdict) work.tested.push(trial);
    const isTest = agrees && !trusted && example.verdict !== undefined;
    // An example that we could not read as its author meant it shows no fault of the rule.
    if (agrees || trusted || !example.parser)
      for (const each of runOracles(trial))
        work.candidates.push({ ...each, accepted: isTest && each.check !== "unparsable-fix" });
    if (!agrees && trusted)
      work.candidates.push(
        ...runOracles(trial, [example.verdict === "valid" ? "extra-report" : "missed-report"]),
      );
    // With a change to judge, any test may be the one that covers it.
    return (left -= trial.cost) > 0 || trusted || index < LEAST_EXAMPLES || linter.previous !== undefined;
  });
  return work;
}

/** A rule that passes none of its examples most likely lacks something that its plugin gives it. */
async function requireCrashAsConfigured(
  repository: RepositoryConfig,
  { rule: id, module }: ExamineRequest,
  { example, observation }: Candidate,
): Promise<void> {
  const rule = module ? undefined : await repository.findRule(id).catch(() => undefined);
  const subject = rule && (await openSubject(repository, { id, rule, sourceText: "", examples: [example] }));
  const claim = { example, checks: ["throws"] as const };
  if (subject && reproduce(new SnippetLinter(subject, "plain"), claim, SLOW_HANG_MS)) return;
  throw new FactoryError(
    "no_examples",
    `It passes none of its own cases here. ${observation.observed.slice(0, 300)}`,
    "Check that its tests pass, and that its file exports a rule that ESLint can run.",
  );
}

/** Finding nothing says nothing about a rule that we never saw at work. */
function requireReports(
  stated: readonly StatedExample[],
  trials: readonly Trial[],
  unusable: string[],
): void {
  if (
    !stated.some(({ verdict }) => verdict === "invalid") ||
    trials.some(({ reports }) => reports.length > 0)
  )
    return;
  const reason =
    trials.length === 0 && unusable[0] ? ` One could not be linted: ${unusable[0].slice(0, 300)}` : "";
  throw new FactoryError(
    "no_examples",
    `It reports none of its invalid cases here.${reason}`,
    "Check that its tests pass, or give it cases with --examples.",
  );
}
