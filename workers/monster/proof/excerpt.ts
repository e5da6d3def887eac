import { isScriptFile } from "../../../checkout/source-files.ts";
import { applyEdits, spanOf, type Edit, type Range } from "../../text-edits.ts";
import { isFunction } from "./facts/variables.ts";
import { nodesAt, type LintedFile } from "./linted-file.ts";
import { sameProgramAs } from "./same-program.ts";

/** A part of a text, with edits that lie inside it. */
export function excerpt(text: string, [start, end]: Range, edits: readonly Edit[]): string {
  const shifted = edits.map(({ range, text }): Edit => ({
    range: [range[0] - start, range[1] - start],
    text,
  }));
  return applyEdits(text.slice(start, end), shifted);
}

/**
 * Compares two sets of edits on the function or the statement around them alone, which costs the same in a file of
 * any size. It is a guess that proves nothing. Undefined if that part does not compile by itself.
 */
export function looksTheSame(
  file: LintedFile,
  these: readonly Edit[],
  those: readonly Edit[],
): boolean | undefined {
  const [start, end] = spanOf([...these, ...those]);
  const around = nodesAt(file, [start, end]).filter(({ range }) => range[0] <= start && end <= range[1]);
  const owner = around.filter(isFunction).findLast(({ body }) => body.range[0] < start);
  const part = owner ?? around[1];
  if (!part || !isScriptFile(file.path)) return undefined;
  // A method's own text starts at its parameters.
  const isMethod = owner?.type === "FunctionExpression" && /[(<]/.test(file.text[owner.range[0]] ?? "");
  const head = isMethod ? `${owner.async ? "async " : ""}function${owner.generator ? "*" : ""}` : "";
  const textWith = (edits: readonly Edit[]): string =>
    `${owner ? "export default " : ""}${head}${excerpt(file.text, part.range, edits)}\nexport {};`;
  const isSame = sameProgramAs(file.path, textWith(these), file.emitOptions);
  return isSame(textWith(those)) || (isSame(`${textWith(these)}\n`) ? false : undefined);
}
