/** Lines, counted from zero; `end` is past the last. */
export interface LineRange {
  start: number;
  end: number;
}

/** A line that opens the body of a function, class, interface or statement. */
const isOpening = (line: string): boolean =>
  line.trimEnd().endsWith("{") && /\)|=>|\b(class|interface)\b/.test(line);

/**
 * Empties the bodies that no change touches. Parsing is most of the cost of mining, and this leaves a
 * fraction of a file, with every declaration that the changed lines can see. It goes by indentation, so
 * the result may not parse; then the caller parses the whole file.
 */
export function fold(text: string, changed: readonly LineRange[]): string {
  const lines = text.split("\n");
  const indents = lines.map((line) => line.search(/\S/));
  const kept: string[] = [];
  let next = 0;
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? "";
    while ((changed[next]?.end ?? Infinity) <= index) next++;
    const closing = isOpening(line)
      ? closingLine(lines, indents, index, changed[next]?.start ?? lines.length)
      : undefined;
    // A call that stands between blank lines, such as a test, declares nothing and can go altogether.
    const isAlone = closing !== undefined && !lines[index - 1]?.trim() && !lines[closing + 1]?.trim();
    if (isAlone && /^\s*[\w.]+\(/.test(line) && /^\s*\}\);?\s*$/.test(lines[closing] ?? "")) {
      index = closing;
      continue;
    }
    kept.push(line);
    if (closing !== undefined) index = closing - 1;
  }
  return kept.join("\n");
}

/** The indent of a blank line is -1. */
function closingLine(
  lines: readonly string[],
  indents: readonly number[],
  opening: number,
  limit: number,
): number | undefined {
  const depth = indents[opening] ?? 0;
  for (let index = opening + 1; index < limit; index++) {
    const indent = indents[index] ?? -1;
    if (indent !== -1 && indent <= depth)
      return indent === depth && lines[index]?.[indent] === "}" ? index : undefined;
  }
  return undefined;
}
