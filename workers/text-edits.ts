export type Range = readonly [number, number];

/** The shape of an ESLint fix. */
export interface Edit {
  range: Range;
  text: string;
}

const byPosition = (a: Edit, b: Edit): number => a.range[0] - b.range[0] || a.range[1] - b.range[1];

/** An edit that overlaps an earlier one is left out. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  let result = "";
  let done = 0;
  for (const edit of edits.toSorted(byPosition)) {
    if (edit.range[0] < done) continue;
    result += text.slice(done, edit.range[0]) + edit.text;
    done = edit.range[1];
  }
  return result + text.slice(done);
}

/** One pass of `eslint --fix`, which skips a fix that touches the one before it. */
export function applyFixPass(text: string, reports: readonly { fix?: Edit }[]): string {
  const kept: Edit[] = [];
  for (const fix of reports.flatMap((report) => report.fix ?? []).sort(byPosition)) {
    if (fix.range[0] > (kept.at(-1)?.range[1] ?? -1)) kept.push(fix);
  }
  return applyEdits(text, kept);
}

/** From the start of the first edit to the end of the last. */
export function spanOf(edits: readonly Edit[]): Range {
  return edits.reduce<Range>(
    ([start, end], { range }) => [Math.min(start, range[0]), Math.max(end, range[1])],
    [Infinity, -Infinity],
  );
}

/** Whether two ranges overlap, or one ends where the other starts. */
export const touches = (a: Range, b: Range): boolean => a[0] <= b[1] && b[0] <= a[1];
