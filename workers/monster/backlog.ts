import { ruleOf, type Diagnostic } from "../../checkout/scan/result.ts";
import { isDashboard } from "../../plans/dashboard.ts";
import { dayNumber } from "../../plans/date.ts";
import { groupBy } from "../../plans/group-by.ts";
import type { IntentOf } from "../../plans/intents.ts";
import type { Item, ItemKind } from "../../plans/items.ts";
import { matches } from "../../plans/schema.ts";
import type { MissionContext } from "../mission.ts";
import { isInFile, scopeKey, type Debt, type Group, type Scope } from "./debt.ts";
import { closeAsAsked, declinedBy, refusedBy } from "./declined.ts";
import { openHistory, renamesOnly, type History } from "./moves.ts";
import { followFindings, leaveUnjudged, type Progress } from "./progress.ts";
import { changesFile, ItemRecord, rulesOf } from "./record.ts";
import { ruleMatcher } from "./rule-matcher.ts";
import { nextFirst, readSteering, reasonOf, type Steering } from "./steering.ts";
import { settleVanished, type Unsettled } from "./vanished/settle.ts";
import { SILENCED_TITLE } from "./wording.ts";

export interface TrackedItem {
  item: Item;
  record: ItemRecord;
  progress: Progress;
  /** Whether it is open, or was written within `RECENT_DAYS`. */
  recent: boolean;
  /** An open fix with conflicts, which people have had time to look at. */
  isStale: boolean;
}

/** The items filed earlier, compared with today's scan. */
export interface Backlog {
  tracked: TrackedItem[];
  /** Scope keys that get no new item, each with the reason. */
  declined: Map<string, string>;
  /** Findings that are already in an item of this kind. */
  covered: Record<"issue" | "pull_request", Set<Diagnostic>>;
  steering: Steering;
  /** Findings under a no for some files or for a while. They are also in `covered`. */
  refused: Set<Diagnostic>;
  /** Closes the items that steering ends. `tracked` shows them withdrawn already. */
  closings: IntentOf<"close_issue">[];
}

/** How long a closed item's findings stay in the evidence. Graders need 30 days. */
const RECENT_DAYS = 35;
/** A busy file would otherwise get a new fix every day. */
const CONFLICT_DAYS = 7;

export const SKIPPED = "skipped in the settings";

/** `others` are settled along with the items, since that shares runs of ESLint. */
export async function readBacklog(
  context: MissionContext,
  debt: Debt,
  others: readonly Unsettled[] = [],
): Promise<Backlog> {
  const { items, settings, source, commit } = context;
  const history = await openHistory(source.root, commit);
  const tracked = await trackItems(context, debt, history, others);
  const backlog: Backlog = {
    tracked,
    declined: new Map(),
    covered: { issue: new Set(), pull_request: new Set() },
    steering: readSteering(context),
    refused: new Set(),
    closings: [],
  };
  for (const no of backlog.steering.noes) {
    const findings = await refusedBy(no, debt, history);
    for (const finding of findings) backlog.refused.add(finding);
    decline(backlog, debt, findings, reasonOf(no));
  }
  backlog.closings = closeAsAsked(context, backlog);
  for (const item of items) {
    if (isRefused(item) && !matches(ItemRecord, item.data))
      backlog.declined.set(item.key, `${item.state} in #${item.number}`);
  }
  for (const entry of tracked) {
    const { item, record, progress } = entry;
    if (item.state === "merged" && entry.recent) cover(backlog, await leftOutOfMerge(record, debt, history));
    const reason = noteItem(backlog, entry);
    if (!reason) continue;
    for (const rule of rulesOf(record)) {
      const findings = await declinedBy({ ...record, rule }, progress.open, debt, {
        root: source.root,
        history,
      });
      decline(backlog, debt, findings, reason);
    }
  }

  const isSkipped = ruleMatcher(settings.monster?.["skip-rules"]);
  for (const [key, { rule }] of debt.groups) if (isSkipped(rule)) backlog.declined.set(key, SKIPPED);
  return backlog;
}

async function trackItems(
  context: MissionContext,
  debt: Debt,
  history: History,
  others: readonly Unsettled[],
): Promise<TrackedItem[]> {
  const entries = [];
  for (const item of context.items) {
    const record = item.data;
    if (!matches(ItemRecord, record)) continue;
    const age = dayNumber(context.date) - dayNumber(record.date);
    const recent = item.state === "open" || age <= RECENT_DAYS;
    const isStale = Boolean(item.hasConflicts) && !record.withdrawn && age >= CONFLICT_DAYS;
    const moves = await history.movesSince(recent ? record.commit : undefined);
    // For a finished item, follow only renames: the same mistake in a new file is new debt.
    const finished = item.state === "merged" || (item.state === "completed" && record.resolved);
    const { progress, vanished } = followFindings(record, debt, finished ? renamesOnly(moves) : moves);
    // Judging costs runs of ESLint, and a withdrawn item's last verdict is in the evidence already.
    if (!recent || item.state === "withdrawn") leaveUnjudged({ progress, vanished });
    entries.push({ item, record, recent, isStale, progress, vanished, followsMoves: !finished });
  }
  await settleVanished(context, debt, history, [...entries, ...others]);
  return entries;
}

/** A record follows only a sample of a large fix, so a file that a person took out of it is known by being unchanged. */
async function leftOutOfMerge(record: ItemRecord, { groups }: Debt, history: History): Promise<Diagnostic[]> {
  const changes = record.changed === undefined ? undefined : await history.changesSince(record.commit);
  if (!changes) return [];
  const own = [...groups.values()].flatMap(({ rule, findings }) =>
    rulesOf(record).includes(rule) ? findings : [],
  );
  return [...groupBy(own, ({ file }) => file)].flatMap(([file, findings]) =>
    !changes.modified.has(file) && changesFile(record, file) ? findings : [],
  );
}

/** Keeps findings out of every new issue and fix. */
function cover({ covered }: Pick<Backlog, "covered">, findings: Iterable<Diagnostic>): void {
  for (const finding of findings) Object.values(covered).forEach((own) => own.add(finding));
}

export const isRefused = ({ state }: Item): boolean => state === "rejected" || state === "expired";

/** Notes the findings that are in an item. If it is a no to more than those, gives the reason. */
function noteItem({ covered }: Backlog, entry: TrackedItem): string | undefined {
  const { item, record, progress } = entry;
  if (item.state === "open") {
    for (const finding of isObsolete(entry) ? [] : progress.open)
      covered[item.kind === "issue" ? "issue" : "pull_request"].add(finding);
    return undefined;
  }
  // Closing a notice of silenced findings says nothing about the rule. Older records have only the title.
  const wasNotice = record.silencedOn !== undefined || item.title.startsWith(SILENCED_TITLE);
  if (wasNotice || item.state === "withdrawn" || (item.state === "completed" && record.resolved))
    return undefined;

  // A person closed or merged it. Filing the same findings again would be a duplicate, or would undo a revert.
  const identities = record.files.flatMap((file) => file.identities);
  const unchanged = progress.open.filter(({ identity }) => identities.includes(identity));
  cover({ covered }, unchanged);

  if (isRefused(item)) return `${item.state} in #${item.number}`;
  const nothingDone = progress.open.length === identities.length && unchanged.length > 0;
  return nothingDone ? `#${item.number} is ${item.state}, but its findings remain` : undefined;
}

function decline(
  { covered, declined }: Backlog,
  debt: Debt,
  findings: readonly Diagnostic[],
  reason: string,
): void {
  cover({ covered }, findings);
  const byScope = groupBy(findings, (finding) =>
    scopeKey({ rule: ruleOf(finding), owner: debt.ownerOf(finding.file) }),
  );
  for (const [key, own] of byScope)
    if (own.length === debt.groups.get(key)?.findings.length) declined.set(key, reason);
}

/** An item's scope follows its findings when CODEOWNERS hands all of them to someone else. */
function scopesNow(record: ItemRecord, { open }: Pick<Progress, "open">, debt: Debt): Scope[] {
  const owners = new Set(open.map(({ file }) => debt.ownerOf(file)));
  const now = owners.size === 0 || owners.has(record.owner) ? [record.owner] : [...owners];
  return rulesOf(record).flatMap((rule) => now.map((owner) => ({ rule, owner })));
}

/**
 * Whether this is an open pull request that should not be merged any more. It blocks no other work. It is stale,
 * or its findings are all gone, or have moved into a suppressions file that it does not prune, which would fail the lint.
 */
export function isObsolete({ item, record, progress, isStale }: TrackedItem): boolean {
  const { open, fixed, silenced, unknown, outOfScope, unexplained } = progress;
  const allGone =
    open.length + unknown.length === 0 &&
    fixed.length + silenced.length + outOfScope.length + unexplained.length > 0;
  const missesPruning = !record.pruned?.length && open.some(isInFile);
  return item.kind === "pull_request" && item.state === "open" && (allGone || missesPruning || isStale);
}

export const rulesFixedIn = ({ tracked }: Backlog): string[] =>
  tracked.flatMap(({ record, progress }) => (progress.fixed.length > 0 ? rulesOf(record) : []));

export function openItems(items: readonly Item[], kind: ItemKind): Item[] {
  return items.filter((item) => item.kind === kind && item.state === "open" && !isDashboard(item));
}

/** The groups that may get a new item of this kind. */
export function availableGroups(
  debt: Debt,
  backlog: Backlog,
  items: readonly Item[],
  kind: ItemKind,
): Group[] {
  const busy = new Set(openItems(items, kind).map(scopeKeyOf));
  for (const { item, record, progress } of backlog.tracked) {
    if (item.kind === kind && item.state === "open")
      scopesNow(record, progress, debt).forEach((scope) => busy.add(scopeKey(scope)));
  }
  const free = [...debt.groups].filter(([key]) => !busy.has(key) && !backlog.declined.has(key));
  return nextFirst(
    free.map(([, group]) => group),
    backlog.steering,
  );
}

export function nextPart(items: readonly Item[], kind: ItemKind, scope: Scope): number {
  const key = scopeKey(scope);
  return items.filter((item) => item.kind === kind && scopeKeyOf(item) === key).length + 1;
}

/** Delivery never files a refused key again, so the item that follows a refused notice, or a partial no, needs another. */
export function itemKey(items: readonly Item[], kind: ItemKind, scope: Scope): string {
  const key = scopeKey(scope);
  const isTaken = items.some((item) => item.kind === kind && item.key === key && isRefused(item));
  return isTaken ? `${key} (part ${nextPart(items, kind, scope)})` : key;
}

export const scopeKeyOf = ({ key }: Item): string => key.replace(/ \(part \d+\)$/, "");
