import path from "node:path";
import type { Diagnostic } from "../../checkout/scan/result.ts";
import { readTextIfPresent } from "../../checkout/text-file.ts";
import { groupBy } from "../../plans/group-by.ts";
import { permalink } from "../../prompts/markdown.ts";
import { render } from "../../prompts/render.ts";
import type { MissionContext } from "../mission.ts";
import { excerpter } from "./code-excerpt.ts";
import { countErrors, isCommented, isInFile, scopeKey, type Debt } from "./debt.ts";
import { isAboutDependencyList } from "./harmless/harmless.ts";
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

export interface IssueSetting extends Pick<MissionContext, "commit" | "webUrl" | "checkout"> {
  /** How this repository starts ESLint, such as `npx eslint`. */
  launcher: string;
}

/** How long an issue stays open once all that is left of it is silenced. */
export const NOTICE_DAYS = 7;

/**
 * The digest leaves out the commit, line numbers and code, so that moving code does not update the issue. The body
 * needs a checkout, so it is made only when asked for.
 */
export function issueText(
  record: ItemRecord,
  { open, fixed, silenced }: Pick<Progress, "open" | "fixed" | "silenced">,
  debt: Debt,
  setting: IssueSetting,
): { title: string; digest: string; body(): Promise<string> } {
  const { rule } = record;
  const owners = open.length > 0 ? [...new Set(open.map(({ file }) => debt.ownerOf(file)))] : [record.owner];
  const all = owners
    .flatMap((owner) => debt.groups.get(scopeKey({ rule, owner }))?.findings ?? [])
    .filter((finding) => !isCommented(finding));
  const reported = all.filter((finding) => !isInFile(finding));
  const files = open.map(({ file }) => file);
  const facts = {
    total: all.length,
    reported: reported.length,
    errors: countErrors(reported),
    warnings: reported.length - countErrors(reported),
    inFile: all.length - reported.length,
    ownInFile: open.filter(isInFile).length,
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
  const subject =
    open.length > 0
      ? `Fix ${titleCount(rule, open.length, all.length, facts.ownInFile === open.length)}`
      : SILENCED_TITLE + titleCount(rule, silenced.length, silenced.length);
  return {
    title: subject + titleSuffix(record, record.part),
    digest: digestOf([facts, owners, files]),
    async body() {
      const rows = await rowsOf(open, setting);
      const messages = new Set(rows.map(({ message }) => message));
      const values = {
        ...facts,
        ...describeScope(debt, rule, owners),
        commit: setting.commit.slice(0, 12),
        noticeDays: NOTICE_DAYS,
        sharedMessage: messages.size === 1 && rows.length > 1 ? rows[0]?.message : undefined,
        hasDiffs: rows.some(({ diff }) => diff),
        hasDependencyLists: open.some(isAboutDependencyList),
        fixable: open.filter(({ fix }) => fix).length,
        command: lintCommand(debt.scan, files, setting.launcher),
      };
      return fitBody(rows, (shown) => {
        const unlisted = shown.reduce((left, { count }) => left - count, open.length);
        return render("monster/issue", { ...values, rows: shown, unlisted });
      });
    },
  };
}

/** Some rules go on with paragraphs and a frame of code. To do as React's rule says of a function makes an effect loop. */
const adviceStart = /\n\s*\n| Either include (?:it|them) or remove the dependency array/;

interface Row {
  place: string;
  url?: string;
  message: string;
  /** The findings on this line that read the same. */
  count: number;
  repeats: boolean;
  /** What a hook reads through the dependencies that ESLint names. */
  stale?: string[];
  excerpt?: string;
  diff?: string;
}

async function rowsOf(
  open: readonly Diagnostic[],
  { commit, webUrl, checkout }: IssueSetting,
): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [file, own] of groupBy(open, ({ file }) => file)) {
    // A fix's range is in the file as it is checked out, whose line ends may not be those in git.
    const text = (await readTextIfPresent(path.join((await checkout()).root, file))) ?? "";
    const excerptOf = excerpter(text);
    const unlisted = own.some(isAboutDependencyList)
      ? (await import("./harmless/hook-dependencies.ts")).unlistedValues(file, text)
      : undefined;
    const each = own.map((finding) => ({
      place: `${file}:${finding.line}`,
      url: webUrl && permalink(webUrl, commit, file, finding.line),
      message: ruleProse(finding.message.split(adviceStart, 1).join(""), 400),
      stale: unlisted
        ?.get(finding.line)
        ?.filter((name) => !["'", ".", "?"].some((end) => finding.message.includes(`'${name}${end}`))),
      ...excerptOf(finding),
    }));
    for (const same of groupBy(each, (row) => JSON.stringify(row)).values())
      rows.push(...same.slice(0, 1).map((row) => ({ ...row, count: same.length, repeats: same.length > 1 })));
  }
  return rows;
}
