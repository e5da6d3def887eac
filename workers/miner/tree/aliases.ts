import path from "node:path";
import { createPathsMatcher, type TsConfigJsonResolved } from "get-tsconfig";
import { parse } from "jsonc-parser";
import { isTsConfig, type Files } from "./files.ts";

/**
 * The repository paths that a specifier may stand for in a file, by the configs in the folders above it,
 * nearest first. `getTsconfig` is not used: it reads the disk, and fails on a base that is not installed.
 */
export function pathAliases(files: Files): (file: string, specifier: string) => string[] {
  const matchers = [...files.keys()].filter(isTsConfig).flatMap((file) => {
    try {
      const config = parse(files.get(file) ?? "") as TsConfigJsonResolved;
      const match = createPathsMatcher({ path: `/${file}`, config });
      return match ? { folder: file.replace(/[^/]*$/, ""), match } : [];
    } catch {
      // A config that TypeScript would refuse defines no alias.
      return [];
    }
  });
  matchers.sort((a, b) => b.folder.length - a.folder.length);
  return (file, specifier) =>
    matchers
      .flatMap(({ folder, match }) => (file.startsWith(folder) ? match(specifier) : []))
      .map((target) => path.relative("/", target).replaceAll(path.sep, "/"));
}
