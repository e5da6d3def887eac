// Each function returns the reason why a candidate would make a bad rule. The cheap ones run first.
import { isBuiltin } from "node:module";
import { editsOf, type Candidate, type PatternChange, type PastEdit } from "../convention.ts";
import { detectorOf } from "../rule/detector.ts";
import { isCompoundName } from "../rule/names.ts";
import { isBuiltInGlobal, isBuiltInMember } from "../syntax/origin.ts";
import { flatten, isSameTerm, namesOf, parseTerm } from "../syntax/term.ts";
import type { Tree } from "../tree/tree.ts";
import { rejectionByMeaning } from "./helper-meaning.ts";
import type { Survey } from "./survey.ts";
import { commitsOf, focusOf, type Thresholds } from "./thresholds.ts";

const LEAST_ADOPTION = 0.6;
/** A rule with no violation today needs edits in this many commits. */
const LEAST_COMMITS_TO_GUARD = 3;

const speaksOfLintSetUp = /\b(enabl|set ?up).*(lint|hint|\brules?\b)|(lint|hint) (config|rule)/i;
const isLintDriven = ({ commit }: PastEdit): boolean =>
  commit.touchesLintConfig || speaksOfLintSetUp.test(commit.subject);

const isLooseEquality = ({ before = "" }: PatternChange): boolean => /^\$x [=!]= \$y$/.test(before);

/** Judges a candidate by its edits alone. */
export function rejectionByEdits(candidate: Candidate): string | undefined {
  const { from, to, change } = candidate.convention;
  const edits = editsOf(candidate);
  if (edits.filter(isLintDriven).length > edits.length / 2) return "a lint rule drove the edits";
  if (change.shape !== "rewrite" || !change.after) return undefined;

  const dropsOuterName = Object.keys(from).some((name) => !(name in to));
  if (Object.values(to).some(({ kind }) => kind === "local") && !dropsOuterName)
    return "it depends on a local variable";
  const [before, after] = [parseTerm(change.before), parseTerm(change.after)];
  const oldParts = flatten(before);
  const isNew = flatten(after).some(
    (part) => part.text !== "" && !oldParts.some(({ text }) => text === part.text),
  );
  if (!isNew && flatten(after).length < oldParts.length)
    return "it only takes something away, which suits some places";
  const onlyWraps =
    (after.kind === "member" || !isNew) && after.parts.some((part) => isSameTerm(part, before));
  if (onlyWraps) return "the value changed its shape for the place where it is used";
  if (isLooseEquality(change)) return undefined;
  const isNameless = namesOf(before).length === 0 && !/typeof/.test(change.before);
  return isNameless || detectorOf(candidate.convention, "before").anchors.length === 0
    ? "the old form names nothing"
    : undefined;
}

/** Judges a candidate by the number of places that have the old form today. */
export function rejectionByCount(
  candidate: Candidate,
  sites: number,
  tree: Tree,
  thresholds: Thresholds,
): string | undefined {
  const edits = editsOf(candidate);
  if (candidate.evidence.source !== "history") return sites === 0 ? "there is nothing to report" : undefined;
  if (sites > 0)
    return sites > Math.max(4 * thresholds.leftovers, edits.length)
      ? "the old form is still common"
      : undefined;
  if (commitsOf(edits) < LEAST_COMMITS_TO_GUARD) return "it was a single clean-up";
  const isWorthGuarding =
    canComeBack(candidate, tree) || (thresholds.guardsAnyForm && isStillOffered(candidate, tree));
  return isWorthGuarding ? undefined : "the migration is finished";
}

/** Judges a candidate once its uses and its scope are known. */
export function rejectionReason(survey: Survey, tree: Tree, thresholds: Thresholds): string | undefined {
  const { evidence, sites, exempted, scope } = survey;
  const adopted = survey.uses.length;
  if (scope.files.length === 0) return "the new form is not the usual one anywhere";
  const reason = rejectionByCount(survey, sites.length, tree, thresholds);
  if (reason || evidence.source === "deprecated") return reason;
  const leastAdoption = evidence.source === "helper" ? thresholds.helperAdoption : LEAST_ADOPTION;
  if (adopted < leastAdoption * (adopted + sites.length)) return "the old form is still common";
  if (evidence.source === "helper")
    return thresholds.trustsPlainWords ? undefined : rejectionByMeaning(survey, evidence.name);

  const edits = evidence.edits.length;
  const drift = sites.filter(({ age }) => age === "drift").length;
  const leftAlone = sites.length - drift + exempted.filter(({ age }) => age !== "drift").length;
  if (leftAlone > toleranceOf(survey, thresholds)) return "the team left too many alone";
  if (isLooseEquality(survey.convention.change) && sites.some(({ code }) => code.includes("null")))
    return "`== null` is deliberate";
  // Skip common property names, such as `size`, that new code still uses.
  if (retiresPlainWord(survey) && sites.length > Math.max(thresholds.leftovers, 0.1 * edits))
    return "the old name has a use of its own";
  if (!thresholds.trustsPlainWords && readsOtherObjects(survey, tree))
    return "the leftovers are other objects";
  const writtenSince = drift + Math.max(0, adopted - edits);
  return drift > 20 && drift > 0.4 * writtenSince ? "new code uses both forms" : undefined;
}

/** How many uses the team may have left unchanged before the old form counts as deliberate. */
function toleranceOf(candidate: Candidate, { leftovers }: Thresholds): number {
  const edits = editsOf(candidate);
  if (candidate.convention.keepsBehaviour) return Infinity;
  if (!isNameSwap(candidate)) return Math.max(leftovers, 0.3 * edits.length);
  // Be stricter where one name replaced another: they often mean different things.
  return commitsOf(edits) === 1 && focusOf(edits) < 0.15 ? 0 : Math.max(leftovers, 0.1 * edits.length);
}

/** Names that the old form has and the new one lacks. */
function retiredNames(change: PatternChange): string[] {
  if (change.shape !== "rewrite") return [];
  const kept = change.after ? namesOf(parseTerm(change.after)) : [];
  return namesOf(parseTerm(change.before)).filter((name) => !kept.includes(name));
}

function retiresPlainWord({ convention: { change, from } }: Candidate): boolean {
  const retired = retiredNames(change);
  return (
    Object.keys(from).length === 0 &&
    retired.length === 1 &&
    retired.every((name) => !isCompoundName(name) && !isBuiltInMember(name))
  );
}

/** A renamed property no longer exists, so files that only read the old name must be reading other objects. */
function readsOtherObjects(survey: Survey, tree: Tree): boolean {
  const { sites, uses } = survey;
  const { change } = survey.convention;
  if (change.shape !== "rewrite" || parseTerm(change.before).kind !== "member" || !retiresPlainWord(survey))
    return false;
  if (retiredNames(change).every((name) => isDeprecatedHere(name, tree))) return false;
  const adopters = new Set(uses.map(({ file }) => file));
  return sites.filter(({ file }) => !adopters.has(file)).length > sites.length / 2;
}

function isNameSwap({ convention: { change } }: Candidate): boolean {
  if (change.shape !== "rewrite" || !change.after) return change.shape === "specifier";
  const [before, after] = [change.before, change.after].map((code) =>
    flatten(parseTerm(code))
      .map(({ kind }) => kind)
      .join(),
  );
  return before === after;
}

/** Whether the old form would still run, so that nothing but a rule stops it. */
function canComeBack({ convention }: Candidate, tree: Tree): boolean {
  const { change, from, limits } = convention;
  if (change.shape === "specifier") return convention.keepsBehaviour || isBuiltin(change.before);
  // Once every call has the key, a type probably demands it.
  if (change.shape === "attribute" || change.shape === "option") return false;
  if (change.shape !== "rewrite") return true;

  // If `==` is gone entirely, a lint rule is probably keeping it out already.
  if (isLooseEquality(change)) return false;
  const retired = retiredNames(change);
  if (retired.length > 0 && retired.every((name) => isDeprecatedHere(name, tree))) return true;
  if (Object.values(limits).some(({ receivers }) => receivers)) return false;
  const isPlatform = ([name, origin]: [string, (typeof from)[string]]): boolean =>
    origin.kind === "import" ? isBuiltin(origin.source) : isBuiltInGlobal(name);
  return Object.keys(from).length > 0
    ? Object.entries(from).every(isPlatform)
    : retired.every(isBuiltInMember);
}

/** Whether all that the old form took from the repository's own modules is still there. */
function isStillOffered({ convention: { from } }: Candidate, tree: Tree): boolean {
  return Object.entries(from).every(
    ([name, origin]) =>
      origin.kind !== "import" || !origin.source.startsWith("./") || tree.containing([name]).length > 0,
  );
}

function isDeprecatedHere(name: string, tree: Tree): boolean {
  const tagged = new RegExp(
    `@deprecated(?:(?!\\*/)[^]){0,400}\\*/\\s*(?:[a-z]+ )*${name.replaceAll("$", "\\$")}\\b`,
  );
  return tree.containing([name, "deprecated"]).some((file) => tagged.test(tree.text(file)));
}
