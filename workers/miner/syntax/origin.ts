import path from "node:path";
import type { ImportOrigin, Origin } from "../convention.ts";
import { declarationOf, importOf, type Node } from "../rule/helpers.ts";
import type { ParsedFile } from "./parse.ts";

/** The name by which `Imported` knows a file of the repository. */
export const moduleOfFile = (file: string): string =>
  `./${file}`.replace(/(\/index)?(\.[cm]?[jt]sx?)?\/?$/, "");

/** The origin of what `file` imports as `name` from `specifier`. */
export function importOrigin(file: string, specifier: string, name: string): ImportOrigin {
  if (!specifier.startsWith(".")) {
    return { kind: "import", modules: [specifier.replace(/^node:/, "")], name, source: specifier };
  }
  const target = path.posix.join(path.posix.dirname(file), specifier);
  return {
    kind: "import",
    modules: [moduleOfFile(target === "." ? "index" : target)],
    name,
    source: `./${target}`,
  };
}

export function originOf(node: Node & { name: string }, file: ParsedFile): Origin {
  const variable = declarationOf(node.name, node, file.context);
  if (!variable) return { kind: "global" };
  const imported = importOf(node, file.context);
  return imported ? importOrigin(file.path, imported.source, imported.name) : { kind: "local" };
}

const builtInMembers = new Set(
  [Object, Array, String, Number, Function, RegExp, Date, Promise, Map, Set, Error].flatMap(({ prototype }) =>
    Object.getOwnPropertyNames(prototype),
  ),
);

/** Whether the language's own values have this method or property. */
export const isBuiltInMember = (name: string): boolean => builtInMembers.has(name);

export const isBuiltInGlobal = (name: string): boolean =>
  name in globalThis || ["window", "document", "__dirname", "__filename", "require", "module"].includes(name);
