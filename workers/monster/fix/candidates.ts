import type { RuleInfo, Scan } from "../../../checkout/scan/result.ts";
import { isScriptFile } from "../../../checkout/source-files.ts";
import type { MonsterSettings } from "../../../plans/settings/monster.ts";
import { firstIndex } from "../../first-index.ts";
import { applyEdits, type Range } from "../../text-edits.ts";
import type { Basis } from "../proof/basis.ts";
import type { LintedFile, LintMessage } from "../proof/linted-file.ts";
import { narrowDown } from "../proof/narrow.ts";
import { editsOf, prove, UNPROVEN } from "../proof/prove.ts";
import { repairFor } from "../repairs/all.ts";
import type { Proposal } from "../repairs/repair.ts";
import { ruleMatcher } from "../rule-matcher.ts";
import { MISSING_TYPES, reachesMissingModule } from "../types/missing-modules.ts";
import { editProblem, onlyHides } from "./edit-guard.ts";

/** An edit for one finding, on its way through the gate. */
export interface Candidate extends Proposal {
  file: string;
  rule: string;
  /** Where its finding starts. */
  offset: number;
  /** Names it from one pass to the next. */
  key: string;
  isAutofix: boolean;
  basis: Basis;
}

export interface Plan {
  /** No two overlap. */
  candidates: Candidate[];
  left: { message: LintMessage; refused: boolean; reason: string }[];
}

export interface PlanOptions {
  /** Why each candidate was turned down, by its key. Planning adds to it. */
  refused: Map<string, string>;
  /** Offer the unproven autofixes too, for the checks to judge. */
  tested?: boolean;
}

export type Planner = (file: LintedFile, messages: readonly LintMessage[], options: PlanOptions) => Plan;

export function fixPolicy(settings: MonsterSettings = {}): (rule: string) => boolean {
  const isDenied = ruleMatcher([...(settings["never-fix"] ?? []), ...(settings["skip-rules"] ?? [])]);
  return (rule) => !isDenied(rule);
}

/** Finds, for each message, the best edit that is honest and proven. */
export function planner(settings: MonsterSettings, rules: Scan["rules"]): Planner {
  const mayFix = fixPolicy(settings);
  const isTrusted = ruleMatcher(settings["trust-fixes"]);

  return (file, messages, { refused, tested }) => {
    const offers = messages.map((message) => ({
      message,
      ...(mayFix(message.rule)
        ? offersFor(file, message, rules[message.rule])
        : { all: [], otherwise: "the settings rule it out" }),
    }));
    for (;;) {
      const batch = withoutOverlaps(
        offers.flatMap(({ all }) => all.find(({ key }) => !refused.has(key)) ?? []),
      );
      const refusedBefore = refused.size;
      const honest = narrowDown(
        batch.filter(({ editsComments }) => !editsComments),
        (some) => editProblem(file.path, file.text, applyEdits(file.text, editsOf(some))),
      );
      for (const { item, reason } of honest.leftOut) refused.set(item.key, reason);

      const remaining = batch.filter(({ key }) => !refused.has(key));
      const { proven, reasons } = prove(file, remaining);
      for (const candidate of remaining) {
        const basis = proven.get(candidate);
        if (basis) candidate.basis = basis;
        else if (candidate.isAutofix && isTrusted(candidate.rule)) candidate.basis = "unproven";
        else if (candidate.isAutofix && tested && isScriptFile(file.path)) candidate.basis = "tested";
        else refused.set(candidate.key, reasons.get(candidate) ?? UNPROVEN);
      }
      if (refused.size > refusedBefore) continue;

      const left = offers
        .filter(({ all }) => all.every(({ key }) => refused.has(key)))
        .map(({ message, all: [first], otherwise }) => ({
          message,
          refused: first !== undefined,
          reason: (first && refused.get(first.key)) ?? otherwise,
        }));
      return { candidates: batch, left };
    }
  };
}

/** The last resorts wait for as long as there is anything else. */
export function firstChoices(candidates: Candidate[]): Candidate[] {
  const preferred = candidates.filter(({ isLastResort }) => !isLastResort);
  return preferred.length > 0 ? preferred : candidates;
}

function offersFor(
  file: LintedFile,
  message: LintMessage,
  info?: RuleInfo,
): { all: Candidate[]; otherwise: string } {
  const { rule, identity, range, fix, suggestions } = message;
  const { project } = file;
  const lacksTypes = (): boolean => project !== undefined && reachesMissingModule(project, file.path);
  // An interface fits fewer places than the same type written as an alias.
  if (info?.needsTypes || rule.endsWith("/consistent-type-definitions")) {
    if (lacksTypes()) return { all: [], otherwise: MISSING_TYPES };
    if (!project && info?.needsTypes) return { all: [], otherwise: NOT_CHECKED };
  }
  const repair = repairFor(rule);
  const repaired = repair?.propose(message, file);
  // Where a rule reports a bug, the suggestion that keeps the program the same is the one that hides the bug.
  const suggested = (repair || !info || info.type === "problem" ? [] : suggestions)
    .filter((edit) => !onlyHides(file.text.slice(...edit.range), edit.text))
    .map((edit): Proposal => ({ edits: [edit], changesTypes: /typescript|^ts\//.test(rule) }));
  const autofix: Proposal | undefined = fix && !repair?.replacesAutofix ? { edits: [fix] } : undefined;
  const offered = [...(Array.isArray(repaired) ? repaired : []), ...(autofix ? [autofix] : []), ...suggested];
  const isChecked = project?.checks(file.path);
  const unchecked = isChecked ? MISSING_TYPES : NOT_CHECKED;
  return {
    all: offered
      .filter(({ changesTypes, isLocal }) => !changesTypes || (isChecked && (isLocal || !lacksTypes())))
      .map((proposal) => ({
        ...proposal,
        file: file.path,
        rule,
        offset: range[0],
        key: JSON.stringify([
          file.path,
          identity,
          proposal.edits.map(({ range, text }) => [range[1] - range[0], text]),
        ]),
        isAutofix: proposal === autofix,
        basis: "unproven",
      })),
    otherwise: typeof repaired === "string" ? repaired : offered.length > 0 ? unchecked : NO_FIX,
  };
}

const NOT_CHECKED = "no type check covers its file";
export const NO_FIX = "it needs a person's decision";

/** As in ESLint, edits that touch count as overlapping. Those left out get their turn in the next pass. */
export function withoutOverlaps<Each extends Proposal>(candidates: readonly Each[]): Each[] {
  const taken: Range[] = [];
  const placeOf = (start: number): number => firstIndex(taken, ([, end]) => end >= start);
  const declared = new Set<unknown>();
  const importsAt = new Set<number>();
  return candidates.filter((candidate) => {
    const edits = candidate.edits.filter((edit) => !("isImport" in edit && importsAt.has(edit.range[0])));
    if (edits.some(({ range }) => (taken[placeOf(range[0])]?.[0] ?? Infinity) <= range[1])) return false;
    const names = edits.flatMap((edit) => ("declares" in edit ? [edit.declares] : []));
    if (names.some((name) => declared.has(name))) return false;
    for (const name of names) declared.add(name);
    for (const { range } of edits) taken.splice(placeOf(range[0]), 0, range);
    for (const edit of edits) if ("isImport" in edit) importsAt.add(edit.range[0]);
    return true;
  });
}
