import type { JSXChild, Program } from "oxc-parser";
import { applyEdits, type Edit } from "../../text-edits.ts";
import { walk } from "./syntax-walk.ts";

/** Writes each run of neighbouring JSX text as one string. Formatters split such runs with `{" "}`. */
export function joinJsxText(text: string, program: Program): string {
  const edits: Edit[] = [];
  walk(program, (node) => {
    if (node.type !== "JSXElement" && node.type !== "JSXFragment") return;
    let run: Edit | undefined;
    for (const child of node.children) {
      const value = textOf(child);
      if (value === undefined) run = undefined;
      else if (run) Object.assign(run, { range: [run.range[0], child.end], text: run.text + value });
      else edits.push((run = { range: [child.start, child.end], text: value }));
    }
  });
  return applyEdits(
    text,
    edits.map((edit) => ({ ...edit, text: edit.text && `{${JSON.stringify(edit.text)}}` })),
  );
}

/** Entities stay as they are written. */
function textOf(child: JSXChild): string | undefined {
  if (child.type === "JSXText")
    return (child.raw ?? "")
      .split(/[ \t]*\r?\n[ \t]*/)
      .filter(Boolean)
      .join(" ");
  if (child.type !== "JSXExpressionContainer" || child.expression.type !== "Literal") return undefined;
  const { value } = child.expression;
  return typeof value === "string" && value !== "" ? value.replaceAll("&", "&amp;") : undefined;
}
