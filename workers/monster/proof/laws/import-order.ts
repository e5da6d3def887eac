import { isScriptFile } from "../../../../checkout/source-files.ts";
import { applyEdits, spanOf } from "../../../text-edits.ts";
import { effectsOf } from "../facts/module-effects.ts";
import { textOf } from "../linted-file.ts";
import { parseScript } from "../parse.ts";
import { importsOf } from "../same-program.ts";
import type { Law } from "./law.ts";

/** Imports can change places as long as the modules that do something still run in the same order. */
export const importOrder: Law = (node, file, proposed) => {
  if (node.type !== "Program" || proposed.length === 0 || !isScriptFile(file.path)) return [];
  if (!proposed.some(({ text }) => text.includes("import"))) return [];
  const [start, end] = spanOf(proposed);
  const touched = node.body.filter(({ range }) => range[0] < end && start < range[1]);
  const imports = touched.filter((each) => each.type === "ImportDeclaration");
  if (imports.length < 2 || imports.length < touched.length) return [];

  const after = applyEdits(file.text, proposed);
  const order = parseScript(file.path, after).module.staticImports.map(
    ({ moduleRequest }) => moduleRequest.value,
  );
  const sorted = imports.toSorted((a, b) => order.indexOf(a.source.value) - order.indexOf(b.source.value));
  if (sorted.every((each, index) => each === imports[index])) return [];
  const range = [imports[0]?.range[0] ?? start, imports.at(-1)?.range[1] ?? end] as const;
  const edits = [{ range, text: sorted.map((each) => `${textOf(file, each)};`).join("\n") }];
  // The compiler drops an import that only types use.
  const [before, now] = [file.text, applyEdits(file.text, edits)].map((text) => {
    const loaded = importsOf(file.path, text, file.emitOptions);
    return loaded && effectsOf(loaded, file);
  });
  return before !== undefined && before === now ? [edits] : [];
};
