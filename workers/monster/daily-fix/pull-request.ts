import { DIRECTIVES, ruleOf, type Diagnostic } from "../../../checkout/scan/result.ts";
import { groupBy } from "../../../plans/group-by.ts";
import { limits, type IntentOf } from "../../../plans/intents.ts";
import { inlineCode, plural, shorten } from "../../../prompts/markdown.ts";
import { render } from "../../../prompts/render.ts";
import type { MissionContext } from "../../mission.ts";
import { itemKey, nextPart } from "../backlog.ts";
import { abbreviate, isCommented, isDecided, isInFile, isSuppressed, scopeKey, type Debt } from "../debt.ts";
import type { Fixes, StagePatch } from "../fix/engine.ts";
import type { Version } from "../fix/job.ts";
import { fileRows } from "../fix/tally.ts";
import { evidenceIds, fileHash, trackFiles, type ItemRecord, type TrackedFile } from "../record.ts";
import { branchWords, describeScope, fitBody, titleCount, titleSuffix } from "../wording.ts";
import type { Batch } from "./batches.ts";

export interface Proposed {
  kind: "proposed";
  intent: IntentOf<"create_pull_request">;
  /** The evidence ids of the findings that its record follows. */
  assigned: string[];
  /** All that it removes. */
  findings: Diagnostic[];
  versions: Version[];
}

const LISTED_FILES = 60;
const LISTED_LEFT = 30;
const PLACES_OF_A_REASON = 3;
const NAMED_RULES = 2;

/** Undefined if the fixes remove none of the batch's rules' findings. */
export function pullRequestFor(
  { commit, date, items, settings }: MissionContext,
  debt: Debt,
  batch: Batch,
  fixes: Fixes,
): Proposed | undefined {
  const { owner } = batch;
  const [{ patch, pruned, versions }] = fixes.patches as [StagePatch];
  const removed = fixes.comparison.removed();
  const byRule = [...groupBy(removed, ruleOf)].sort(([, a], [, b]) => b.length - a.length);
  // Another rule's findings can go with dead code. They are listed, but a no to this fix is no answer about them.
  const own = byRule.filter(([rule]) => batch.rules.includes(rule));
  const rules = own.map(([rule]) => rule);
  const [rule] = rules;
  if (rule === undefined) return undefined;

  const changed = fileRows(versions);
  const part = nextPart(items, "pull_request", { rule, owner });
  const data: ItemRecord = {
    ...{ version: 1, rule, owner, part, date, commit, pruned, files: [] },
    ...(rules.length > 1 && { rules }),
    changed: changed.map(({ file }) => fileHash(file)).join(" "),
  };
  data.files = sampleFor(data, debt, own);

  const totalOf = (name: string, count: number): number =>
    Math.max(count, debt.groups.get(scopeKey({ rule: name, owner }))?.findings.length ?? 0);
  const count = own.reduce((sum, [, { length }]) => sum + length, 0);
  const counts = groupBy(removed, ({ file }) => file);
  const edits = versions.flatMap((version) => version.edits);
  const left = fixes.left.filter((one) => rules.includes(one.rule) && counts.has(one.file));
  const leftOut = [...groupBy(left, ({ refused, reason }) => (refused ? `its fix ${reason}` : reason))]
    .map(([reason, own]) => ({
      reason: shorten(reason, 300),
      count: own.length,
      places: own.slice(0, PLACES_OF_A_REASON).map(({ file, line }) => `${file}:${line}`),
      hasMore: own.length > PLACES_OF_A_REASON,
    }))
    .sort((a, b) => b.count - a.count);
  const values = {
    ...describeScope(debt, rule, [owner]),
    commit: commit.slice(0, 12),
    removed: removed.length,
    fileCount: changed.length,
    isOneRule: rules.length === 1,
    rules: byRule.map(([name, findings]) => ({
      rule: abbreviate(name, 200),
      open: findings.filter((finding) => !isSuppressed(finding)).length,
      suppressed: findings.filter(isSuppressed).length,
      left: totalOf(name, findings.length) - findings.length,
      isSideEffect: !rules.includes(name),
    })),
    decided: debt.scan.suppressedDiagnostics.filter(
      (one) => isDecided(one) && rules.includes(ruleOf(one)) && debt.ownerOf(one.file) === owner,
    ).length,
    inFile: removed.filter(isInFile).length,
    commented: removed.filter(isCommented).length,
    pruned,
    followUps: [...new Set(edits.flatMap((edit) => (edit.followUp ? edit.rule : [])))].filter(
      (name) => !rules.includes(name) && name !== DIRECTIVES,
    ),
    has: Object.fromEntries(edits.map(({ basis }) => [basis, true])),
    typeScript: changed.find(({ checkedBy }) => checkedBy)?.checkedBy,
    checks: settings.monster?.checks ?? [],
  };
  // The files that need the closest reading come first.
  const files = changed
    .map((row) => ({ ...row, count: counts.get(row.file)?.length ?? 0 }))
    .sort((a, b) => Number(a.bases === "same program") - Number(b.bases === "same program"));
  const subject =
    rules.length > 1 ? titleOfSeveral(count, rules) : titleCount(rule, count, totalOf(rule, count));
  const intent: IntentOf<"create_pull_request"> = {
    type: "create_pull_request",
    key: itemKey(items, "pull_request", { rule, owner }),
    title: `Autofix ${subject}${titleSuffix({ rule, owner }, part)}`,
    body: fitBody(files.slice(0, LISTED_FILES), (shown) => {
      const listed = leftOut.slice(0, shown.length > 0 ? LISTED_LEFT : 0);
      const more = {
        moreFiles: files.length - shown.length,
        moreLeft: listed.reduce((rest, row) => rest - row.count, left.length),
      };
      return render("monster/fix", { ...values, ...more, files: shown, leftOut: listed });
    }),
    branch: `fix-${branchWords(rule)}`,
    base_commit: commit,
    patch,
    data,
  };
  return { kind: "proposed", intent, assigned: evidenceIds(data.files), findings: removed, versions };
}

function titleOfSeveral(count: number, rules: readonly string[]): string {
  const room = 90;
  const first = rules.slice(0, NAMED_RULES);
  // One whole name says more than two that are cut.
  const shown = first.join("").length <= room ? first : first.slice(0, 1);
  const named = shown.map((rule) => inlineCode(abbreviate(rule, room)));
  const others = rules.length - named.length;
  const list = others > 0 ? `${named.join(", ")} and ${plural(others, "more rule")}` : named.join(" and ");
  return `${plural(count, "finding")} of ${list}`;
}

const SAMPLED_PER_FILE = 300;
/** Later writes add a few fields to a record. */
const SPARE_BYTES = 200;

/** As many of the findings as the record has room for, from each rule in turn. */
function sampleFor(record: ItemRecord, debt: Debt, byRule: readonly [string, Diagnostic[]][]): TrackedFile[] {
  const inTurns = byRule
    .flatMap(([rule, findings]) =>
      [...groupBy(findings, ({ file }) => file).values()].flatMap((own, turn) =>
        trackFiles(debt, rule, own.slice(0, SAMPLED_PER_FILE)).map((tracked) => ({
          tracked: rule === record.rule ? tracked : { ...tracked, rule },
          turn,
        })),
      ),
    )
    .sort((a, b) => a.turn - b.turn);
  const bytesOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value)) + 1;
  let room = limits.dataBytes - SPARE_BYTES - bytesOf(record);
  return inTurns.flatMap(({ tracked }) => {
    if (bytesOf(tracked) > room) return [];
    room -= bytesOf(tracked);
    return tracked;
  });
}
