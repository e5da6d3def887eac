// Code can match a helper's body and mean something else, when the helper says more than its body does.
import { distinct, tally } from "../../tally.ts";
import { wordsOfName } from "../rule/names.ts";
import { wordsOf } from "../syntax/parse.ts";
import { flatten, holesOf, parseTerm } from "../syntax/term.ts";
import type { Site } from "../tree/tree.ts";
import type { Survey } from "./survey.ts";

/** A word that this share of a helper's calls have in their arguments says what the helper is for. */
const AGREED = 0.6;

export function rejectionByMeaning({
  convention: { change, from },
  evidence,
  sites,
  uses,
}: Survey): string | undefined {
  if (change.shape !== "rewrite" || !change.after || evidence.source !== "helper") return undefined;
  const body = parseTerm(change.before);
  const parts = flatten(body);
  if (evidence.takesOwnTypes) return "the helper's parameters are typed for one kind of value";
  // A body that names a value of the repository says by itself what it is about.
  if (Object.values(from).some((origin) => origin.kind === "import" && origin.source.startsWith("./")))
    return undefined;
  const repeatsHole = parts.filter(({ kind }) => kind === "hole").length > holesOf(body).length;
  if (!repeatsHole && !parts.some(({ kind }) => kind === "literal"))
    return "only the helper's name says what its body is for";

  const subject = tally(uses.flatMap(wordsInHoles(change.after))).find(
    ({ count }) => count >= AGREED * uses.length,
  );
  if (!subject || repeatsHole) return undefined;
  const alike = sites.map(wordsInHoles(change.before)).filter((words) => words.includes(subject.value));
  return alike.length < sites.length / 2 ? "the helper is for another kind of value" : undefined;
}

/** The words of a site's names, less single letters and those of the pattern that it matched. */
function wordsInHoles(pattern: string): (site: Site) => string[] {
  const fixed = flatten(parseTerm(pattern)).map(({ text }) => text.replaceAll('"', ""));
  return ({ code }) => {
    const words = wordsOf(code)
      .filter((name) => !fixed.includes(name))
      .flatMap(wordsOfName);
    return distinct(words.filter(({ length }) => length > 1).map((word) => word.toLowerCase()));
  };
}
