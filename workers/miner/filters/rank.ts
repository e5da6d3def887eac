import { editsOf, type PastEdit } from "../convention.ts";
import { flatten, parseTerm } from "../syntax/term.ts";
import type { Survey } from "./survey.ts";
import { commitsOf, focusOf } from "./thresholds.ts";

/** A rule is dormant if its last edit is at least this many commits and days old. */
const LONG_AGO = { commits: 100, days: 365 };

export function isDormant(survey: Survey): boolean {
  const isOld = ({ commit }: PastEdit): boolean =>
    commit.position >= LONG_AGO.commits && commit.daysOld >= LONG_AGO.days;
  return survey.sites.length === 0 && editsOf(survey).every(isOld);
}

export const fixLike = /\b(fix|bug|leak|crash|avoid|prevent|security|deprecat|regress|flak)/i;

/** The score grows with the logarithm of the evidence, and shrinks with the share of code in the old form. */
export function scoreOf(survey: Survey): number {
  const {
    evidence,
    sites,
    uses: { length: adopted },
    convention: { change },
  } = survey;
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
