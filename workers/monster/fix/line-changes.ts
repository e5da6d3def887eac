import { diffLines } from "diff";
import type { Edit, Range } from "../../text-edits.ts";

/** The runs of whole lines in which two texts differ, as edits of the first. */
export function hunksBetween(before: string, after: string): Edit[] {
  const hunks: Edit[] = [];
  let offset = 0;
  let open: Edit | undefined;
  for (const { value, added, removed } of diffLines(before, after)) {
    if (!added && !removed) open = undefined;
    else if (!open) hunks.push((open = { range: [offset, offset], text: "" }));
    if (!added) offset += value.length;
    if (open) Object.assign(open, { range: [open.range[0], offset], text: open.text + (added ? value : "") });
  }
  return hunks;
}

/** Finds where in `before` an offset of `after` came from. Inside a changed run, it can only name the lines. */
export function originFinder(before: string, after: string): (offset: number) => Range {
  const hunks = hunksBetween(before, after);
  return (offset) => {
    let shift = 0;
    for (const { range, text } of hunks) {
      const start = range[0] + shift;
      if (offset < start) break;
      if (offset < start + text.length) return lineWithin(before, range, text, offset - start);
      shift += text.length - (range[1] - range[0]);
    }
    return [offset - shift, offset - shift];
  };
}

function lineWithin(before: string, range: Range, text: string, offset: number): Range {
  const old = before.slice(...range).split("\n");
  if (old.length !== text.split("\n").length) return range;
  const line = lineOf(text, offset) - 1;
  const start = old.slice(0, line).reduce((sum, { length }) => sum + length + 1, range[0]);
  return [start, start + (old[line]?.length ?? 0)];
}

export const lineOf = (text: string, offset: number): number => lineFinder(text)(offset);

/** For offsets that mostly come in order. */
export function lineFinder(text: string): (offset: number) => number {
  let [at, line] = [0, 1];
  return (offset) => {
    for (; at < offset; at++) if (text[at] === "\n") line++;
    for (; at > offset; at--) if (text[at - 1] === "\n") line--;
    return line;
  };
}
