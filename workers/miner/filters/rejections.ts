// Each function returns the reason why a candidate would make a bad rule. The cheap ones run first.
import { isBuiltin } from "node:module";
import { editsOf, type Candidate, type PatternChange, type PastEdit } from "../convention.ts";
import { detectorOf } from "../rule/detector.ts";
import { isCompoundName } from "../rule/names.ts";
import { isBuiltInGlobal, isBuiltInMember } from "../syntax/origin.ts";
import { flatten, isSameTerm, namesOf, parseTerm, type Term } from "../syntax/term.ts";
import type { Tree } from "../tree/tree.ts";
import { mostCommon } from "../../tally.ts";
import { rejectionByMeaning } from "./helper-meaning.ts";
import type { Survey } from "./survey.ts";
import {
  commitsOf,
  focusOf,
  isRepeated,
  leastCalls,
  leastHelperShare,
  leastReplacements,
} from "./thresholds.ts";

const LEAST_ADOPTION = 0.6;
/** This many uses of the old form count as oversights, however few the edits. */
const LEFTOVERS = 2;
const MOST_DEPRECATED = 10;
/** One commit was about a change if that makes up this share of its changed lines. */
const DEVOTED = 0.25;
/** So many edits are a sweep, whatever else their commit did. */
const SWEEP = 50;
/** A rule with no violation today needs edits in this many commits. */
const LEAST_COMMITS_TO_GUARD = 3;

/** Built-ins that a newer one stands in for. Any other two differ on purpose, however often one replaced the other. */
const superseded = /^(substr|substring|trimLeft|trimRight|escape|unescape|toGMTString|[gs]etYear)$/;

const speaksOfLintSetUp = /^(es)?lint\b|\b(enabl|set ?up).*(lint|hint|\brules?\b)|(lint|hint) (config|rule)/i;
const isLintDriven = ({ commit }: PastEdit): boolean =>
  commit.touchesLintConfig || speaksOfLintSetUp.test(commit.subject);

/** A migration that many recent commits have carried on. What is left has not been reached yet. */
const isUnderWay = (edits: PastEdit[]): boolean =>
  edits.length >= 20 && commitsOf(edits.filter(({ commit }) => commit.daysOld <= 365)) >= 4;

/** An attribute or option that was added. If older code still lacks it, it is optional. */
const onlyAdds = ({ convention: { change } }: Candidate): boolean =>
  (change.shape === "attribute" && !change.before) || (change.shape === "option" && !change.oldKey);

/** Judges a candidate by its edits alone. */
export function rejectionByEdits(candidate: Candidate): string | undefined {
  const { from, to, change } = candidate.convention;
  const edits = editsOf(candidate);
  if (edits.filter(isLintDriven).length > edits.length / 2) return "a lint rule drove the edits";
  if (commitsOf(edits) === 1 && edits.length < SWEEP && focusOf(edits) < DEVOTED)
    return "it was part of one refactoring";
  const value = mostCommon(edits.map(({ fillings }) => fillings.$x?.text ?? ""));
  if (
    change.shape === "attribute" &&
    !change.before &&
    !(value && value.share >= 0.8 && /^(["']|\{(true|false)\})/.test(value.value))
  )
    return "the attribute's value depends on the place, so it is not always needed";
  if (change.shape === "specifier" && change.after.startsWith(`${change.before}/`))
    return "it is another entry of the same package, which suits some places";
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
  const isDropped = (part: Term): boolean =>
    part.kind === "literal" && !flatten(after).some(({ kind }) => kind === "literal");
  if (
    before.kind === "call" &&
    after.kind === "call" &&
    Object.keys(to).every((name) => name in from) &&
    before.parts.some(isDropped)
  )
    return "the new form drops a value that the old one stated";
  const isStandard = (name: string): boolean => isBuiltInMember(name) || isBuiltInGlobal(name);
  if (
    isNameSwap(candidate) &&
    (commitsOf(edits) < LEAST_COMMITS_TO_GUARD ||
      !retiredNames(change).every((name) => superseded.test(name))) &&
    [...namesOf(before), ...namesOf(after)].every(isStandard)
  )
    return "both are built in and do different things, so the place decides";
  if (narrowsType(before, after))
    return "the old form suits arrays and strings, and the new one only one of them";
  const onlyWraps =
    (["member", "binary", "unary"].includes(after.kind) || !isNew) &&
    after.parts.some((part) => isSameTerm(part, before));
  if (onlyWraps) return "the value changed its shape for the place where it is used";
  const isNameless = namesOf(before).length === 0 && !/typeof/.test(change.before);
  return isNameless || detectorOf(candidate.convention, "before").anchors.length === 0
    ? "the old form names nothing"
    : undefined;
}

/** Judges a candidate by the length of the history, in which more patterns recur by chance. */
export function rejectionByChance({ evidence, convention }: Candidate, commits: number): string | undefined {
  if (evidence.source !== "history" || convention.keepsBehaviour) return undefined;
  if (!isRepeated(evidence.edits, commits)) return "the team has not come back to it";
  const onlyGuards = ["await", "try", "check"].includes(convention.change.shape);
  return onlyGuards || evidence.edits.length >= leastReplacements(commits)
    ? undefined
    : "the edits are few for a history this long";
}

/** As when `$x[$x.length - 1] === $y` becomes `$x.endsWith($y)`. */
function narrowsType(before: Term, after: Term): boolean {
  const membersOf = (term: Term): string[] =>
    flatten(term).flatMap(({ kind, text, parts }) =>
      kind === "member" && parts[0]?.kind === "hole" ? text : [],
    );
  const typesWith = (name: string): number =>
    [Array, String].filter(({ prototype }) => name in prototype).length;
  return (
    membersOf(before).every((name) => typesWith(name) === 2) &&
    membersOf(after).some((name) => typesWith(name) === 1)
  );
}

/** Judges a candidate by the number of places that have the old form today. */
export function rejectionByCount(candidate: Candidate, sites: number, tree: Tree): string | undefined {
  const edits = editsOf(candidate);
  if (candidate.evidence.source !== "history") return sites === 0 ? "there is nothing to report" : undefined;
  if (sites > 0)
    return sites > Math.max(4 * LEFTOVERS, edits.length * (isUnderWay(edits) ? 2 : 1))
      ? "the old form is still common"
      : undefined;
  if (commitsOf(edits) < LEAST_COMMITS_TO_GUARD) return "it was a single clean-up";
  return canComeBack(candidate, tree) ? undefined : "the migration is finished";
}

/** Judges a candidate once its uses and its scope are known. */
export function rejectionReason(survey: Survey, tree: Tree): string | undefined {
  const { evidence, sites, exempted, scope } = survey;
  const adopted = survey.uses.length;
  if (scope.files.length === 0) return "the new form is not the usual one anywhere";
  const reason = rejectionByCount(survey, sites.length, tree);
  if (reason) return reason;
  // A few uses are oversights. With more, the team has a reason to wait, such as a successor that is no drop-in.
  if (evidence.source === "deprecated" && sites.length <= MOST_DEPRECATED) return undefined;
  const leastAdoption = isUnderWay(editsOf(survey)) ? LEAST_ADOPTION / 2 : LEAST_ADOPTION;
  if (adopted < leastAdoption * (adopted + sites.length)) return "the old form is still common";
  if (evidence.source === "deprecated") return undefined;
  if (evidence.source === "helper")
    return adopted <
      Math.max(leastCalls(tree.own.length), leastHelperShare(tree.own.length) * (adopted + sites.length))
      ? "the helper is little known"
      : rejectionByMeaning(survey);
  if (sites.some(({ file }) => !hasWhatItNeeds(survey, tree.text(file))))
    return "the new form needs a variable that some places lack";

  const edits = evidence.edits.length;
  const drift = sites.filter(({ age }) => age === "drift").length;
  const leftAlone = sites.length - drift + exempted.filter(({ age }) => age !== "drift").length;
  if (leftAlone > toleranceOf(survey)) return "the team left too many alone";
  // Skip common property names, such as `size`, that new code still uses.
  if (retiresPlainWord(survey) && sites.length > Math.max(LEFTOVERS, 0.1 * edits))
    return "the old name has a use of its own";
  if (swapsLiveProperties(survey, tree)) return "both properties are in use, so each has its own meaning";
  if (readsOtherObjects(survey, tree)) return "the leftovers are other objects";
  const writtenSince = drift + Math.max(0, adopted - edits);
  return drift > 20 && drift > 0.4 * Math.min(edits, writtenSince) ? "new code uses both forms" : undefined;
}

/** An import can be added anywhere, but a local variable or a member of `this` must be there already. */
function hasWhatItNeeds({ convention: { change, from, to } }: Candidate, text: string): boolean {
  const after = (change.shape === "rewrite" && change.after) || "";
  const locals = Object.keys(to).filter((name) => to[name]?.kind === "local" && !(name in from));
  const needed = [...locals, ...(after.match(/\bthis(\.\w+)+/g) ?? [])];
  return needed.every((name) => new RegExp(`(?<![\\w$.])${name.replace(/[$.]/g, "\\$&")}\\b`).test(text));
}

/** How many uses the team may have left unchanged before the old form counts as deliberate. */
function toleranceOf(candidate: Candidate): number {
  const edits = editsOf(candidate);
  if (candidate.convention.keepsBehaviour) return Infinity;
  if (onlyAdds(candidate)) return 0.03 * edits.length;
  if (isUnderWay(edits)) return 2 * edits.length;
  if (!isNameSwap(candidate)) return Math.max(LEFTOVERS, 0.3 * edits.length);
  // Two methods of one object differ on purpose, so a use that the team passed over is no oversight.
  if (swapsMethods(candidate)) return 0;
  // Be stricter where one name replaced another: they often mean different things.
  return commitsOf(edits) === 1 && focusOf(edits) < 0.15 ? 0 : Math.max(LEFTOVERS, 0.1 * edits.length);
}

/** As when `$x.toEqual($$args)` becomes `$x.toBe($$args)`. */
function swapsMethods({ convention: { change } }: Candidate): boolean {
  const callee = change.shape === "rewrite" ? parseTerm(change.before).parts[0] : undefined;
  return (
    callee?.kind === "member" && retiredNames(change).join() === callee.text && !superseded.test(callee.text)
  );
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

/** A property that was renamed is left only where it was overlooked. One that other files still name is another property. */
function swapsLiveProperties({ convention: { change }, sites }: Survey, tree: Tree): boolean {
  if (change.shape !== "rewrite" || parseTerm(change.before).kind !== "member") return false;
  const leftIn = new Set(sites.map(({ file }) => file));
  return retiredNames(change).some(
    (name) =>
      !isDeprecatedHere(name, tree) &&
      tree.containing([name]).filter((file) => !leftIn.has(file)).length > LEFTOVERS,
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

  const retired = retiredNames(change);
  if (retired.length > 0 && retired.every((name) => isDeprecatedHere(name, tree))) return true;
  if (Object.values(limits).some(({ receivers }) => receivers)) return false;
  const isPlatform = ([name, origin]: [string, (typeof from)[string]]): boolean =>
    origin.kind === "import" ? isBuiltin(origin.source) : isBuiltInGlobal(name);
  return Object.keys(from).length > 0
    ? Object.entries(from).every(isPlatform)
    : retired.every(isBuiltInMember);
}

function isDeprecatedHere(name: string, tree: Tree): boolean {
  const tagged = new RegExp(
    `@deprecated(?:(?!\\*/)[^]){0,400}\\*/\\s*(?:[a-z]+ )*${name.replaceAll("$", "\\$")}\\b`,
  );
  return tree.containing([name, "deprecated"]).some((file) => tagged.test(tree.text(file)));
}
