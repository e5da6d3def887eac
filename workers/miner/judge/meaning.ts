// Code can match a helper's body and mean something else, when the name says more than the body does.
import { isCompoundName, wordsOfName } from "../rule/names.ts";
import { isBuiltInMember } from "../syntax/origin.ts";
import { wordsOf } from "../syntax/parse.ts";
import { flatten, parseTerm, type Term } from "../syntax/term.ts";
import { distinct, mostCommon } from "../tally.ts";
import type { Site } from "../tree/tree.ts";
import type { Survey } from "./survey.ts";

/** From this share of a helper's calls, a word in their arguments says what the helper is for. */
const AGREED = 0.6;

export function doubtOfMeaning({ convention: { change }, sites, uses }: Survey): string | undefined {
  if (change.shape !== "rewrite" || !change.after) return undefined;
  const body = parseTerm(change.before);
  if (hasOpenBound(body)) return "only the helper's name says what kind of limit it compares with";
  if (!readsOnePlainProperty(body)) return undefined;

  const subject = mostCommon(uses.flatMap(wordsInHoles(change.after)));
  if (!subject || subject.count < AGREED * uses.length) return undefined;
  const alike = sites.map(wordsInHoles(change.before)).filter((words) => words.includes(subject.value));
  return alike.length < sites.length / 2 ? "the helper is for another kind of object" : undefined;
}

/** As in `distance < $limit`, which is a tolerance in one place and a radius in the next. */
const hasOpenBound = ({ kind, text, parts }: Term): boolean =>
  kind === "binary" && /^[<>]=?$/.test(text) && parts.some((side) => side.kind === "hole");

/** As in `$x.type === QUERY`, which objects of many kinds can answer. */
function readsOnePlainProperty(body: Term): boolean {
  const [read, ...others] = flatten(body).filter(({ kind }) => kind === "member");
  if (!read || others.length > 0 || read.parts[0]?.kind !== "hole") return false;
  return !isCompoundName(read.text) && !isBuiltInMember(read.text);
}

/** The words of a site's names, less those of the pattern that it matched. */
function wordsInHoles(pattern: string): (site: Site) => string[] {
  const fixed = flatten(parseTerm(pattern)).map(({ text }) => text.replaceAll('"', ""));
  return ({ code }) =>
    distinct(
      wordsOf(code)
        .filter((name) => !fixed.includes(name))
        .flatMap(wordsOfName)
        .map((word) => word.toLowerCase()),
    );
}
