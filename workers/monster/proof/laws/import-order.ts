import type { TSESTree } from "@typescript-eslint/utils";
import { isScriptFile } from "../../../../checkout/source-files.ts";
import { applyEdits, spanOf } from "../../../text-edits.ts";
import { effectsOf, loadsNothingNew } from "../facts/module-effects.ts";
import { textOf, type LintedFile } from "../linted-file.ts";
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
  const earlier = node.body.slice(0, node.body.indexOf(imports[0] as TSESTree.ImportDeclaration));
  if (!runsAlike(earlier, [imports, sorted], file)) return [];
  const range = [imports[0]?.range[0] ?? start, imports.at(-1)?.range[1] ?? end] as const;
  return [[{ range, text: sorted.map((each) => `${textOf(file, each)};`).join("\n") }]];
};

function runsAlike(
  earlier: readonly TSESTree.Node[],
  orders: TSESTree.ImportDeclaration[][],
  file: LintedFile,
): boolean {
  const compiled = importsOf(file.path, file.text, file.emitOptions);
  // An import that only types use loads nothing.
  const loadedBy = (nodes: readonly TSESTree.Node[]): string[] =>
    nodes
      .flatMap((each) =>
        each.type === "ImportDeclaration" && each.importKind !== "type" ? each.source.value : [],
      )
      .filter((each) => compiled?.includes(each) ?? true);
  const [before, after] = orders.map((order) => {
    const active = loadedBy(order).filter((each) => !loadsNothingNew(each, [], file));
    return String(effectsOf([...loadedBy(earlier), ...active], file) ?? active);
  });
  return before === after;
}
