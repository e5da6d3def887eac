import { applyEdits } from "../../text-edits.ts";
import { contains } from "../proof/facts/variables.ts";
import { unusedRules } from "../proof/laws/unused/is-unused.ts";
import type { LintedFile, LintMessage } from "../proof/linted-file.ts";
import { editsOf } from "../proof/prove.ts";
import type { Candidate, Planner } from "./candidates.ts";
import type { Draft, FileState } from "./drafts.ts";
import type { Formatter } from "./formatter.ts";

/** The edits of several stages in one file, which pass the gate together or not at all. */
export interface WholeFile extends Candidate {
  parts: Candidate[];
}

type StageOf = (rule: string) => number | undefined;

/** The edits of the file's stages, up to the first that may have more to do afterwards. Nothing if that leaves one stage. */
export function planWholeFile(file: LintedFile, plan: Planner, stageOf: StageOf): WholeFile | undefined {
  const rank = ({ rule }: { rule: string }): number => stageOf(rule) ?? 0;
  const targets = file.messages
    .filter(({ rule }) => stageOf(rule) !== undefined)
    .sort((a, b) => rank(a) - rank(b));
  if (targets.some(({ hidden }) => hidden)) return undefined;
  const { candidates, left } = plan(file, targets, { refused: new Map() });
  const typedRules = new Set(candidates.filter(({ changesTypes }) => changesTypes).map(({ rule }) => rule));
  const deletions = editsOf(candidates.filter(({ rule }) => unusedRules.test(rule)));
  // One type can show another.
  const givenUp = left.map(({ message }) => placeOf(message)).filter(({ rule }) => !typedRules.has(rule));
  const settled = new Set([...candidates, ...givenUp].map(keyOf));
  const unsettled = targets.find(
    (message) => !settled.has(keyOf(placeOf(message))) && !deletions.some((edit) => contains(edit, message)),
  );
  const careful = candidates.find((each) => each.isLastResort || each.keepsApi || each.leavesUnused);
  const end = Math.min(unsettled ? rank(unsettled) + 1 : Infinity, careful ? rank(careful) : Infinity);
  const parts = candidates.filter((each) => rank(each) < end);
  const [first] = parts;
  if (!first || parts.every((each) => rank(each) === rank(first))) return undefined;
  return {
    ...first,
    parts,
    edits: editsOf(parts),
    changesTypes: parts.some(({ changesTypes }) => changesTypes),
    reach: parts.flatMap(({ reach = [] }) => reach),
    infers: parts.flatMap(({ infers = [] }) => infers),
    keepsTyped: parts.flatMap(({ keepsTyped = [] }) => keepsTyped),
  };
}

const placeOf = ({ rule, range }: LintMessage): { rule: string; offset: number } => ({
  rule,
  offset: range[0],
});
const keyOf = ({ rule, offset }: { rule: string; offset: number }): string => `${rule} ${offset}`;

/** What a file that passed holds after each of its stages, so that each rule still gets its own commit. */
export async function draftsByStage(
  { parts }: WholeFile,
  [before, after]: [FileState, FileState],
  stageOf: StageOf,
  format: Formatter,
): Promise<Map<number, Draft>> {
  const drafts = new Map<number, Draft>();
  for (const stage of new Set(parts.map(({ rule }) => stageOf(rule) ?? 0))) {
    const done = parts.filter(({ rule }) => (stageOf(rule) ?? 0) <= stage);
    drafts.set(stage, {
      ...after,
      text: done.length < parts.length ? await format(applyEdits(before.text, editsOf(done))) : after.text,
      candidates: done.filter(({ rule }) => stageOf(rule) === stage),
      followUps: [],
    });
  }
  return drafts;
}
