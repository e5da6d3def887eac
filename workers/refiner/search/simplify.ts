import { parseSync } from "oxc-parser";
import { isAboutVerdict } from "../checks.ts";
import type { Observation } from "../finding.ts";
import type { Example } from "../reproducer.ts";
import type { SnippetLinter } from "../runner/snippet-linter.ts";
import { isTypeScriptParser } from "../runner/typescript.ts";
import { SLOW_HANG_MS } from "../runner/watchdog.ts";
import { freeNames } from "../syntax/names.ts";
import { applyEdits, type Source } from "../syntax/nodes.ts";
import { rareSyntaxIn } from "../syntax/rarity.ts";
import { rareSpellings } from "../variations/spellings.ts";
import type { Candidate } from "./candidates.ts";
import { undoEverywhere } from "./intended.ts";
import { reproduce } from "./reproduce.ts";
import { shrink, type Pair } from "./shrink.ts";

/** While shrinking, this long a run counts as a hang. The result is confirmed with the full limit. */
const QUICK_HANG_MS = 100;

interface Simplified extends Pair {
  /** Whether the fault goes when a spelling such as `a["b"]` is written in the usual way. */
  needsRareSpelling: boolean;
}

/** The shortest and most ordinary code that still has a candidate's fault. */
export function simplify(linter: SnippetLinter, candidate: Candidate, hasTime: () => boolean): Simplified {
  const { check, example, control, observation } = candidate;
  let pair: Pair = { code: example.code, control };
  let needsRareSpelling = false;
  // Without a control to compare with, shrinking could turn a wrong verdict into a right one.
  if (control === undefined && isAboutVerdict(check)) return { ...pair, needsRareSpelling };
  const parse = (code: string): Source | undefined => linter.parse({ ...example, code });
  // Smaller code must be no stranger, and a verdict may rightly change once a name has lost its declaration.
  const oddities = (code: string): string[] =>
    [parse(code) ?? []]
      .flat()
      .flatMap((source) => [...rareSyntaxIn(source), ...(isAboutVerdict(check) ? freeNames(source) : [])]);
  const given = oddities(example.code);
  const stillFails = (other: Pair): Observation | undefined => {
    const claim = { example: { ...example, code: other.code }, control: other.control, checks: [check] };
    const seen = reproduce(linter, claim, check === "hang" ? QUICK_HANG_MS : SLOW_HANG_MS)?.observation;
    const isNoStranger = (): boolean => oddities(other.code).every((each) => given.includes(each));
    return seen?.cause === observation.cause &&
      (check !== "unparsable-fix" || seen.observed === observation.observed) &&
      isRealCode(linter, claim.example) &&
      isNoStranger()
      ? seen
      : undefined;
  };
  pair = shrink(parse, pair, stillFails, hasTime);

  // Tests hold such spellings as edge cases, and their variants inherit them.
  for (const spelling of candidate.variation && check !== "hang" ? rareSpellings : []) {
    const respell = (code: string): string =>
      applyEdits(
        code,
        [parse(code) ?? []].flat().flatMap((source) => undoEverywhere(spelling, source)),
      );
    const usual = { code: respell(pair.code), control: pair.control && respell(pair.control) };
    if (usual.code === pair.code) continue;
    if (stillFails(usual)) pair = usual;
    // A rule that is about the spelling has nothing to say without it.
    else needsRareSpelling ||= linter.count({ ...example, code: usual.code }) !== 0;
  }
  return { ...pair, needsRareSpelling };
}

/** TypeScript's parser accepts much that is not JavaScript, and a fault on such code is no fault. */
export function isRealCode({ subject }: SnippetLinter, example: Example): boolean {
  if (!isTypeScriptParser(subject.configFor(example).languageOptions?.parser)) return true;
  return (["ts", "tsx"] as const).some(
    (lang) =>
      parseSync("snippet", example.code, { lang, sourceType: "module", showSemanticErrors: true }).errors
        .length === 0,
  );
}
