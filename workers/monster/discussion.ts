import { Type } from "@sinclair/typebox";
import type { Diagnostic } from "../../checkout/scan/result.ts";
import { allowance } from "../../plans/contract.ts";
import { dayNumber, LONGEST_LEAP_DAYS } from "../../plans/date.ts";
import type { OutputIntent } from "../../plans/intents.ts";
import { matches } from "../../plans/schema.ts";
import { plural, shorten } from "../../prompts/markdown.ts";
import { render } from "../../prompts/render.ts";
import { capsOf } from "./caps.ts";
import { isCommented, isCountable, isInFile } from "./debt.ts";
import { countsOf, type Prospect } from "./evidence.ts";
import type { Day } from "./issues.ts";
import { digestOf } from "./record.ts";
import { fitBody } from "./wording.ts";

export const OVERVIEW_KEY = "lint-debt";
const TREND_POINTS = 30;
const LISTED_GROUPS = 150;
const SMALL_DEBT = 50;

const DiscussionRecord = Type.Object({
  version: Type.Literal(1),
  digest: Type.String(),
  trend: Type.Array(
    Type.Object({ date: Type.String(), findings: Type.Integer(), suppressed: Type.Integer() }),
  ),
});

/** Plans the overview discussion. It lists no open items, so filing one does not cause an update. */
export function planDiscussion(
  day: Day,
  silenced: number,
  prospectOf: (finding: Diagnostic) => Prospect,
): OutputIntent[] {
  const { context, debt, backlog, awaitingFix, awaitingConfig } = day;
  const { scan, groups, findings: all } = debt;
  if (!context.capabilities.discussions || allowance(context.contract, "create_discussion") === 0) return [];
  const earlier = context.items.filter((item) => item.kind === "discussion" && item.key === OVERVIEW_KEY);
  const current = earlier.find(({ state }) => state === "open");
  // A page would only repeat the pull requests that end a small debt. Disable comments alone get no issue either.
  const listed = all.filter((finding) => !isCommented(finding));
  const needsNoPerson = (finding: Diagnostic): boolean =>
    awaitingFix.has(finding) ||
    (backlog.covered.pull_request.has(finding) && !backlog.covered.issue.has(finding));
  const isEndingAnyway = listed.length <= SMALL_DEBT && listed.every(needsNoPerson);
  // Nor would a page say much of the code while most findings are the config's fault.
  const awaitsConfig =
    day.fixKeys.some((key) => key.startsWith("config:")) && awaitingConfig.size > listed.length / 2;
  if (!current && (earlier.length > 0 || isEndingAnyway || awaitsConfig)) return [];
  // A scan that failed without findings says nothing about the debt, so leave the discussion as it is.
  if (scan.verdict === "failed" && groups.size === 0) return [];
  const record = matches(DiscussionRecord, current?.data) ? current.data : undefined;

  const rows = [...groups].map(([key, { rule, owner, findings }]) => ({
    rule: shorten(rule, 200),
    owner: shorten(owner, 200),
    ...countsOf(findings, prospectOf),
    files: new Set(findings.map(({ file }) => file)).size,
    note: backlog.declined.get(key) ?? noteOn(day, findings),
  }));
  const { errors, warnings } = scan;
  const total = errors + warnings;
  const suppressed = all.length - total;
  // The order follows the history, and what is fixable is found out over days. Neither is worth a rewrite.
  const counts = rows.map(({ rule, owner, count, suppressed, note }) =>
    String([rule, owner, count, suppressed, note]),
  );
  const digest = digestOf([counts.sort(), errors, suppressed, scan.failures.map(({ code }) => code)]);
  if (digest === record?.digest) return [];

  // `--date` must not put the trend out of order: a mistyped year is dropped, and an earlier day counts as the last.
  let trend = (record?.trend ?? []).filter(
    ({ date }) => dayNumber(date) - dayNumber(context.date) <= LONGEST_LEAP_DAYS,
  );
  const last = trend.at(-1);
  const today = last && last.date > context.date ? last.date : context.date;
  if (isCountable(scan) && (last?.findings !== total || last.suppressed !== suppressed)) {
    const points = [
      ...trend.filter(({ date }) => date !== today),
      { date: today, findings: total, suppressed },
    ];
    // Keep the first point, so that the trend always shows the starting count.
    trend = points.filter((_, index) => index === 0 || index > points.length - TREND_POINTS);
  }

  const values = {
    total,
    errors,
    warnings,
    suppressed,
    inFile: all.filter(isInFile).length,
    commented: all.filter(isCommented).length,
    decided: scan.suppressed - suppressed,
    silenced,
    cause: shorten(scan.cause ?? "", 1000),
    maxOpen: capsOf(context).open,
    trend: trend.map((point, index) => ({
      ...point,
      change: signed(sizeOf(point) - sizeOf(trend[index - 1] ?? point)),
    })),
  };
  const body = fitBody(rows.slice(0, LISTED_GROUPS), (shown) =>
    render("monster/discussion", {
      ...values,
      rows: shown,
      unlistedGroups: rows.length - shown.length,
      unlistedFindings: shown.reduce((left, row) => left - row.count - row.suppressed, all.length),
    }),
  );
  const title = `Lint debt: ${scan.verdict === "failed" ? "at least " : ""}${plural(total, suppressed > 0 ? "open finding" : "finding")}${suppressed > 0 ? `, ${suppressed} suppressed` : ""}`;
  return [{ type: "create_discussion", key: OVERVIEW_KEY, title, body, data: { version: 1, digest, trend } }];
}

function noteOn(day: Day, findings: readonly Diagnostic[]): string | undefined {
  const forConfig = findings.filter((finding) => day.awaitingConfig.has(finding)).length;
  if (forConfig > 0) return `a change of config would end ${forConfig}`;
  const reasons = findings.flatMap((finding) => day.harmless.get(finding) ?? []);
  const which = reasons.length < findings.length ? ` for ${reasons.length}` : "";
  return reasons[0] && `${reasons[0]}: no issue${which} unless you ask`;
}

/** Moving findings into a suppressions file changes nothing. */
const sizeOf = (point: { findings: number; suppressed: number }): number => point.findings + point.suppressed;

const signed = (change: number): string => (change > 0 ? `+${change}` : String(change || ""));
