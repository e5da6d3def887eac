import { groupBy } from "../../plans/group-by.ts";
import { permalink } from "../../prompts/markdown.ts";
import { render } from "../../prompts/render.ts";
import { countErrors, scopeKey, type Debt } from "./debt.ts";
import type { Progress } from "./progress.ts";
import { digestOf, type ItemRecord } from "./record.ts";
import {
  describeScope,
  fitBody,
  lintCommand,
  ruleProse,
  SILENCED_TITLE,
  titleCount,
  titleSuffix,
} from "./wording.ts";

export interface IssueSetting {
  commit: string;
  webUrl?: string;
  /** How this repository starts ESLint, such as `npx eslint`. */
  launcher: string;
}

/** How long an issue stays open once all that is left of it is silenced. */
export const NOTICE_DAYS = 7;

/** The digest leaves out the commit and line numbers, so that moving code does not update the issue. */
export function issueText(
  record: ItemRecord,
  { open, fixed, silenced }: Pick<Progress, "open" | "fixed" | "silenced">,
  debt: Debt,
  { commit, webUrl, launcher }: IssueSetting,
): { title: string; body: string; digest: string } {
  const { rule } = record;
  const owners = open.length > 0 ? [...new Set(open.map(({ file }) => debt.ownerOf(file)))] : [record.owner];
  const all = owners.flatMap((owner) => debt.groups.get(scopeKey({ rule, owner }))?.findings ?? []);
  const files = open.map(({ file }) => file);
  const facts = {
    total: all.length,
    errors: countErrors(all),
    warnings: all.length - countErrors(all),
    incomplete: debt.scan.verdict === "failed",
    open: open.length,
    whole: open.length === all.length,
    fixed: fixed.length,
    silenced: [...groupBy(silenced, ({ file }) => file)].map(([file, own]) => ({
      file,
      count: own.length,
      how: own[0]?.how,
    })),
  };

  const rows = open.map(({ file, line, message }) => ({
    place: `${file}:${line}`,
    url: webUrl && permalink(webUrl, commit, file, line),
    message: ruleProse(message, 200),
  }));
  const values = {
    ...facts,
    ...describeScope(debt, rule, owners),
    commit: commit.slice(0, 12),
    noticeDays: NOTICE_DAYS,
    fixable: open.filter(({ fix }) => fix).length,
    command: lintCommand(debt.scan, files, launcher),
  };
  const subject =
    open.length > 0
      ? `Fix ${titleCount(rule, open.length, all.length)}`
      : SILENCED_TITLE + titleCount(rule, silenced.length, silenced.length);
  return {
    title: subject + titleSuffix(record, record.part),
    body: fitBody(rows, (shown) =>
      render("monster/issue", { ...values, rows: shown, unlisted: rows.length - shown.length }),
    ),
    digest: digestOf([facts, owners, files]),
  };
}
