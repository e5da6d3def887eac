import { groupBy } from "../../../plans/group-by.ts";
import { checkNames, checks, isAboutChange, isAboutVerdict, type Check } from "../checks.ts";
import { AS_WRITTEN, byHarm, MOST_FINDINGS, type RuleFinding, type Place } from "../finding.ts";
import { inTurns } from "../in-turns.ts";
import { resetSandbox } from "../oracles/sandbox.ts";
import { SnippetLinter } from "../runner/snippet-linter.ts";
import { HANG_MS, SLOW_HANG_MS } from "../runner/watchdog.ts";
import { rareSyntaxIn } from "../syntax/rarity.ts";
import { variations } from "../variations/all.ts";
import { causeOf, type Candidate } from "./candidates.ts";
import { reproduce } from "./reproduce.ts";
import { likelySiteOf, marksOf, severityOf } from "./severity.ts";
import type { Pair } from "./shrink.ts";
import { isRealCode, simplify } from "./simplify.ts";
import { failingTestCase } from "./test-case.ts";

/** Further findings of one check are mostly duplicates of the same bug. */
const MOST_PER_CHECK: Partial<Record<Check, number>> = {
  "missed-report": 6,
  "extra-report": 4,
  "lost-comment": 2,
  "captured-name": 1,
};
const USUAL_PER_CHECK = 3;
const USUAL_PER_VARIATION = 2;
/** Few people read a minor finding, so little is spent on shrinking it. */
const MINOR_TRIES = 15;

/** The candidates of one cause, shortest first, and where that cause occurs in the repository. */
interface Case {
  candidates: Candidate[];
  first: Candidate;
  occurrences: Place[];
}

interface Circumstances {
  /** The rare syntax that the rule is about. */
  usual: ReadonlySet<string>;
  occurrencesOf(candidate: Candidate): Place[];
  hasTime(): boolean;
}

/** Turns candidates into at most ten findings, each shrunk and then seen again under plain ESLint. */
export function confirm(
  linter: SnippetLinter,
  candidates: readonly Candidate[],
  { usual, occurrencesOf, hasTime }: Circumstances,
): RuleFinding[] {
  const plain = new SnippetLinter(linter.subject, "plain");
  plain.previous = linter.previous && new SnippetLinter(linter.previous.subject, "plain");
  const findings: RuleFinding[] = [];
  const told = new Set<string>();
  const added = candidates.filter((candidate) => !wasThereBefore(linter, candidate));
  for (const { candidates: alike, occurrences } of bestFirst(casesOf(added, occurrencesOf))) {
    for (const candidate of alike.slice(0, 3)) {
      const sameCheck = findings.filter(({ check }) => check === candidate.check);
      if (sameCheck.length >= (MOST_PER_CHECK[candidate.check] ?? USUAL_PER_CHECK)) break;
      const { name, mostFindings = USUAL_PER_VARIATION } = candidate.variation ?? {};
      if (sameCheck.filter(({ variation }) => variation === name).length >= mostFindings) break;

      const occurs = occurrences.length > 0;
      let tries =
        severityOf(candidate, occurs) === "serious" || candidate.hasRareSyntax ? Infinity : MINOR_TRIES;
      // Real code is long, and unreadable as a reproducer, so it is shrunk even when time is up.
      const mayGoOn = (): boolean => tries-- > 0 && (candidate.place !== undefined || hasTime());
      const smaller = simplify(linter, candidate, mayGoOn);
      const proof =
        prove(plain, candidate, smaller) ??
        prove(plain, candidate, { code: candidate.example.code, control: candidate.control });
      if (!proof) continue;
      const twin = findings.find((other) => isSameFault(other, proof));
      twin?.occurrences.push(...occurrences);
      if (twin) break;

      const source = plain.parse(proof);
      const hasRareSyntax = source && rareSyntaxIn(source).some((each) => !usual.has(each));
      const rare = candidate.rare || smaller.needsRareSpelling;
      // One bug shows under many variations, and its maintainer should hear of it once.
      const marks = marksOf(candidate);
      const ownSeverity = severityOf({ ...candidate, hasRareSyntax, rare }, occurs);
      const isRepeat = ownSeverity === "serious" && !occurs && marks.some((mark) => told.has(mark));
      const severity = isRepeat ? "minor" : ownSeverity;
      if (ownSeverity === "serious") for (const mark of marks) told.add(mark);
      const testCase = severity === "serious" ? failingTestCase(plain, proof) : undefined;
      const site = proof.site ?? (severity === "serious" && !occurs ? likelySiteOf(candidate) : undefined);
      findings.push({ ...proof, site, severity, occurrences, testCase, ...(isRepeat && { isRepeat }) });
      break;
    }
    if (findings.length === MOST_FINDINGS) break;
  }
  return findings.sort(byHarm);
}

/** A fault that the rule's earlier version has too is not the change's. */
function wasThereBefore({ previous }: SnippetLinter, { check, example, control }: Candidate): boolean {
  if (!previous || isAboutChange(check)) return false;
  return reproduce(previous, { example, control, checks: [check] }, HANG_MS) !== undefined;
}

function casesOf(candidates: readonly Candidate[], occurrencesOf: (candidate: Candidate) => Place[]): Case[] {
  const byCause = groupBy(candidates, (candidate) => `${candidate.check} ${causeOf(candidate)}`);
  return [...byCause.values()].flatMap((alike) => {
    const [first] = alike;
    if (!first) return [];
    const occurrences = [...alike.flatMap(({ place }) => place ?? []), ...occurrencesOf(first)];
    const weight = (each: Candidate): number =>
      [severityOf(each, false) === "minor", each.observation.suggestion, each.rare, each.place].reduce(
        (sum: number, trait) => sum * 2 + Number(Boolean(trait)),
        0,
      );
    const best = alike.toSorted(
      (a, b) => weight(a) - weight(b) || a.example.code.length - b.example.code.length,
    );
    return [{ first: best[0] ?? first, occurrences, candidates: best }];
  });
}

/** Serious ones come first. Every check gets one finding before any gets a second; within a check, so does every variation. */
function bestFirst(cases: Case[]): Case[] {
  const order = ({ first: { variation } }: Case): number => (variation ? variations.indexOf(variation) : -1);
  const ranked = cases.toSorted(
    (a, b) =>
      checkNames.indexOf(a.first.check) - checkNames.indexOf(b.first.check) ||
      b.occurrences.length - a.occurrences.length ||
      order(a) - order(b),
  );
  const isMinor = ({ first, occurrences }: Case): number =>
    Number(severityOf(first, occurrences.length > 0) === "minor");
  return inTurns(
    inTurns(
      ranked.sort((a, b) => isMinor(a) - isMinor(b)),
      ({ first }) => `${first.check} ${first.variation?.name}`,
    ),
    ({ first }) => first.check,
  ).sort((a, b) => isMinor(a) - isMinor(b));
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
    fault: proof.observation.cause,
    cause: causeOf(candidate),
    expected: reason ? `${expected} ${reason}` : expected,
    variation: variation?.name ?? AS_WRITTEN,
    severity: "minor",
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
