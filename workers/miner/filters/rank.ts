import { editsOf, type PastEdit } from "../convention.ts";
import { keyOf } from "../rule/names.ts";
import { flatten, parseTerm } from "../syntax/term.ts";
import type { Survey } from "./survey.ts";
import { commitsOf, focusOf, type Thresholds } from "./thresholds.ts";

export interface Ranked extends Survey {
  score: number;
  /** The old form is gone, and has not been seen for long. */
  isDormant: boolean;
}

/** A rule is dormant if its last edit is at least this many commits and days old. */
const LONG_AGO = { commits: 100, days: 365 };
const DORMANT_WEIGHT = 0.5;

function isDormant(survey: Survey): boolean {
  const isOld = ({ commit }: PastEdit): boolean =>
    commit.position >= LONG_AGO.commits && commit.daysOld >= LONG_AGO.days;
  return survey.sites.length === 0 && editsOf(survey).every(isOld);
}

const fixLike = /\b(fix|bug|leak|crash|avoid|prevent|security|deprecat|regress|flak)/i;

/** The score grows with the logarithm of the evidence, and shrinks with the share of code in the old form. */
function scoreOf({ evidence, sites, uses: { length: adopted }, convention: { change } }: Survey): number {
  const adoption = adopted / (adopted + sites.length);
  // With no successor, a deprecation is usually addressed to a library's users, and its own uses must stay.
  if (evidence.source === "deprecated") return "after" in change && change.after ? 7 : 3;
  if (evidence.source === "helper") {
    const size = flatten(parseTerm(change.before ?? "0")).length;
    return (4 + Math.log2(adopted) + Math.min(size, 10) / 5) * adoption;
  }
  const { edits } = evidence;
  const drift = sites.filter(({ age }) => age === "drift").length;
  const thoroughness = edits.length / (edits.length + sites.length - drift);
  const bits =
    Math.log2(edits.length) +
    Math.min(4, 1.5 * Math.log2(commitsOf(edits))) +
    (drift > 0 ? 1.5 + Math.min(2, Math.log2(drift) / 2) : 0) +
    edits.filter(({ commit }) => fixLike.test(commit.subject)).length / edits.length +
    focusOf(edits);
  // A rule matters more, the more it finds.
  const use = sites.length === 0 ? 0.65 : Math.min(1, 0.7 + 0.1 * sites.length);
  return bits * adoption * thoroughness * use;
}

/** Best first. Of two that are about the same thing, only the better stays. */
export function rank(surveys: Survey[], thresholds: Thresholds): Ranked[] {
  const keys = new Set<string>();
  const reported = new Set<string>();
  return surveys
    .map((survey) => ({ ...survey, score: scoreOf(survey), isDormant: isDormant(survey) }))
    .filter(({ score }) => score >= thresholds.score)
    .map((one) => (one.isDormant ? { ...one, score: one.score * DORMANT_WEIGHT } : one))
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
