import { applyEdits } from "../../text-edits.ts";
import { unusedRules } from "../proof/laws/unused/is-unused.ts";
import type { LintMessage } from "../proof/linted-file.ts";
import { editsOf } from "../proof/prove.ts";
import { firstChoices, type Candidate, type Planner } from "./candidates.ts";
import { outnumbering } from "./compare-scans.ts";
import type { Formatter } from "./formatter.ts";
import { orphansIn } from "./orphans.ts";
import type { Workspace } from "./workspace.ts";

export interface FileState {
  text: string;
  messages: LintMessage[];
}

/** A file with some candidates applied, and tidied up. */
export interface Draft extends FileState {
  candidates: readonly Candidate[];
  /** The edits that removed the findings that the candidates caused. */
  followUps: Candidate[];
}

export interface DraftRequest {
  file: string;
  before: FileState;
  candidates: readonly Candidate[];
  format?: Formatter;
}

/** As many as `eslint --fix` makes. */
const MOST_PASSES = 10;

/** Messages quote lines, columns and counts, and some go on with the code around them. */
const kindOf = ({ rule, message, hidden }: LintMessage): string =>
  `${hidden} ${rule} ${message.replace(/\d+|\n.*/gs, "")}`;

export const addedMessages = (before: readonly LintMessage[], after: readonly LintMessage[]): LintMessage[] =>
  outnumbering(after, before, kindOf);

/**
 * Applies candidates, then fixes what they broke: `no-var` writes a `let` that `prefer-const` reports.
 * All files take each pass together, so that typed rules need one new program a pass and not one a file.
 */
export async function makeDrafts(
  workspace: Workspace,
  requests: readonly DraftRequest[],
  plan: Planner | undefined,
): Promise<Map<string, Draft>> {
  const drafts = new Map<string, Draft>();
  let unfinished = requests.map((request) => {
    const { file, before, candidates } = request;
    const draft: Draft = { ...before, candidates, followUps: [] };
    drafts.set(file, draft);
    return { ...request, draft, next: candidates };
  });
  for (let pass = 1; unfinished.length > 0; pass++) {
    for (const { file, draft, next, format } of unfinished) {
      draft.text = applyEdits(draft.text, editsOf(next));
      // After a rule's own tidying, the formatter could only undo it.
      if (format && (pass === 1 || next.some(({ isAutofix }) => !isAutofix)))
        draft.text = await format(draft.text);
      workspace.write(file, draft.text);
    }
    for (const each of unfinished) {
      const deleting = each.candidates.find(({ rule }) => unusedRules.test(rule));
      const followUps = async (messages?: LintMessage[]): Promise<Candidate[]> => {
        const linted = await workspace.lint(each.file, messages);
        if (deleting) linted.messages.push(...orphansIn(linted, each.before.text, deleting.rule));
        each.draft.messages = linted.messages;
        const added = addedMessages(each.before.messages, linted.messages).filter(({ hidden }) => !hidden);
        const mayGoOn = plan && added.length > 0 && pass < MOST_PASSES;
        return mayGoOn ? firstChoices(plan(linted, added, { refused: new Map() }).candidates) : [];
      };
      // A chain of deletions can be followed without running any rule.
      const chained =
        deleting && each.next.some(({ leavesUnused }) => leavesUnused) ? await followUps([]) : [];
      each.next = chained.length > 0 ? chained : await followUps();
      each.draft.followUps.push(...each.next);
    }
    unfinished = unfinished.filter(({ next }) => next.length > 0);
  }
  return drafts;
}
