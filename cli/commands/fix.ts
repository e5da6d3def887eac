import { plural } from "../../prompts/markdown.ts";
import { fixRepository, type FixOptions, type FixResult } from "../../workers/monster/fix/working-tree.ts";
import { columns } from "../columns.ts";
import type { Invocation, Reply } from "../command.ts";

const SHOWN_ROWS = 25;

export default async function fixCommand(invocation: Invocation<FixOptions>): Promise<Reply> {
  const result = await fixRepository(invocation, invocation.options);
  return { json: result, text: () => describe(result, invocation.options) };
}

function describe(result: FixResult, options: FixOptions): string {
  const { fixed, left } = result;
  const table = (title: string, rows: [count: number, rule: string, why: string][]): string[] => {
    const more =
      rows.length > SHOWN_ROWS
        ? [`  and ${plural(rows.length - SHOWN_ROWS, "more row")}, which --json lists`]
        : [];
    const shown = rows.slice(0, SHOWN_ROWS).map(([count, ...rest]) => [String(count).padStart(6), ...rest]);
    return rows.length > 0 ? [title, ...columns(shown), ...more, ""] : [];
  };
  return [
    ...table(
      options.dryRun ? "Would fix" : "Fixed",
      fixed.map(({ count, rule, basis }) => [count, rule, basis]),
    ),
    ...table(
      "Left",
      left.map(({ count, rule, reason }) => [count, rule, reason]),
    ),
    ...summary(result, options),
  ].join("\n");
}

function summary(
  { branch, before, after, suppressed, fixed, files, checks }: FixResult,
  { dryRun }: FixOptions,
): string[] {
  if (before + suppressed.before === 0) return ["ESLint reports nothing to fix."];
  const hidden = before === 0 ? "ESLint reports nothing: those findings are suppressed. " : "";
  if (fixed.length === 0) return [`${hidden}No fix could be proven, so nothing was changed.`];
  const inFile = suppressed.before > 0 ? ` Suppressed: ${suppressed.before} → ${suppressed.after}.` : "";
  const ran = checks.length > 0 ? `Passed: ${checks.join("; ")}.` : "No test was run.";
  const review = `Review it with: git log -p HEAD..${branch}`;
  return [
    `Findings: ${before} → ${after}.${inFile} ${plural(files.changed, "file")}, ${files.typeChecked} of them type-checked. ${ran}`,
    dryRun
      ? "Nothing was changed."
      : branch
        ? `Made the branch ${branch}. ${review}`
        : "Edited the working tree. Nothing is staged or committed.",
  ];
}
