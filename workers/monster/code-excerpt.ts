import type { Diagnostic } from "../../checkout/scan/result.ts";
import { isDirective } from "../silencing.ts";
import { onlyHides } from "./fix/edit-guard.ts";
import { lineBreak } from "../../checkout/scan/line-break.ts";

export interface Excerpt {
  /** Numbered lines, with the finding's own marked. Absent where the diff shows them. */
  excerpt?: string;
  /** ESLint's autofix, or else its first suggestion. */
  diff?: string;
}

const LONGEST_LINE = 160;
const FINDING_LINES = 3;
const DIFF_LINES = 12;
const CONTEXT_LINES = 2;

/** Gives the code of each finding in one file's text. */
export function excerpter(saved: string): (finding: Diagnostic) => Excerpt {
  const text = saved.replace(/^\uFEFF/, "");
  const lines = text.split(lineBreak);
  return (finding) => {
    const change = changeOf(text, lines, finding);
    const showsFinding =
      change && change.line <= finding.line && finding.line < change.line + change.removed.length;
    return {
      excerpt: showsFinding ? undefined : numbered(lines, finding),
      diff: change && asDiff(change, lines),
    };
  };
}

function numbered(
  lines: readonly string[],
  { line, column, endLine = line }: Diagnostic,
): string | undefined {
  const last = Math.min(endLine, line + FINDING_LINES - 1);
  const shown = lines
    .slice(Math.max(0, line - 2), last + 1)
    .map((code, index) => ({ code, number: Math.max(1, line - 1) + index }))
    .filter(({ code }) => code.trim() !== "");
  const codes = dedented(shown.map(({ code, number }) => near(code, number === line ? column : 1)));
  const rows = shown.map(({ number }, index) => {
    const mark = line <= number && number <= last ? ">" : " ";
    return `${mark} ${String(number).padStart(String(last + 1).length)} | ${codes[index]}`;
  });
  return rows.join("\n") || undefined;
}

/** A long line, cut down to the part around a column. */
function near(code: string, column: number): string {
  if (code.length <= LONGEST_LINE) return code;
  const start = Math.max(0, Math.min(column - LONGEST_LINE / 2, code.length - LONGEST_LINE));
  const end = start + LONGEST_LINE;
  return `${start > 0 ? "…" : ""}${code.slice(start, end)}${end < code.length ? "…" : ""}`.toWellFormed();
}

function dedented(lines: readonly string[]): string[] {
  const indent = Math.min(...lines.flatMap((code) => (code.trim() ? code.search(/\S/) : [])));
  return lines.map((code) => code.slice(indent).trimEnd());
}

/**
 * Whether a suggestion only hides its finding, deletes a call, drops a `?.` and so can throw, or replaces an `any`: code that
 * compiles with `unknown` has had its fix. A hook's new dependency may change on every render, which no one file shows.
 */
function misleads(rule: string, before: string, after: string): boolean {
  const dropsChain = after.split("?.").length < before.split("?.").length;
  const deletesCall = after.trim() === "" && before.includes("(");
  // A `?.` in the place of a `!` passes the missing value on, and handles nothing.
  const hides = onlyHides(before, after) || isDirective(after) || rule.endsWith("no-non-null-assertion");
  const entriesOf = (list: string): string[] => list.match(/[^\s,[\]]+/g) ?? [];
  const addsDependency =
    rule.endsWith("exhaustive-deps") && entriesOf(after).some((entry) => !entriesOf(before).includes(entry));
  return hides || deletesCall || dropsChain || before === "any" || addsDependency;
}

/** A fix deletes the unused names and comments that can go. To delete one that is left may break something. */
const isUnused = (ruleId: string | null): boolean =>
  ruleId === null || /no-unused-(vars|imports)$/.test(ruleId);

interface Change {
  line: number;
  removed: string[];
  added: string[];
}

function changeOf(
  text: string,
  lines: readonly string[],
  { ruleId, fix, suggested }: Diagnostic,
): Change | undefined {
  const edit = fix ?? suggested;
  if (!edit || edit.range[0] < 0 || isUnused(ruleId)) return undefined;
  const replaced = text.slice(...edit.range);
  if (!fix && misleads(ruleId ?? "", replaced, edit.text)) return undefined;

  const earlier = text.slice(0, edit.range[0]).split(lineBreak);
  const removed = lines.slice(earlier.length - 1, earlier.length - 1 + replaced.split(lineBreak).length);
  const [rest = ""] = text.slice(edit.range[1]).split(lineBreak, 1);
  const added = (earlier.at(-1) + edit.text + rest).split(lineBreak);
  let line = earlier.length;
  for (; removed.length > 0 && removed[0] === added[0]; line++)
    for (const side of [removed, added]) side.shift();
  while (removed.length > 0 && removed.at(-1) === added.at(-1))
    for (const side of [removed, added]) side.pop();
  const all = [...removed, ...added];
  const fits =
    all.length > 0 && all.length <= DIFF_LINES && all.every(({ length }) => length <= 2 * LONGEST_LINE);
  return fits ? { line, removed, added: added.some((code) => code.trim()) ? added : [] } : undefined;
}

function asDiff({ line, removed, added }: Change, lines: readonly string[]): string {
  const context = lines
    .slice(Math.max(0, line - 1 - CONTEXT_LINES), line - 1)
    .filter((code) => code.trim() !== "")
    .map((code) => near(code, 1));
  const marks = [...context.map(() => " "), ...removed.map(() => "-"), ...added.map(() => "+")];
  return dedented([...context, ...removed, ...added])
    .map((code, index) => `${marks[index]} ${code}`)
    .join("\n");
}
