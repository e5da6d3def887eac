import type { Diagnostic } from "../../checkout/scan/result.ts";
import { allowance } from "../../plans/contract.ts";
import { dayNumber } from "../../plans/date.ts";
import type { OutputIntent } from "../../plans/intents.ts";
import { availableGroups, openItems, scopeKeyOf, type Backlog, type TrackedItem } from "./backlog.ts";
import { capsOf } from "./caps.ts";
import { isCommented, type Debt, type Group } from "./debt.ts";
import {
  closeIssue,
  createIssue,
  updateIssue,
  withdraw,
  type IssueContext,
  type Planned,
} from "./issue-intents.ts";
import { NOTICE_DAYS } from "./issue-text.ts";
import { byValue } from "./ranking.ts";
import { nextFirst } from "./steering.ts";
import { planUnparsed } from "./unparsed.ts";

export interface Day {
  context: IssueContext;
  debt: Debt;
  backlog: Backlog;
  /** The scope key of each fix pull request that is open or proposed today. */
  fixKeys: readonly string[];
  /** The findings that a later fix may take. They get no issue. */
  awaitingFix: ReadonlySet<Diagnostic>;
  /** The findings that a line of config should end. They get no issue and no fix. */
  awaitingConfig: ReadonlySet<Diagnostic>;
  /** The findings that are not worth an issue, each with why. */
  harmless: ReadonlyMap<Diagnostic, string>;
}

/** Decides which issues to close, update, file and delegate. `spent` holds the day's earlier intents. */
export async function planIssues(day: Day, spent: readonly Pick<OutputIntent, "type">[]): Promise<Planned> {
  const { context, debt, backlog } = day;
  if (!context.capabilities.issues) return { intents: [], assigned: [] };
  const intents: OutputIntent[] = [];
  const count = (type: string, all = [...spent, ...intents]): number =>
    all.filter((intent) => intent.type === type).length;
  const allowed = (type: string): number => allowance(context.contract, type) - count(type);

  // The counts of an issue that has findings in a file that ESLint could not judge could only be wrong.
  const open = backlog.tracked.filter(
    ({ item, progress }) => item.kind === "issue" && item.state === "open" && progress.unknown.length === 0,
  );
  const closings = open.flatMap((entry) => {
    const intent = closingOf(context, entry);
    return intent ? { entry, intent } : [];
  });
  intents.push(...closings.slice(0, allowed("close_issue")).map(({ intent }) => intent));

  const room = (): number =>
    roomForIssues(day) + count("close_issue", intents) - count("create_issue", intents);
  const unparsed = planUnparsed(context, debt.scan);
  if (unparsed && allowed(unparsed.type) > 0 && (unparsed.type !== "create_issue" || room() > 0))
    intents.push(unparsed);

  const { assignments } = capsOf(context);
  const creations = await Promise.all(
    groupsToFile(day, Math.min(room(), allowed("create_issue"))).map((group, index) =>
      createIssue(context, debt, group, index < assignments ? `aw_debt${index}` : undefined),
    ),
  );
  const staying = open.filter((entry) => !closings.some((closing) => closing.entry === entry));
  const updates = (await planUpdates(day, staying, assignments - creations.length)).slice(
    0,
    allowed("update_issue"),
  );

  const all = [...updates, ...creations];
  return {
    intents: [...intents, ...all.flatMap((planned) => planned.intents)],
    assigned: all.flatMap(({ assigned }) => assigned),
  };
}

function closingOf(context: IssueContext, entry: TrackedItem): OutputIntent | undefined {
  const { record, progress } = entry;
  if (progress.open.length > 0) return undefined;
  if (progress.silenced.length + progress.outOfScope.length + progress.unexplained.length === 0)
    return closeIssue(context, entry);
  const days = dayNumber(context.date) - dayNumber(record.silencedOn ?? context.date);
  const isDue = progress.silenced.length === 0 || days >= NOTICE_DAYS;
  return isDue && !record.withdrawn ? withdraw(context, entry) : undefined;
}

export function roomForIssues({
  context,
  fixKeys,
}: Pick<Day, "fixKeys"> & { context: Omit<IssueContext, "launcher"> }): number {
  const caps = capsOf(context);
  // Reserve one open item for a pull request, so that issues cannot use up the whole cap.
  const keptForFixes = Math.max(fixKeys.length, caps.openFixes > 0 && caps.open > 1 ? 1 : 0);
  return caps.open - keptForFixes - openItems(context.items, "issue").length;
}

function groupsToFile(day: Day, room: number): Group[] {
  const { context, debt, backlog } = day;
  if (room <= 0) return [];

  const waiting = availableGroups(debt, backlog, context.items, "issue").map((group) => ({
    ...group,
    findings: unclaimed(day, group),
  }));
  return nextFirst(
    byValue(
      waiting.filter(({ findings }) => findings.length > 0),
      debt,
    ),
    backlog.steering,
  ).slice(0, room);
}

/** Updates the least recently written issues first, since the contract limits the number of updates. */
async function planUpdates(day: Day, open: readonly TrackedItem[], assignments: number): Promise<Planned[]> {
  const { context, debt, backlog, fixKeys } = day;
  const stalestFirst = open.toSorted((a, b) => a.record.date.localeCompare(b.record.date));
  const needsAgent = ({ item, record, progress }: TrackedItem): boolean =>
    progress.open.length > 0 &&
    !item.assignedToAgent &&
    !record.delegated &&
    !fixKeys.includes(scopeKeyOf(item));
  const delegated = stalestFirst.filter(needsAgent).slice(0, Math.max(0, assignments));

  const updates = stalestFirst.map((entry) => {
    const key = scopeKeyOf(entry.item);
    const group = debt.groups.get(key);
    const newFindings = group && !backlog.declined.has(key) ? unclaimed(day, group) : [];
    return updateIssue(context, debt, entry, newFindings, delegated.includes(entry));
  });
  return (await Promise.all(updates)).filter((update) => update !== undefined);
}

/** The findings that are in no item, and need a person. Whoever wrote a disable comment has looked at its finding. */
function unclaimed({ backlog: { covered }, awaitingFix, harmless }: Day, { findings }: Group): Diagnostic[] {
  return findings.filter(
    (one) =>
      !isCommented(one) &&
      ![covered.issue, covered.pull_request, awaitingFix, harmless].some((set) => set.has(one)),
  );
}
