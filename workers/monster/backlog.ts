import type { Diagnostic } from "../../checkout/scan/result.ts";
import { dayNumber } from "../../plans/date.ts";
import type { Item, ItemKind } from "../../plans/items.ts";
import { matches } from "../../plans/schema.ts";
import type { MissionContext } from "../mission.ts";
import { scopeKey, type Debt, type Group, type Scope } from "./debt.ts";
import { openHistory, renamesOnly } from "./moves.ts";
import { progressOf, type Progress } from "./progress.ts";
import { ItemRecord } from "./record.ts";
import { ruleMatcher } from "./rule-matcher.ts";

export interface TrackedItem {
  item: Item;
  record: ItemRecord;
  progress: Progress;
  /** Whether it is open, or was written within `RECENT_DAYS`. */
  recent: boolean;
}

/** The items filed earlier, compared with today's scan. */
export interface Backlog {
  tracked: TrackedItem[];
  /** Scope keys that get no new item, each with the reason. */
  declined: Map<string, string>;
  /** Findings that are already in an item of this kind. */
  covered: Record<"issue" | "pull_request", Set<Diagnostic>>;
}

/** How long a closed item's findings stay in the evidence. Graders need 30 days. */
const RECENT_DAYS = 35;

export async function readBacklog(context: MissionContext, debt: Debt): Promise<Backlog> {
  const { items, settings } = context;
  const tracked = await trackItems(context, debt);
  const backlog: Backlog = {
    tracked,
    declined: new Map(),
    covered: { issue: new Set(), pull_request: new Set() },
  };
  for (const item of items) {
    if (item.state === "rejected" || item.state === "expired")
      backlog.declined.set(item.key, `${item.state} in #${item.number}`);
  }
  for (const entry of tracked) noteItem(backlog, entry, debt);

  const isSkipped = ruleMatcher(settings.monster?.["skip-rules"]);
  for (const [key, { rule }] of debt.groups)
    if (isSkipped(rule)) backlog.declined.set(key, "skipped in the settings");
  return backlog;
}

async function trackItems(
  { items, source, commit, date }: MissionContext,
  debt: Debt,
): Promise<TrackedItem[]> {
  const movesSince = await openHistory(source.root, commit);
  const tracked: TrackedItem[] = [];
  for (const item of items) {
    const record = item.data;
    if (!matches(ItemRecord, record)) continue;
    const recent = item.state === "open" || dayNumber(date) - dayNumber(record.date) <= RECENT_DAYS;
    const moves = await movesSince(recent ? record.commit : undefined);
    // For a finished item, follow only renames: the same mistake in a new file is new debt.
    const finished = item.state === "merged" || (item.state === "completed" && record.resolved);
    const progress = progressOf(record, debt, finished ? renamesOnly(moves) : moves);
    tracked.push({ item, record, recent, progress });
  }
  return tracked;
}

function noteItem({ declined, covered }: Backlog, { item, record, progress }: TrackedItem, debt: Debt): void {
  if (item.state === "open") {
    for (const finding of progress.open)
      covered[item.kind === "issue" ? "issue" : "pull_request"].add(finding);
    return;
  }
  if (item.state === "completed" && record.resolved) return;

  // A person closed or merged it. Filing the same findings again would be a duplicate, or would undo a revert.
  const identities = new Set(record.files.flatMap((file) => file.identities));
  const unchanged = progress.open.filter(({ identity }) => identities.has(identity));
  for (const finding of unchanged) Object.values(covered).forEach((findings) => findings.add(finding));

  const saidNo = item.state === "rejected" || item.state === "expired";
  const nothingDone =
    progress.open.length === record.files.flatMap((file) => file.identities).length && unchanged.length > 0;
  if (!saidNo && !nothingDone) return;
  const reason = saidNo
    ? `${item.state} in #${item.number}`
    : `#${item.number} is ${item.state}, but its findings remain`;
  for (const scope of scopesNow(record, progress, debt)) declined.set(scopeKey(scope), reason);
}

/** An item's scope follows its findings when CODEOWNERS hands all of them to someone else. */
function scopesNow({ rule, owner }: Scope, { open }: Pick<Progress, "open">, debt: Debt): Scope[] {
  const owners = new Set(open.map(({ file }) => debt.ownerOf(file)));
  return (owners.size === 0 || owners.has(owner) ? [owner] : [...owners]).map((now) => ({
    rule,
    owner: now,
  }));
}

/** Whether this is an open pull request whose findings are all gone. It blocks no other work. */
export function isObsolete({ item, progress: { open, fixed, silenced } }: TrackedItem): boolean {
  const allGone = open.length === 0 && fixed.length + silenced.length > 0;
  return item.kind === "pull_request" && item.state === "open" && allGone;
}

export function openItems(items: readonly Item[], kind: ItemKind): Item[] {
  return items.filter((item) => item.kind === kind && item.state === "open");
}

/** The groups that may get a new item of this kind. */
export function availableGroups(
  debt: Debt,
  backlog: Backlog,
  items: readonly Item[],
  kind: ItemKind,
): Group[] {
  const busy = new Set(openItems(items, kind).map(({ key }) => key));
  for (const { item, record, progress } of backlog.tracked) {
    if (item.kind === kind && item.state === "open")
      scopesNow(record, progress, debt).forEach((scope) => busy.add(scopeKey(scope)));
  }
  return [...debt.groups]
    .filter(([key]) => !busy.has(key) && !backlog.declined.has(key))
    .map(([, group]) => group);
}

export function nextPart(items: readonly Item[], kind: ItemKind, scope: Scope): number {
  const key = scopeKey(scope);
  return items.filter((item) => item.kind === kind && item.key === key).length + 1;
}
