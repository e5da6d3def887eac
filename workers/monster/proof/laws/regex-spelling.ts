import { parseRegExpLiteral } from "@eslint-community/regexpp";
import { applyEdits } from "../../../text-edits.ts";
import { contains } from "../facts/variables.ts";
import { textOf } from "../linted-file.ts";
import type { Law } from "./law.ts";

/** Two spellings of a regular expression, as with and without a needless escape, that parse to one pattern. */
export const regexSpelling: Law = (node, file, proposed) => {
  if (node.type !== "Literal" || !("regex" in node) || proposed.length === 0) return [];
  // Its spelling shows in `source`.
  if (!proposed.every((edit) => contains(node, edit)) || /\.source\b/.test(file.text)) return [];
  const [start, end] = node.range;
  const after = applyEdits(file.text.slice(0, end), proposed).slice(start);
  const before = patternOf(textOf(file, node));
  return before !== undefined && before === patternOf(after) ? [proposed] : [];
};

function patternOf(literal: string): string | undefined {
  try {
    const skipped = /^(parent|start|end|raw|references|resolved)$/;
    return JSON.stringify(parseRegExpLiteral(literal), (key, value) =>
      skipped.test(key) ? undefined : value,
    );
  } catch {
    return undefined;
  }
}
