import { isBuiltin } from "node:module";
import type { Candidate, PastEdit } from "../convention.ts";
import { detectorOf } from "../rule/detector.ts";
import { isCompoundName, keyOf } from "../rule/names.ts";
import { isBuiltInGlobal, isBuiltInMember } from "../syntax/origin.ts";
import { flatten, namesOf, parseTerm } from "../syntax/term.ts";
import { distinct } from "../tally.ts";
import type { Tree } from "../tree/tree.ts";
import { editsOf, focusOf, type Survey } from "./survey.ts";

export interface Ranked extends Survey {
  score: number;
}

const LEAST_ADOPTION = 0.6;
/** A rule with nothing to report today must have been needed this often. */
const LEAST_COMMITS_TO_GUARD = 3;
/** Up to this many leftovers are slips, however few the edits. */
const FEW = 3;

const commitsOf = (edits: PastEdit[]): number => distinct(edits.map(({ commit }) => commit)).length;
const share = (edits: PastEdit[], test: (edit: PastEdit) => boolean): number =>
  edits.filter(test).length / edits.length;
const isFix = ({ commit }: PastEdit): boolean =>
  /\b(fix|bug|leak|crash|avoid|prevent|security|deprecat|regress|flak)/i.test(commit.subject);

/** A first, cheap test, from the count of sites alone. */
export function isWorthSurveying(candidate: Candidate, sites: number, tree: Tree): boolean {
  const edits = editsOf(candidate);
  if (candidate.grounds.source !== "history") return sites > 0;
  return sites > 0
    ? sites <= Math.max(3 * FEW, edits.length)
    : commitsOf(edits) >= LEAST_COMMITS_TO_GUARD && canComeBack(candidate, tree);
}

/** Why a candidate from history is no convention, from its edits alone. */
export function doubtOfEdits(candidate: Candidate): string | undefined {
  const { from, to, change } = candidate.convention;
  if (share(editsOf(candidate), ({ commit }) => commit.touchesLintConfig) > 0.5)
    return "a lint rule drove the edits";
  const dropsOuterName = Object.keys(from).some((name) => !(name in to));
  if (Object.values(to).some(({ kind }) => kind === "local") && !dropsOuterName)
    return "it depends on a local variable";
  const isStrictEquality = change.shape === "rewrite" && /^\$x [=!]= \$y$/.test(change.before);
  const isNameless =
    change.shape === "rewrite" && detectorOf(candidate.convention, "before").anchors.length === 0;
  return isNameless && !isStrictEquality ? "the old form names nothing" : undefined;
}

/** Why a surveyed convention would make a bad rule. */
export function doubtOf(survey: Survey, tree: Tree): string | undefined {
  const { grounds, sites, adopted, scope } = survey;
  if (scope.files.length === 0) return "the new form is not the usual one anywhere";
  if (grounds.source === "deprecated") return sites.length === 0 ? "nothing uses it" : undefined;
  if (adopted < LEAST_ADOPTION * (adopted + sites.length)) return "the old form is still common";
  if (grounds.source === "helper") return sites.length === 0 ? "nothing writes it out" : undefined;

  const { edits } = grounds;
  if (sites.length === 0) {
    if (commitsOf(edits) < LEAST_COMMITS_TO_GUARD) return "it was a single clean-up";
    return canComeBack(survey, tree) ? undefined : "the migration is finished";
  }
  const drift = sites.filter(({ age }) => age === "drift").length;
  const leftAlone = sites.length - drift + survey.excused.length;
  if (leftAlone > Math.max(FEW, edits.length * (isAmbiguous(survey) ? 0.1 : 0.3)))
    return "the team left too many alone";
  const writtenSince = drift + Math.max(0, adopted - edits.length);
  if (drift > Math.max(2 * FEW, edits.length) || (drift > 20 && drift > 0.4 * writtenSince))
    return "new code uses both forms";
  return undefined;
}

/** Names that the old form has and the new one lacks. */
function retiredNames({ convention: { change } }: Candidate): string[] {
  if (change.shape !== "rewrite") return [];
  const kept = change.after ? namesOf(parseTerm(change.after)) : [];
  return namesOf(parseTerm(change.before)).filter((name) => !kept.includes(name));
}

/** Whether it turns on a plain word, such as `size`, on whatever object. */
function isAmbiguous(survey: Survey): boolean {
  const { change, from } = survey.convention;
  if (change.shape !== "rewrite" || Object.keys(from).length > 0) return false;
  return namesOf(parseTerm(change.before)).every((name) => !isCompoundName(name) && !isBuiltInMember(name));
}

/** Whether the old form would still run, so that nothing but a rule stops it. */
function canComeBack(survey: Candidate, tree: Tree): boolean {
  const { change, from, limits } = survey.convention;
  if (change.shape === "specifier") return survey.convention.keepsBehaviour || isBuiltin(change.before);
  if (change.shape === "attribute") return change.before === undefined;
  if (change.shape !== "rewrite") return true;
  const retired = retiredNames(survey);
  if (retired.length > 0 && retired.every((name) => isDeprecatedHere(name, tree))) return true;
  const isPlatform = (name: string): boolean => {
    const origin = from[name];
    return origin
      ? origin.kind === "import"
        ? isBuiltin(origin.source)
        : isBuiltInGlobal(name)
      : isBuiltInMember(name);
  };
  const hasOwnReceiver = Object.values(limits).some(({ receivers }) => receivers);
  return !hasOwnReceiver && (Object.keys(from).length > 0 ? Object.keys(from) : retired).every(isPlatform);
}

function isDeprecatedHere(name: string, tree: Tree): boolean {
  const tagged = new RegExp(
    `@deprecated(?:(?!\\*/)[^]){0,400}\\*/\\s*(?:[a-z]+ )*${name.replaceAll("$", "\\$")}\\b`,
  );
  return tree.containing([name, "deprecated"]).some((file) => tagged.test(tree.text(file)));
}

function scoreOf(survey: Survey): number {
  const { grounds, sites, adopted, convention } = survey;
  const adoption = adopted / (adopted + sites.length);
  if (grounds.source === "deprecated") return "after" in convention.change && convention.change.after ? 7 : 5;
  if (grounds.source === "helper") {
    const size = flatten(parseTerm(convention.change.before ?? "0")).length;
    return (3 + Math.log2(adopted) + Math.min(size, 10) / 5) * adoption;
  }
  const { edits } = grounds;
  const drift = sites.filter(({ age }) => age === "drift").length;
  const thoroughness = edits.length / (edits.length + sites.length - drift);
  const evidence =
    Math.log2(edits.length) +
    Math.min(4, 1.5 * Math.log2(commitsOf(edits))) +
    (drift > 0 ? 1.5 + Math.min(2, Math.log2(drift) / 2) : 0) +
    share(edits, isFix) +
    focusOf(edits);
  return evidence * adoption * thoroughness * (sites.length > 0 ? 1 : 0.6) * (isAmbiguous(survey) ? 0.8 : 1);
}

/** Best first. Of two that are about the same thing, only the better stays. */
export function rank(surveys: Survey[]): Ranked[] {
  const scored = surveys.map((survey) => ({ ...survey, score: scoreOf(survey) }));
  const keys = new Set<string>();
  const reported = new Set<string>();
  return scored
    .sort((a, b) => b.score - a.score)
    .filter(({ convention, sites }) => {
      const key = keyOf(convention.change);
      const places = sites.map(({ file, code }) => `${file}\0${code}`);
      if (keys.has(key) || (places.length > 0 && places.every((place) => reported.has(place)))) return false;
      keys.add(key);
      for (const place of places) reported.add(place);
      return true;
    });
}
