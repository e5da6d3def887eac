import { ruleOf, rulesFor, type Diagnostic } from "../../../checkout/scan/result.ts";
import { groupBy } from "../../../plans/group-by.ts";
import { isConfigFile } from "../../silencing.ts";
import { isUnjudged, type Debt } from "../debt.ts";
import type { Changes } from "../moves.ts";
import { optionsDigest, type TrackedFile } from "../record.ts";
import { gainsDirective, withoutDirectives } from "./directives.ts";
import { editsBetween, findingsNow, type LintedText } from "./edits.ts";
import { movedCode, type Place } from "./moved-code.ts";
import { changedCompilerConfigs } from "./compiler-configs.ts";
import { readTexts, textsBetween } from "./texts.ts";
import type { Sample, Trial, Trials } from "./trials.ts";

/** A finding that the scan no longer has, in the open or suppressed. */
export interface Vanished {
  rule: string;
  identity: string;
  tracked: TrackedFile;
  /** Where its file is now. Undefined if that was deleted. */
  file: string | undefined;
  /** The commit at which its file became part of its item. */
  base: string;
  /** Whether it may have joined its item after `base`. */
  mayBeLater: boolean;
  /** What it may have been edited into, going by the file's count of findings alone. */
  guess?: Diagnostic;
}

export type Fate =
  | { kind: "fixed" }
  /** ESLint could not judge it today. */
  | { kind: "unknown" }
  /** No run of ESLint can show whether it was fixed or silenced. */
  | { kind: "unexplained" }
  /** It is still in its file, under another identity. */
  | { kind: "edited"; identity: string }
  | { kind: "silenced"; how: string }
  /** Its code is reported in another file. */
  | { kind: "moved"; fingerprint: string };

export interface Sources {
  root: string;
  commit: string;
  debt: Debt;
  trials: Trials;
  changesSince(base: string): Promise<Changes | undefined>;
}

interface Inquiry extends Vanished {
  /** The file's text at `base`, and now. */
  before?: string;
  after?: string;
  /** Where today's set-up reports it in the earlier code. */
  shown?: LintedText & { line?: number };
  fate?: Fate;
}

const LATER_TEXTS = 5;
const silenced = (how: string): Fate => ({ kind: "silenced", how });

/**
 * A finding is fixed only if the code made the difference: today's set-up still reports the earlier code, no
 * comment hides it in the present code, and the code did not just move.
 */
export async function judge(sources: Sources, vanished: readonly Vanished[]): Promise<Fate[]> {
  const { root, commit } = sources;
  const namesOf = ({ base, tracked, file }: Vanished): string[] => [
    `${base}:${tracked.file}`,
    `${commit}:${file ?? tracked.file}`,
  ];
  const texts = await readTexts(root, vanished.flatMap(namesOf));
  const all = vanished.map((one): Inquiry => {
    const [before, after] = namesOf(one).map((name) => texts.get(name));
    return { ...one, before, after };
  });
  const undecided = (): Inquiry[] => all.filter(({ fate }) => !fate);

  await findHidden(sources, all);
  await tryEarlierTexts(sources, undecided());
  for (const [base, own] of groupBy(undecided(), ({ base }) => base)) {
    const changes = await sources.changesSince(base);
    if (changes)
      await tryEarlierTree(
        sources,
        base,
        changes,
        own.filter(({ shown }) => !shown),
      );
    findEdited(sources.debt, own);
    if (!changes) continue;
    await findMoved(
      sources,
      base,
      changes,
      own.filter(({ shown, file, fate }) => (shown || file === undefined) && !fate),
    );
  }
  // Earlier code cannot be linted after a rewrite of history, or if it was itself a config.
  const isShownFixed = ({ shown, file, before }: Inquiry): boolean =>
    shown !== undefined || (file === undefined && before !== undefined);
  return all.map((one) => one.fate ?? { kind: isShownFixed(one) ? "fixed" : "unexplained" });
}

/** The guess stands where the earlier finding could not be placed, as when an upgrade has renamed it. */
function findEdited(debt: Debt, all: readonly Inquiry[]): void {
  const byText = groupBy(all, ({ rule, file, shown }) => [rule, file, shown?.text].join("\0"));
  for (const own of byText.values()) {
    const [first] = own as [Inquiry];
    const now = { text: first.after ?? "", findings: findingsNow(debt, first) };
    const edits = first.shown && editsBetween(first.shown, now);
    for (const one of own) {
      const successor = one.shown?.line === undefined ? one.guess : edits?.get(one.identity);
      if (successor) one.fate = { kind: "edited", identity: successor.identity };
    }
  }
}

function changedSetUp(
  debt: Debt,
  { rule, file = "", tracked }: Pick<Vanished, "rule" | "file" | "tracked">,
): Fate {
  if (optionsDigest(debt, rule, file) === tracked.options)
    return silenced("the config or a package changed, and the old code now passes");
  return silenced(
    rule in debt.scan.ruleCode ? "the rule's code or options changed" : "the rule's options changed",
  );
}

const findingsOf = (trial: Trial, rule: string): Diagnostic[] =>
  typeof trial === "string" ? [] : trial.filter((finding) => ruleOf(finding) === rule);

/** Writing another text to a config would change the set-up itself. */
const canTry = ({ file, tracked }: Vanished): boolean => !isConfigFile(file ?? tracked.file);

/** ESLint does not list what a processor's comments or `global` hide, so the file is linted without them. */
async function findHidden({ debt, trials }: Sources, all: readonly Inquiry[]): Promise<void> {
  const suspects = all.filter(({ before = "", after = "" }) => gainsDirective(before, after));
  const bare = (file = "", text = ""): Sample => ({ file, text: withoutDirectives(text) });
  await trials.lint(suspects.map(({ file, after }) => bare(file, after)));

  for (const own of groupBy(suspects, ({ rule, file, base }) => [rule, file, base].join("\0")).values()) {
    const [{ rule, file = "", before, after }] = own as [Inquiry];
    const trial = trials.of(bare(file, after));
    const uncovered = findingsOf(trial, rule);
    let newlyHidden =
      uncovered.length - debt.uncommented(rule, file).length - debt.commented(rule, file).length;
    if (before === undefined) newlyHidden = 0;
    else if (newlyHidden > 0 && withoutDirectives(before) !== before) {
      const earlier = [bare(file, before), { file, text: before }];
      await trials.lint(earlier);
      const [without = 0, withThem = 0] = earlier.map((sample) => findingsOf(trials.of(sample), rule).length);
      newlyHidden -= without - withThem;
    }
    const same = own.filter(({ identity }) => uncovered.some((finding) => finding.identity === identity));
    // A line that was edited as well has another identity, so only the count shows it.
    const edited = own.filter((one) => !same.includes(one)).slice(0, Math.max(0, newlyHidden - same.length));
    for (const one of [...same, ...edited]) one.fate = silenced("a comment hides them");
    if (trial === "not_reached") for (const one of own) one.fate = { kind: "unknown" };
  }
}

function note(one: Inquiry, text: string, trial: Trial): void {
  const { rule, identity, tracked } = one;
  const findings = findingsOf(trial, rule);
  // An upgrade can reword a message, and so rename findings that are all still reported.
  const areAllThere = findings.length >= tracked.identities.length + tracked.others + tracked.suppressed;
  const found = findings.find((finding) => finding.identity === identity);
  if (found || (areAllThere && text !== one.after)) one.shown = { text, findings, line: found?.line };
  else if (trial === "not_reached" && one.file !== undefined) one.fate = { kind: "unknown" };
}

async function tryEarlierTexts(sources: Sources, all: readonly Inquiry[]): Promise<void> {
  const { root, commit, trials } = sources;
  const attempt = async (textOf: (one: Inquiry) => string | undefined): Promise<void> => {
    const samples = all.flatMap((one) => {
      const text = textOf(one);
      const isWorthIt = text !== undefined && text !== one.after && !one.shown && !one.fate && canTry(one);
      return isWorthIt ? { one, file: one.file ?? one.tracked.file, text } : [];
    });
    await trials.lint(samples);
    for (const sample of samples) note(sample.one, sample.text, trials.of(sample));
  };
  await attempt(({ before }) => before);

  const later = new Map<TrackedFile, string[]>();
  for (const { base, tracked, file = tracked.file, mayBeLater, shown } of all) {
    if (shown || !mayBeLater || later.has(tracked) || !(await sources.changesSince(base))) continue;
    later.set(tracked, await textsBetween(root, [base, commit], [tracked.file, file], LATER_TEXTS));
  }
  for (let turn = 0; turn < LATER_TEXTS; turn++) await attempt(({ tracked }) => later.get(tracked)?.[turn]);
}

/** The fix may lie in another file, such as a type or an export. If it does not, the set-up made the difference. */
async function tryEarlierTree(
  { root, commit, debt, trials }: Sources,
  base: string,
  changes: Changes,
  all: readonly Inquiry[],
): Promise<void> {
  const triable = all.filter((one) => {
    const { file, before } = one;
    if (file === undefined || (!canTry(one) && before !== one.after)) return false;
    // Earlier code that today's parser refuses shows nothing either way.
    return !["unparsed", "crashed"].includes(trials.of({ file, text: before ?? "" }) as string);
  });
  // A renamed file's old path may have other rules than its present one.
  const inPlace = triable.filter(
    ({ file, tracked, before }) => file === tracked.file && before !== undefined,
  );
  const changed = [...changes.added, ...changes.modified, ...changes.deleted, ...[...changes.renamed].flat()];
  const configs = inPlace.length > 0 ? await changedCompilerConfigs(root, [base, commit], changed) : [];
  const code = changed.filter((file) => !configs.includes(file));
  const attempt = async (earlierConfigs: string[]): Promise<Inquiry[]> => {
    const open = inPlace.filter(({ shown, fate }) => !shown && !fate);
    const files = [...new Set(open.map(({ tracked }) => tracked.file))];
    const trialOf = files.length > 0 && (await trials.lintEarlierTree(base, code, files, earlierConfigs));
    if (trialOf) for (const one of open) note(one, one.before ?? "", trialOf(one.tracked.file));
    return open.filter(({ shown }) => shown);
  };
  await attempt([]);
  // A tsconfig can cure a finding, as by naming missing types, or hide it, as by being less strict.
  if (configs.length > 0) for (const one of await attempt(configs)) one.fate = { kind: "unexplained" };
  for (const one of triable) if (!one.shown) one.fate ??= changedSetUp(debt, one);
}

async function findMoved(
  { root, commit, debt }: Sources,
  base: string,
  changes: Changes,
  all: readonly Inquiry[],
): Promise<void> {
  if (all.length === 0) return;
  const arrivalsOf = await movedCode(
    root,
    [base, commit],
    changes,
    all.map(({ tracked }) => tracked.file),
  );
  for (const one of all) {
    const { rule, tracked, file = tracked.file, shown, before = "", after } = one;
    const arrivals = arrivalsOf(file, shown?.text ?? before, after);
    // If a deleted file's finding was not shown again, its line is unknown, so most of the file must have moved.
    const moved = [...arrivals.values()].filter((places) => places.length > 0);
    const mostly = moved.length > arrivals.size / 2 ? moved.flat() : [];
    const places = shown ? (arrivals.get(shown.line ?? 0) ?? []) : mostly;
    [one.fate] = places.flatMap((place) => fateAt(debt, rule, place) ?? []);
  }
}

function fateAt(debt: Debt, rule: string, { file, line }: Place): Fate | undefined {
  const onLine = (finding: Diagnostic): boolean => finding.line === line;
  const reported = debt.uncommented(rule, file).find(onLine);
  if (reported) return { kind: "moved", fingerprint: reported.fingerprint };
  if (isUnjudged(debt.scan, file)) return { kind: "unknown" };
  const isLookedFor = rulesFor(debt.scan, file)?.[rule] && !debt.commented(rule, file).some(onLine);
  return isLookedFor ? undefined : silenced("the code moved to where the rule does not report it");
}
