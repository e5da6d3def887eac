import { keyOf } from "../rule/names.ts";
import { flatten, parseTerm } from "../syntax/term.ts";
import { commitsOf, focusOf, type Bar } from "./evidence.ts";
import type { Survey } from "./survey.ts";

export interface Ranked extends Survey {
  score: number;
}

const fixLike = /\b(fix|bug|leak|crash|avoid|prevent|security|deprecat|regress|flak)/i;

/** Roughly the bits of evidence, discounted by how far the code falls short of the convention. */
function scoreOf({ grounds, sites, adopted, convention: { change } }: Survey): number {
  const adoption = adopted / (adopted + sites.length);
  // With no successor, a deprecation is usually addressed to a library's users, and its own uses must stay.
  if (grounds.source === "deprecated") return "after" in change && change.after ? 7 : 3;
  if (grounds.source === "helper") {
    const size = flatten(parseTerm(change.before ?? "0")).length;
    return (4 + Math.log2(adopted) + Math.min(size, 10) / 5) * adoption;
  }
  const { edits } = grounds;
  const drift = sites.filter(({ age }) => age === "drift").length;
  const thoroughness = edits.length / (edits.length + sites.length - drift);
  const evidence =
    Math.log2(edits.length) +
    Math.min(4, 1.5 * Math.log2(commitsOf(edits))) +
    (drift > 0 ? 1.5 + Math.min(2, Math.log2(drift) / 2) : 0) +
    edits.filter(({ commit }) => fixLike.test(commit.subject)).length / edits.length +
    focusOf(edits);
  // A rule matters more, the more it finds.
  const use = sites.length === 0 ? 0.65 : Math.min(1, 0.7 + 0.1 * sites.length);
  return evidence * adoption * thoroughness * use;
}

/** Best first. Of two that are about the same thing, only the better stays. */
export function rank(surveys: Survey[], bar: Bar): Ranked[] {
  const keys = new Set<string>();
  const reported = new Set<string>();
  return surveys
    .map((survey) => ({ ...survey, score: scoreOf(survey) }))
    .filter(({ score }) => score >= bar.score)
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
