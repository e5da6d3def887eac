import { existsSync } from "node:fs";
import path from "node:path";
import { FactoryError } from "../../plans/errors.ts";
import type { Repository } from "../repository.ts";
import { isWithin, relativePath } from "./places.ts";
import { isGlob, reaches, rootOf, type LintRoot } from "./roots.ts";

/** Files, folders and globs as a user typed them in `cwd`, made relative to the repository. */
export function pathsIn({ root }: Pick<Repository, "root">, cwd: string, typed: readonly string[]): string[] {
  return typed.map((name) => {
    const file = path.resolve(cwd, name);
    if (!isWithin(root, file))
      throw new FactoryError(
        "no_files",
        `${name} is outside this repository.`,
        "Name its repository with -C DIR.",
      );
    if (!isGlob(name) && !existsSync(file))
      throw new FactoryError("no_files", `There is no file or folder ${name}.`, "Correct the path.");
    return relativePath(root, file);
  });
}

/** The roots that lint these paths, each with its own folder, flags and variables. */
export function rootsForPaths(roots: readonly LintRoot[], paths: readonly string[]): LintRoot[] {
  const isUnder = (folder: string, name: string): boolean => folder === "." || name.startsWith(`${folder}/`);
  const ownersOf = (name: string): LintRoot[] => {
    const owner = rootOf(roots, name) ?? roots.find(({ directory }) => directory === name);
    return roots.filter(
      (root) => root === owner || (root.directory === owner?.directory && reaches(root, name)),
    );
  };
  const owners = new Map(paths.map((name) => [name, ownersOf(name)]));
  const unclaimed = new Set(paths);

  const chosen = roots.flatMap((root): LintRoot[] => {
    const patterns = paths.flatMap((name) => {
      // A folder that another root lints, or none, may hold some of this root's patterns.
      const own = owners.get(name)?.includes(root)
        ? [path.posix.relative(root.directory, name) || "."]
        : root.patterns.filter((pattern) => isUnder(name, path.posix.join(root.directory, pattern)));
      if (own.length > 0) unclaimed.delete(name);
      return own;
    });
    return patterns.length > 0 ? [withPatterns(root, patterns)] : [];
  });
  const [first] = roots;
  if (unclaimed.size === 0 || !first) return chosen;
  const top: LintRoot = { ...first, directory: ".", patterns: [], flags: [], env: {} };
  return [...chosen, withPatterns(top, [...unclaimed])];
}

/** A root that keeps its patterns, as when its own script names them, also keeps its place in the cache. */
function withPatterns(root: LintRoot, patterns: string[]): LintRoot {
  const namesOf = (list: string[]): string =>
    [...new Set(list.map((one) => path.posix.join(one, ".").replace(/\/$/, "")))].sort().join("\0");
  if (namesOf(patterns) === namesOf(root.patterns)) return root;
  return { ...root, patterns: [...new Set(patterns)], origin: { kind: "paths" }, guessed: false };
}
