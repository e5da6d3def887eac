import { readFileSync } from "node:fs";
import path from "node:path";
import { groupBy } from "../../plans/group-by.ts";
import { sha256 } from "../../plans/hash.ts";
import { inPackages, isWithin } from "./places.ts";

const moduleFile = /\.([cm]?[jt]s|json)$/;
const relativeImport = /(?<=["'])\.\.?\/[^"'\n]*(?=["'])/g;
const objectKey = /(?<=[{,\s]["']?)[\w-]+(?=["']?\s*[:,}])/g;

/** What an import of the file may be shortened to. */
const stemOf = (file: string): string => file.replace(moduleFile, "").replace(/[\\/]index$/, "");
const nameOf = (file: string): string => path.basename(stemOf(file));

/**
 * A digest of the code of each rule that the repository itself defines, from the files that ESLint loaded.
 * A rule's code is the file named after it, or else the plugin that lists it, with all that they import.
 */
export function ruleCodeOf(
  root: string,
  loaded: readonly string[],
  ruleIds: readonly string[],
): Record<string, string> {
  const modules = [...new Set(loaded)].filter((file) => moduleFile.test(file));
  const packaged = new Set(modules.filter(inPackages).map(nameOf));
  const own = modules
    .filter((file) => isWithin(root, file) && !inPackages(file) && path.basename(file) !== "package.json")
    .flatMap(readModule);
  const byStem = groupBy(own, ({ file }) => stemOf(file));

  const definitionsOf = (ruleId: string): Module[] => {
    const name = path.posix.basename(ruleId);
    const named = own.filter(({ file }) => nameOf(file) === name);
    if (named.length > 0 || name === ruleId || packaged.has(name)) return named;
    return own.filter(({ keys }) => keys.has(name));
  };

  const digests = [...new Set(ruleIds)].flatMap((ruleId) => {
    const code = new Set(definitionsOf(ruleId));
    for (const { imports } of code) {
      for (const imported of imports.flatMap((stem) => byStem.get(stem) ?? [])) code.add(imported);
    }
    const texts = [...code].map(({ text }) => text).sort();
    return code.size > 0 ? [[ruleId, sha256(texts.join("\0")).slice(0, 16)]] : [];
  });
  return Object.fromEntries(digests);
}

interface Module {
  file: string;
  /** Without white space, so that line endings and indentation are no change. */
  text: string;
  keys: Set<string>;
  imports: string[];
}

function readModule(file: string): Module[] {
  try {
    const text = readFileSync(file, "utf8");
    const imports = (text.match(relativeImport) ?? []).map((name) => stemOf(path.resolve(file, "..", name)));
    return [{ file, text: text.replace(/\s+/g, ""), keys: new Set(text.match(objectKey)), imports }];
  } catch {
    // Tools also try to read files that are not there.
    return [];
  }
}
