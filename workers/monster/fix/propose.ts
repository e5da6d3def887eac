import { dayNumber } from "../../../plans/date.ts";
import { groupBy } from "../../../plans/group-by.ts";
import type { IntentOf } from "../../../plans/intents.ts";
import { shorten } from "../../../prompts/markdown.ts";
import { render } from "../../../prompts/render.ts";
import type { MissionContext } from "../../mission.ts";
import { availableGroups, isObsolete, nextPart, openItems, type Backlog } from "../backlog.ts";
import { capsOf } from "../caps.ts";
import { byValue, scopeKey, type Debt, type Group } from "../debt.ts";
import { evidenceIds, inBatches, trackFiles, type ItemRecord } from "../record.ts";
import { describeScope, fitBody, titleCount, titleSuffix } from "../wording.ts";
import { autofix, fixPolicy, type Autofix } from "./autofix.ts";
import { isFixablePath } from "../../silencing.ts";
import { verifyFix, type FixVerdict } from "./verify.ts";

export type FixOutcome =
  | { kind: "proposed"; intent: IntentOf<"create_pull_request">; assigned: string[] }
  | { kind: "refused"; reason: string }
  | { kind: "none" };

/** Also the most that one record tracks. */
const FIX_FINDINGS = 300;

/** Today's fix pull request: the most valuable batch of one rule's autofixes that passes the gate. */
export async function proposeFix(context: MissionContext, debt: Debt, backlog: Backlog): Promise<FixOutcome> {
  // The gate scans again, which is pointless if ESLint cannot get through the repository.
  const cutShort = debt.scan.unknown.some(({ reason }) => reason === "not_reached");
  if (cutShort || !hasRoom(context, backlog)) return { kind: "none" };
  const { settings } = context;
  const prunedByOpenFixes = backlog.tracked.flatMap(({ item, record }) =>
    item.state === "open" ? (record.pruned ?? []) : [],
  );
  let outcome: FixOutcome = { kind: "none" };
  for (const batch of attemptsFor(context.date, fixableBatches(context, debt, backlog))) {
    context.progress(`Trying the autofix of ${batch.rule}`);
    const copy = await context.checkout();
    const files = new Set(batch.findings.map(({ file }) => file));
    const { changed, followUps } = await autofix(copy, settings, debt, {
      ruleId: batch.rule,
      files: [...files],
    });
    const verdict = await verifyFix(copy, changed, {
      commit: context.commit,
      base: debt.scan,
      settings,
      allowed: files,
      progress: context.progress,
    });
    if (verdict.kind === "refused") {
      if (outcome.kind === "none")
        outcome = { kind: "refused", reason: `the autofix of ${batch.rule} ${verdict.reason}` };
    } else if (!verdict.pruned.some((file) => prunedByOpenFixes.includes(file))) {
      const proposal = pullRequest(context, debt, batch, verdict, followUps);
      if (proposal) return proposal;
    }
  }
  return outcome;
}

function hasRoom(context: MissionContext, { tracked }: Backlog): boolean {
  const caps = capsOf(context);
  const openFixes = openItems(context.items, "pull_request").length;
  const proposedToday = tracked.some(
    ({ item, record }) => item.kind === "pull_request" && record.date === context.date,
  );
  return (
    !proposedToday &&
    openFixes < caps.openFixes &&
    openFixes + openItems(context.items, "issue").length < caps.open
  );
}

/** Each group's batches, the most valuable group first. */
function fixableBatches(context: MissionContext, debt: Debt, backlog: Backlog): Group[][] {
  const mayFix = fixPolicy(context.settings);
  // Two changes to one file would conflict.
  const busyFiles = new Set(
    backlog.tracked
      .filter(({ item }) => item.state === "open" && (item.kind === "pull_request" || item.assignedToAgent))
      .filter((entry) => !isObsolete(entry))
      .flatMap(({ record, progress }) => [...record.files, ...progress.open].map(({ file }) => file)),
  );
  const fixable = availableGroups(debt, backlog, context.items, "pull_request")
    .filter(({ rule }) => mayFix(rule))
    .map((group) => {
      // An autofix takes a whole file, so one finding that a person turned down rules its file out.
      const turnedDown = new Set(
        group.findings.filter((finding) => backlog.covered.pull_request.has(finding)).map(({ file }) => file),
      );
      const findings = group.findings.filter(
        ({ ruleId, fix, file }) =>
          ruleId && fix && !busyFiles.has(file) && !turnedDown.has(file) && isFixablePath(file),
      );
      return { ...group, findings };
    });
  const size = { findings: FIX_FINDINGS, files: capsOf(context).fixFiles };
  return byValue(fixable, debt.scan).map((group) =>
    inBatches(group.findings, size).map((findings) => ({ ...group, findings })),
  );
}

/** The best batch, another group's and any other. The last two rotate daily, so that failures starve nothing. */
function attemptsFor(date: string, groups: Group[][]): Group[] {
  const ofTheDay = (batches: Group[]): Group | undefined => batches[dayNumber(date) % batches.length];
  const [best, ...otherFirsts] = groups.flatMap((batches) => batches.slice(0, 1));
  const second = ofTheDay(otherFirsts);
  const third = ofTheDay(groups.flat().filter((batch) => batch !== best && batch !== second));
  return [best, second, third].filter((batch) => batch !== undefined);
}

function pullRequest(
  { commit, date, items, settings }: MissionContext,
  debt: Debt,
  batch: Group,
  { patch, pruned, leftOut, ...verdict }: FixVerdict & { kind: "verified" },
  followUps: Autofix["followUps"],
): FixOutcome | undefined {
  const { rule, owner } = batch;
  const removed = verdict.removed.filter(({ ruleId }) => ruleId === rule);
  if (removed.length === 0) return undefined;
  const key = scopeKey(batch);
  const total = debt.groups.get(key)?.findings.length ?? removed.length;
  const part = nextPart(items, "pull_request", batch);
  const files = trackFiles(debt, rule, removed.slice(0, FIX_FINDINGS));
  const data: ItemRecord = { version: 1, rule, owner, part, date, commit, files, pruned };

  const values = {
    ...describeScope(debt, rule, [owner]),
    commit: commit.slice(0, 12),
    removed: removed.length,
    total,
    pruned,
    files: [...groupBy(removed, ({ file }) => file)].map(([file, own]) => ({ file, count: own.length })),
    followUps: followUps.filter((other) => removed.some(({ file }) => other.files.includes(file))),
    checks: settings.monster?.checks ?? [],
  };
  const intent: IntentOf<"create_pull_request"> = {
    type: "create_pull_request",
    key,
    title: `Autofix ${titleCount(rule, removed.length, total)}${titleSuffix(batch, part)}`,
    body: fitBody(leftOut, (shown) =>
      render("monster/fix", {
        ...values,
        leftOut: shown.map(({ file, reason }) => ({ file, reason: shorten(reason, 300) })),
      }),
    ),
    branch: `fix-${rule.replace(/\W+/g, "-").replace(/^-/, "").slice(0, 80)}`,
    base_commit: commit,
    patch,
    data,
  };
  return { kind: "proposed", intent, assigned: evidenceIds(files) };
}
