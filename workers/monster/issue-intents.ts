import type { Diagnostic } from "../../checkout/scan/result.ts";
import type { MonsterEvidence } from "./evidence.ts";
import type { IntentOf, OutputIntent } from "../../plans/intents.ts";
import { plural } from "../../prompts/markdown.ts";
import type { MissionContext } from "../mission.ts";
import { itemKey, nextPart, type TrackedItem } from "./backlog.ts";
import { capsOf } from "./caps.ts";
import { inSourceOrder, type Debt, type Group } from "./debt.ts";
import { issueText, type IssueSetting } from "./issue-text.ts";
import { weightiestFirst } from "./ranking.ts";
import {
  evidenceIds,
  fitsRecord,
  inBatches,
  optionsDigest,
  trackFiles,
  withFixed,
  type ItemRecord,
  type TrackedFile,
} from "./record.ts";

export type IssueContext = IssueSetting &
  Pick<MissionContext, "items" | "settings" | "contract" | "capabilities" | "date">;

export interface Planned {
  intents: OutputIntent[];
  /** Evidence ids of the findings that these intents put in an item for the first time. */
  assigned: MonsterEvidence["assigned"];
}

const ISSUE_FILES = 25;

/** As many of these findings as one issue holds, from the files that matter most. */
function firstPart(context: IssueContext, debt: Debt, findings: readonly Diagnostic[]): Diagnostic[] {
  const size = capsOf(context).issueSize;
  const [first = []] = inBatches(weightiestFirst(findings, debt), { findings: size, files: ISSUE_FILES });
  return inSourceOrder(first.slice(0, size));
}

/** With a temporary id, the issue also goes to an agent. */
export async function createIssue(
  context: IssueContext,
  debt: Debt,
  group: Group,
  temporaryId: string | undefined,
): Promise<Planned> {
  const { rule, owner } = group;
  const open = firstPart(context, debt, group.findings);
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
  const { digest, title, body } = issueText(record, { open, fixed: [], silenced: [] }, debt, context);
  const key = itemKey(context.items, "issue", group);
  const create: IntentOf<"create_issue"> = {
    type: "create_issue",
    key,
    title,
    body: await body(),
    data: { ...record, digest },
  };
  return {
    intents: temporaryId
      ? [
          { ...create, temporary_id: temporaryId },
          { type: "assign_to_agent", issue_number: temporaryId },
        ]
      : [create],
    assigned: [{ item: key, fingerprints: evidenceIds(record.files) }],
  };
}

export async function updateIssue(
  context: IssueContext,
  debt: Debt,
  { item, record, progress }: TrackedItem,
  newFindings: readonly Diagnostic[],
  delegate: boolean,
): Promise<Planned | undefined> {
  // Add new findings only if all of them fit. Otherwise a large group would refill its issue for ever.
  const added = trackFiles(debt, record.rule, newFindings).map((tracked) => ({
    ...tracked,
    commit: context.commit,
  }));
  const grows =
    !item.assignedToAgent &&
    evidenceIds(record.files).length + newFindings.length <= capsOf(context).issueSize &&
    fitsRecord([...record.files, ...added]);
  const known = withFixed(record.files, progress.fixed).map((tracked) =>
    withTodaysOptions(debt, record.rule, tracked),
  );
  const files = grows ? withAdded(known, added) : known;
  const open = grows ? inSourceOrder([...progress.open, ...newFindings]) : progress.open;
  if (open.length + progress.silenced.length === 0) return undefined;

  const { digest, title, body } = issueText(record, { ...progress, open }, debt, context);
  const sameOptions = known.every(({ options }, index) => options === record.files[index]?.options);
  const silencedOn = open.length > 0 ? undefined : (record.silencedOn ?? context.date);
  if (digest === record.digest && silencedOn === record.silencedOn && sameOptions && !delegate)
    return undefined;
  const data: ItemRecord = {
    ...record,
    files,
    digest,
    silencedOn,
    date: context.date,
    ...(delegate && { delegated: true }),
  };
  const intents: OutputIntent[] = [
    { type: "update_issue", issue_number: item.number, title, body: await body(), data },
  ];
  if (delegate) intents.push({ type: "assign_to_agent", issue_number: item.number });
  return {
    intents,
    assigned: grows && added.length > 0 ? [{ item: item.number, fingerprints: evidenceIds(added) }] : [],
  };
}

/** Records today's options if the file's findings all remain, so that later fixes do not count as silenced. */
function withTodaysOptions(debt: Debt, rule: string, tracked: TrackedFile): TrackedFile {
  const reported = new Set(debt.uncommented(rule, tracked.file).map(({ identity }) => identity));
  const intact = tracked.identities.every((identity) => reported.has(identity));
  return intact ? { ...tracked, options: optionsDigest(debt, rule, tracked.file) } : tracked;
}

function withAdded(files: readonly TrackedFile[], added: readonly TrackedFile[]): TrackedFile[] {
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

export function closeIssue(
  { commit, date }: IssueContext,
  { item, record, progress }: TrackedItem,
): OutputIntent {
  return {
    type: "close_issue",
    issue_number: item.number,
    body: `A scan of commit ${commit.slice(0, 12)} shows this issue's ${plural(progress.fixed.length, "finding")} gone, and none silenced.`,
    data: { ...record, date, resolved: true },
  };
}

/** Closes a fix that has nothing left to fix, or an issue of which only silenced, unlinted or unexplained findings are left. */
export function withdraw(
  { commit, date }: Pick<IssueContext, "commit" | "date">,
  { item, record, isStale, progress: { open, fixed, silenced, outOfScope, unexplained } }: TrackedItem,
): OutputIntent {
  const scan = `a scan of commit ${commit.slice(0, 12)}`;
  const outside = outOfScope.length > 0 ? `, ${outOfScope.length} in files that you do not lint` : "";
  const unclear = unexplained.length > 0 ? `, ${unexplained.length} that may be either` : "";
  const counts = `${fixed.length} fixed, ${silenced.length} silenced${unclear}${outside}`;
  const unfixed = silenced.length + outOfScope.length;
  const what =
    item.kind === "issue"
      ? `Closed${unfixed > 0 ? " without a full fix" : ""}: ${scan} reports none of these findings`
      : `This fix is obsolete: ${scan} reports none of its findings`;
  const outdated = isStale
    ? `it has conflicts with commit ${commit.slice(0, 12)}. A new fix will take the findings that remain`
    : `${scan} finds its findings in a suppressions file, which it does not prune. A new fix will`;
  return {
    type: "close_issue",
    issue_number: item.number,
    obsolete: true,
    body:
      open.length > 0
        ? `This fix is out of date: ${outdated}.`
        : `${what} (${counts}). New findings of the rule are still taken up.`,
    data: {
      ...record,
      date,
      resolved: open.length + unfixed + unexplained.length === 0,
      withdrawn: true,
    },
  };
}
