import type { Diagnostic } from "../../checkout/scan/result.ts";
import { allowance } from "../../plans/contract.ts";
import type { IntentOf, OutputIntent } from "../../plans/intents.ts";
import { plural } from "../../prompts/markdown.ts";
import type { MissionContext } from "../mission.ts";
import { availableGroups, nextPart, openItems, type Backlog, type TrackedItem } from "./backlog.ts";
import { byValue, scopeKey, type Debt, type Group } from "./debt.ts";
import { issueText, type IssueSetting } from "./issue-text.ts";
import { capsOf } from "./caps.ts";
import { inSourceOrder } from "./progress.ts";
import { evidenceIds, fitsRecord, inBatches, trackFiles, type ItemRecord } from "./record.ts";

export type IssueContext = IssueSetting &
  Pick<MissionContext, "items" | "settings" | "contract" | "capabilities" | "date">;

export interface Planned {
  intents: OutputIntent[];
  /** Evidence ids of the findings that these intents put in an item for the first time. */
  assigned: string[];
}

/** What a fix pull request, open or proposed today, will take care of. */
export interface PendingFixes {
  count: number;
  scopeKeys: ReadonlySet<string>;
}

const ISSUE_FILES = 25;

/** Closes, updates, files and delegates issues. It only computes. */
export function planIssues(
  context: IssueContext,
  debt: Debt,
  backlog: Backlog,
  fixes: PendingFixes,
): Planned {
  if (!context.capabilities.issues) return { intents: [], assigned: [] };
  const caps = capsOf(context);
  const unclaimed = (group: Group): Diagnostic[] => {
    const beingFixed = fixes.scopeKeys.has(scopeKey(group));
    const { issue, pull_request } = backlog.covered;
    return group.findings.filter(
      (finding) => !issue.has(finding) && !pull_request.has(finding) && !(beingFixed && finding.fix),
    );
  };

  // After a failed scan, an issue's counts could only be wrong.
  const current = backlog.tracked.filter(
    ({ item }) => item.kind === "issue" && item.state === "open" && debt.scan.verdict !== "failed",
  );
  const isDone = ({ progress }: TrackedItem): boolean =>
    progress.open.length + progress.silenced.length === 0;
  const closes = current
    .filter(isDone)
    .slice(0, allowance(context.contract, "close_issue"))
    .map((entry) => closeIssue(context, entry));

  // A place stays free for the next fix, or issues would shut fixes out for good.
  const keptForFixes = Math.max(fixes.count, caps.openFixes > 0 && caps.open > 1 ? 1 : 0);
  const room = caps.open - keptForFixes - openItems(context.items, "issue").length + closes.length;
  const waiting = availableGroups(debt, backlog, context.items, "issue")
    .map((group) => ({ ...group, findings: unclaimed(group) }))
    .filter(({ findings }) => findings.length > 0);
  const chosen = handWorkFirst(byValue(waiting, debt.scan)).slice(
    0,
    Math.max(0, Math.min(room, allowance(context.contract, "create_issue"))),
  );
  const plans = chosen.map((group, index) =>
    createIssue(context, debt, group, index < caps.assignments ? `aw_debt${index}` : undefined),
  );

  let assignments = caps.assignments - chosen.length;
  const updates: Planned[] = [];
  for (const entry of current
    .filter((other) => !isDone(other))
    .sort((a, b) => a.record.date.localeCompare(b.record.date))) {
    if (updates.length >= allowance(context.contract, "update_issue")) break;
    const group = debt.groups.get(entry.item.key);
    const newcomers = group && !backlog.declined.has(entry.item.key) ? unclaimed(group) : [];
    const { item, record, progress } = entry;
    const idle =
      progress.open.length > 0 && !progress.open.some((finding) => backlog.covered.pull_request.has(finding));
    const delegate = idle && !item.assignedToAgent && !record.delegated && assignments-- > 0;
    const update = updateIssue(context, debt, entry, newcomers, delegate);
    if (update) updates.push(update);
  }

  const all = [...updates, ...plans];
  return {
    intents: [...closes, ...all.flatMap(({ intents }) => intents)],
    assigned: all.flatMap(({ assigned }) => assigned),
  };
}

/** Groups that an autofix can clear come last: a pull request will usually reach them. */
function handWorkFirst(groups: readonly Group[]): Group[] {
  const byHand = ({ findings }: Group): number => Number(findings.some(({ fix }) => !fix));
  return groups.toSorted((a, b) => byHand(b) - byHand(a));
}

/** With a temporary id, the issue also goes to an agent. */
function createIssue(
  context: IssueContext,
  debt: Debt,
  group: Group,
  temporaryId: string | undefined,
): Planned {
  const { rule, owner } = group;
  const size = capsOf(context).issueSize;
  const open = (inBatches(group.findings, { findings: size, files: ISSUE_FILES })[0] ?? []).slice(0, size);
  const record: ItemRecord = {
    version: 1,
    rule,
    owner,
    part: nextPart(context.items, "issue", group),
    date: context.date,
    commit: context.commit,
    files: trackFiles(debt, rule, open),
    ...(temporaryId && { delegated: true }),
  };
  const { digest, ...text } = issueText(record, { open, fixed: [], silenced: [] }, debt, context);
  const create: IntentOf<"create_issue"> = {
    type: "create_issue",
    key: scopeKey(group),
    ...text,
    data: { ...record, digest },
  };
  return {
    intents: temporaryId
      ? [
          { ...create, temporary_id: temporaryId },
          { type: "assign_to_agent", issue_number: temporaryId },
        ]
      : [create],
    assigned: evidenceIds(record.files),
  };
}

function updateIssue(
  context: IssueContext,
  debt: Debt,
  { item, record, progress }: TrackedItem,
  newcomers: readonly Diagnostic[],
  delegate: boolean,
): Planned | undefined {
  // Newcomers join only if all of them fit, so that a large group's issue can ever be finished.
  const added = trackFiles(debt, record.rule, newcomers);
  const grows =
    !item.assignedToAgent &&
    evidenceIds(record.files).length + newcomers.length <= capsOf(context).issueSize &&
    fitsRecord([...record.files, ...added]);
  const files = grows ? withAdded(record.files, added) : record.files;
  const open = grows ? inSourceOrder([...progress.open, ...newcomers]) : progress.open;

  const { digest, ...text } = issueText(record, { ...progress, open }, debt, context);
  if (digest === record.digest && !delegate) return undefined;
  const data = { ...record, files, digest, date: context.date, ...(delegate && { delegated: true }) };
  const intents: OutputIntent[] = [{ type: "update_issue", issue_number: item.number, ...text, data }];
  if (delegate) intents.push({ type: "assign_to_agent", issue_number: item.number });
  return { intents, assigned: grows ? evidenceIds(added) : [] };
}

function withAdded(files: ItemRecord["files"], added: ItemRecord["files"]): ItemRecord["files"] {
  const merged = new Map(files.map((tracked) => [tracked.file, tracked]));
  for (const more of added) {
    const known = merged.get(more.file);
    const others = Math.max(0, (known?.others ?? 0) - more.identities.length);
    merged.set(
      more.file,
      known ? { ...known, others, identities: [...known.identities, ...more.identities] } : more,
    );
  }
  return [...merged.values()];
}

function closeIssue({ commit, date }: IssueContext, { item, record, progress }: TrackedItem): OutputIntent {
  return {
    type: "close_issue",
    issue_number: item.number,
    body: `A scan of commit ${commit.slice(0, 12)} shows this issue's ${plural(progress.fixed.length, "finding")} gone, and none silenced.`,
    data: { ...record, date, resolved: true },
  };
}
