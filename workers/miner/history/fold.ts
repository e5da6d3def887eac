/** Lines, counted from zero; `end` is past the last. */
export interface LineRange {
  start: number;
  end: number;
}

const opensBody = /(\)|=>|\bclass\b|\binterface\b).*\{\s*$/;

/**
 * Empties the bodies that no change touches. Parsing is most of the cost of mining, and this leaves a
 * fraction of a file, with every declaration that the changed lines can see. It goes by indentation, so
 * the result may not parse; then the caller parses the whole file.
 */
export function fold(text: string, changed: readonly LineRange[]): string {
  const lines = text.split("\n");
  const kept: string[] = [];
  let next = 0;
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? "";
    kept.push(line);
    if (!opensBody.test(line)) continue;
    while ((changed[next]?.end ?? Infinity) <= index) next++;
    index = (closingLine(lines, index, changed[next]?.start ?? lines.length) ?? index + 1) - 1;
  }
  return kept.join("\n");
}

function closingLine(lines: readonly string[], opening: number, limit: number): number | undefined {
  const depth = lines[opening]?.search(/\S/) ?? 0;
  for (let index = opening + 1; index < limit; index++) {
    const line = lines[index] ?? "";
    const indent = line.search(/\S/);
    if (indent !== -1 && indent <= depth) return indent === depth && line[indent] === "}" ? index : undefined;
  }
  return undefined;
}
