import { applyFixes } from "../../../checkout/scan/fix.ts";
import type { IntentOf } from "../../../plans/intents.ts";
import { shorten } from "../../../prompts/markdown.ts";
import { render } from "../../../prompts/render.ts";
import type { MissionContext } from "../../mission.ts";
import { availableGroups, nextPart, openItems, ruleMatcher, type Backlog } from "../backlog.ts";
import { capsOf } from "../caps.ts";
import { byValue, groupBy, scopeKey, type Debt, type Group } from "../debt.ts";
import { evidenceIds, inBatches, trackFiles, type ItemRecord } from "../record.ts";
import { describeScope, fitBody, titleCount, titleSuffix } from "../wording.ts";
import type { Checks } from "./checks.ts";
import { isFixablePath } from "./edit-guard.ts";
import { riskyFixes } from "./risky-fixes.ts";
import { verifyFix, type FixVerdict } from "./verify.ts";

export type FixOutcome =
  | { kind: "proposed"; intent: IntentOf<"create_pull_request">; assigned: string[] }
  | { kind: "refused"; reason: string }
  | { kind: "none" };

const ATTEMPTS = 3;
/** Also the most that one record tracks. */
const FIX_FINDINGS = 300;

/** Today's fix pull request: the most valuable batch of one rule's autofixes that passes the gate. */
export async function proposeFix(context: MissionContext, debt: Debt, backlog: Backlog): Promise<FixOutcome> {
  if (!hasRoom(context, backlog)) return { kind: "none" };
  const { settings } = context;
  const prunedByOpenFixes = backlog.tracked.flatMap(({ item, record }) =>
    item.state === "open" ? (record.pruned ?? []) : [],
  );
  let outcome: FixOutcome = { kind: "none" };
  let checks: Checks | undefined;
  for (const batch of attemptsFor(context.date, fixableBatches(context, debt, backlog))) {
    context.progress(`Trying the autofix of ${batch.rule}`);
    const copy = await context.checkout();
    const files = new Set(batch.findings.map(({ file }) => file));
    const { fixed } = await applyFixes(copy, settings.scan, { ruleId: batch.rule, files: [...files] });
    const verdict = await verifyFix(copy, fixed, { base: debt.scan, settings, allowed: files, checks });
    checks ??= verdict.checks;
    if (verdict.kind === "refused") {
      if (outcome.kind === "none")
        outcome = { kind: "refused", reason: `the autofix of ${batch.rule} ${verdict.reason}` };
    } else if (!verdict.pruned.some((file) => prunedByOpenFixes.includes(file))) {
      const proposal = pullRequest(context, debt, batch, verdict);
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

function fixableBatches(context: MissionContext, debt: Debt, backlog: Backlog): Group[] {
  const { monster = {} } = context.settings;
  const [isRisky, isTrusted, isDenied] = [
    ruleMatcher(riskyFixes),
    ruleMatcher(monster["trust-fixes"]),
    ruleMatcher(monster["never-fix"]),
  ];

  // Two changes to one file would conflict.
  const busyFiles = new Set(
    backlog.tracked
      .filter(({ item }) => item.state === "open" && (item.kind === "pull_request" || item.assignedToAgent))
      .flatMap(({ record, progress }) => [...record.files, ...progress.open].map(({ file }) => file)),
  );
  const fixable = availableGroups(debt, backlog, context.items, "pull_request")
    .filter(({ rule }) => !isDenied(rule) && (isTrusted(rule) || !isRisky(rule)))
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
  return byValue(fixable, debt.scan).flatMap((group) =>
    inBatches(group.findings, size).map((findings) => ({ ...group, findings })),
  );
}

/** The best batch, then others in daily rotation, so that ones that always fail cannot starve the rest. */
function attemptsFor(date: string, [best, ...rest]: Group[]): Group[] {
  const start = ((Date.parse(date) / 86_400_000) * (ATTEMPTS - 1)) % rest.length;
  const rotated = rest.length < ATTEMPTS ? rest : [...rest.slice(start), ...rest.slice(0, start)];
  return best ? [best, ...rotated].slice(0, ATTEMPTS) : [];
}

function pullRequest(
  { commit, date, items }: MissionContext,
  debt: Debt,
  batch: Group,
  { patch, pruned, checks, leftOut, ...verdict }: FixVerdict & { kind: "verified" },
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
    configured: checks.configured,
    unusable: checks.unusable,
    passed: checks.usable.map(({ command, base }) => ({
      command,
      typeErrors: base.kind === "failed" && base.typeErrors,
    })),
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
