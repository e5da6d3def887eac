import { parseSync } from "oxc-parser";
import { groupBy } from "../../../plans/group-by.ts";
import { checkNames, checks, isAboutVerdict, type Check } from "../checks.ts";
import { AS_WRITTEN, byHarm, MOST_FINDINGS, type RuleFinding, type Place } from "../finding.ts";
import { inTurns } from "../in-turns.ts";
import { resetSandbox } from "../oracles/sandbox.ts";
import type { Example } from "../reproducer.ts";
import { SnippetLinter } from "../runner/snippet-linter.ts";
import { isTypeScriptParser } from "../runner/typescript.ts";
import { HANG_MS, SLOW_HANG_MS, stopwatch } from "../runner/watchdog.ts";
import { variations } from "../variations/all.ts";
import { causeOf, type Candidate } from "./candidates.ts";
import { reproduce } from "./reproduce.ts";
import { shrink, type Pair } from "./shrink.ts";

/** Further findings of one check are mostly duplicates of the same bug. */
const MOST_PER_CHECK: Partial<Record<Check, number>> = {
  "missed-report": 6,
  "extra-report": 4,
  "lost-comment": 2,
  "captured-name": 1,
};
const USUAL_PER_CHECK = 3;
const USUAL_PER_VARIATION = 2;
/** While shrinking, this long a run counts as a hang. The result is confirmed with the full limit. */
const QUICK_HANG_MS = 100;

/** The candidates of one cause, shortest first, and where that cause occurs in the repository. */
interface Case {
  candidates: Candidate[];
  first: Candidate;
  occurrences: Place[];
}

/** Turns candidates into at most ten findings, each shrunk and then seen again under plain ESLint. */
export function confirm(
  linter: SnippetLinter,
  candidates: readonly Candidate[],
  occurrencesOf: (candidate: Candidate) => Place[],
  budgetMs: number,
): RuleFinding[] {
  const plain = new SnippetLinter(linter.subject, "plain");
  const spent = stopwatch();
  const findings: RuleFinding[] = [];
  const cases = bestFirst(casesOf(candidates, occurrencesOf));
  for (const { candidates: alike, occurrences } of cases) {
    const share = spent() + (budgetMs - spent()) / Math.min(cases.length, MOST_FINDINGS - findings.length);
    for (const candidate of alike.slice(0, 3)) {
      const sameCheck = findings.filter(({ check }) => check === candidate.check);
      if (sameCheck.length >= (MOST_PER_CHECK[candidate.check] ?? USUAL_PER_CHECK)) break;
      const { name, mostFindings = USUAL_PER_VARIATION } = candidate.variation ?? {};
      if (sameCheck.filter(({ variation }) => variation === name).length >= mostFindings) break;
      // Real code is long, and unreadable as a reproducer, so it is shrunk even when time is up.
      const smaller = shrinkCandidate(
        linter,
        candidate,
        () => spent() < share || candidate.place !== undefined,
      );
      const finding =
        prove(plain, candidate, smaller) ??
        prove(plain, candidate, { code: candidate.example.code, control: candidate.control });
      if (!finding) continue;
      const twin = findings.find((other) => isSameFault(other, finding));
      if (twin) twin.occurrences.push(...occurrences);
      else findings.push({ ...finding, occurrences });
      break;
    }
    if (findings.length === MOST_FINDINGS) break;
  }
  return findings.sort(byHarm);
}

function casesOf(candidates: readonly Candidate[], occurrencesOf: (candidate: Candidate) => Place[]): Case[] {
  const byCause = groupBy(candidates, (candidate) => `${candidate.check} ${causeOf(candidate)}`);
  return [...byCause.values()].flatMap((alike) => {
    const [first] = alike;
    if (!first) return [];
    const occurrences = [...alike.flatMap(({ place }) => place ?? []), ...occurrencesOf(first)];
    const weight = ({ observation, place }: Candidate): number =>
      Number(observation.suggestion ?? false) * 2 + Number(place !== undefined);
    return [{ first, occurrences, candidates: alike.toSorted((a, b) => weight(a) - weight(b)) }];
  });
}

/** Every check gets one finding before any gets a second; within a check, so does every variation. */
function bestFirst(cases: Case[]): Case[] {
  const order = ({ first: { variation } }: Case): number => (variation ? variations.indexOf(variation) : -1);
  const ranked = cases.toSorted(
    (a, b) =>
      checkNames.indexOf(a.first.check) - checkNames.indexOf(b.first.check) ||
      b.occurrences.length - a.occurrences.length ||
      order(a) - order(b),
  );
  return inTurns(
    inTurns(ranked, ({ first }) => `${first.check} ${first.variation?.name}`),
    ({ first }) => first.check,
  );
}

function shrinkCandidate(
  linter: SnippetLinter,
  { check, example, control, observation }: Candidate,
  hasTime: () => boolean,
): Pair {
  const start = { code: example.code, control };
  // Without a control to compare with, shrinking could turn a wrong verdict into a right one.
  if (control === undefined && isAboutVerdict(check)) return start;
  const stillFails = (pair: Pair): { line: number; column: number } | undefined => {
    const claim = { example: { ...example, code: pair.code }, control: pair.control, checks: [check] };
    const seen = reproduce(linter, claim, check === "hang" ? QUICK_HANG_MS : SLOW_HANG_MS)?.observation;
    return seen?.cause === observation.cause && isRealCode(linter, claim.example) ? seen : undefined;
  };
  return shrink((code) => linter.parse({ ...example, code }), start, stillFails, hasTime);
}

/** TypeScript's parser accepts much that is not JavaScript, and a fault on such code is no fault. */
function isRealCode(linter: SnippetLinter, example: Example): boolean {
  if (!isTypeScriptParser(linter.subject.configFor(example).languageOptions?.parser)) return true;
  const lang = example.filename?.endsWith("x") ? "tsx" : "ts";
  return (
    parseSync("snippet", example.code, { lang, sourceType: "module", showSemanticErrors: true }).errors
      .length === 0
  );
}

function prove(plain: SnippetLinter, candidate: Candidate, { code, control }: Pair): RuleFinding | undefined {
  const { check, variation } = candidate;
  const example = { ...candidate.example, code };
  resetSandbox();
  const proof = reproduce(
    plain,
    { example, control, checks: [check] },
    check === "hang" ? HANG_MS : SLOW_HANG_MS,
  );
  if (!proof || !isRealCode(plain, example)) return undefined;

  const count = (text: string | undefined): number =>
    text === undefined || check === "hang" ? 0 : (plain.count({ ...example, code: text }) ?? 0);
  // Keep a wrong verdict only if one side has no report at all, so that a reader can see it.
  if (check === "missed-report" && count(code) > 0) return undefined;
  if (check === "extra-report" && count(control) > 0) return undefined;
  const errors =
    check === "missed-report" ? Math.max(count(control), 1) : check === "extra-report" ? 0 : count(code);
  const { kind, expected } = checks[check];
  const reason = isAboutVerdict(check) ? variation?.reason : undefined;
  return {
    rule: plain.subject.id,
    kind,
    check,
    ...example,
    filename: example.filename ?? plain.subject.filename,
    options: example.options ?? [],
    control,
    ...proof.observation,
    cause: causeOf(candidate),
    expected: reason ? `${expected} ${reason}` : expected,
    variation: variation?.name ?? AS_WRITTEN,
    errors,
    occurrences: [],
  };
}

function isSameFault(a: RuleFinding, b: RuleFinding): boolean {
  const bare = (code: string): string => code.replace(/[\s;]/g, "");
  const sameError =
    a.check === "unparsable-fix" &&
    a.observed === b.observed &&
    a.cause.split(" ")[0] === b.cause.split(" ")[0];
  return a.kind === b.kind && (sameError || bare(a.code) === bare(b.code));
}
