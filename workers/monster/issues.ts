import type { Diagnostic } from "../../checkout/scan/result.ts";
import { allowance } from "../../plans/contract.ts";
import { availableGroups, isObsolete, openItems, type Backlog, type TrackedItem } from "./backlog.ts";
import { capsOf } from "./caps.ts";
import { byValue, scopeKey, type Debt, type Group } from "./debt.ts";
import { closeIssue, createIssue, updateIssue, type IssueContext, type Planned } from "./issue-intents.ts";

export interface Day {
  context: IssueContext;
  debt: Debt;
  backlog: Backlog;
  /** The scope key of each fix pull request that is open or proposed today. */
  fixKeys: readonly string[];
}

/** Decides which issues to close, update, file and delegate. */
export function planIssues(day: Day): Planned {
  const { context, debt, backlog } = day;
  if (!context.capabilities.issues) return { intents: [], assigned: [] };

  // A failed scan has incomplete counts, so no issue is updated or closed.
  const known = debt.scan.verdict === "failed" ? [] : backlog.tracked;
  const open = known.filter(({ item }) => item.kind === "issue" && item.state === "open");
  const isDone = ({ progress }: TrackedItem): boolean =>
    progress.open.length + progress.silenced.length === 0;
  const closes = open
    .filter(isDone)
    .slice(0, allowance(context.contract, "close_issue"))
    .map((entry) => closeIssue(context, entry));

  const { assignments } = capsOf(context);
  const creations = groupsToFile(day, closes.length).map((group, index) =>
    createIssue(context, debt, group, index < assignments ? `aw_debt${index}` : undefined),
  );
  const updates = planUpdates(
    day,
    open.filter((entry) => !isDone(entry)),
    assignments - creations.length,
  );

  const all = [...updates, ...creations];
  return {
    intents: [...closes, ...all.flatMap(({ intents }) => intents)],
    assigned: all.flatMap(({ assigned }) => assigned),
  };
}

function groupsToFile(day: Day, closing: number): Group[] {
  const { context, debt, backlog, fixKeys } = day;
  const caps = capsOf(context);
  // Reserve one open item for a pull request, so that issues cannot use up the whole cap.
  const keptForFixes = Math.max(fixKeys.length, caps.openFixes > 0 && caps.open > 1 ? 1 : 0);
  const room = caps.open - keptForFixes - openItems(context.items, "issue").length + closing;
  if (room <= 0) return [];

  const waiting = availableGroups(debt, backlog, context.items, "issue")
    .map((group) => ({ ...group, findings: unclaimed(day, group) }))
    .filter(({ findings }) => findings.length > 0);
  // Groups that an autofix can clear come last: a pull request will usually reach them.
  const byHand = ({ findings }: Group): number => Number(findings.some(({ fix }) => !fix));
  return byValue(waiting, debt.scan)
    .sort((a, b) => byHand(b) - byHand(a))
    .slice(0, Math.min(room, allowance(context.contract, "create_issue")));
}

/** Updates the least recently written issues first, since the contract limits the number of updates. */
function planUpdates(day: Day, open: readonly TrackedItem[], assignments: number): Planned[] {
  const { context, debt, backlog, fixKeys } = day;
  const stalestFirst = open.toSorted((a, b) => a.record.date.localeCompare(b.record.date));
  const needsAgent = ({ item, record, progress }: TrackedItem): boolean =>
    progress.open.length > 0 && !item.assignedToAgent && !record.delegated && !fixKeys.includes(item.key);
  const delegated = stalestFirst.filter(needsAgent).slice(0, Math.max(0, assignments));

  return stalestFirst
    .flatMap((entry) => {
      const group = debt.groups.get(entry.item.key);
      const newFindings = group && !backlog.declined.has(entry.item.key) ? unclaimed(day, group) : [];
      return updateIssue(context, debt, entry, newFindings, delegated.includes(entry)) ?? [];
    })
    .slice(0, allowance(context.contract, "update_issue"));
}

/** The findings that are in no item. While a group has a fix open, its fixable ones are left for later fixes. */
function unclaimed({ backlog: { covered, tracked }, fixKeys }: Day, group: Group): Diagnostic[] {
  const key = scopeKey(group);
  const beingFixed =
    fixKeys.includes(key) && !tracked.some((entry) => entry.item.key === key && isObsolete(entry));
  return group.findings.filter(
    (finding) =>
      !covered.issue.has(finding) && !covered.pull_request.has(finding) && !(beingFixed && finding.fix),
  );
}
