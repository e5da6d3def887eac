import { existsSync, lstatSync, readdirSync, statSync } from "node:fs";
import path from "node:path";
import { gitRecords } from "../git.ts";
import type { Repository } from "../repository.ts";

const MOST_ENTRIES = 20_000;
const MOST_BYTES = 256 * 2 ** 20;

/** What configs, resolvers and type checkers load. `.env` files, logs and media are not among them. */
export const loadableExtensions =
  "js cjs mjs jsx ts cts mts tsx json vue svelte astro css scss graphql wasm node".split(" ");

/** Installed packages, and what tools keep only for themselves. */
const notOutput =
  /^(node_modules|coverage|cache|target|venv|__pycache__|Pods|\.(git|cache|yarn|pnpm-store|turbo|nx|parcel-cache|nyc_output|venv|tox|gradle|idea|vscode|history))$/;

type Location = Pick<Repository, "root" | "cacheDir">;

const isLoadable = (file: string): boolean => loadableExtensions.includes(path.extname(file).slice(1));

/** Git-ignored build output, which an ESLint config or a typed rule may need. */
export const generatedFiles = (repository: Location): Promise<string[]> =>
  ignoredFiles(repository, isLoadable);

/** All that the user's own commands may expect, such as `.env.test`. */
export const localFiles = (repository: Location): Promise<string[]> => ignoredFiles(repository, () => true);

async function ignoredFiles(
  { root, cacheDir }: Location,
  keep: (file: string) => boolean,
): Promise<string[]> {
  const ignored = await gitRecords(root, [
    "ls-files",
    "-z",
    "--others",
    "--ignored",
    "--exclude-standard",
    "--directory",
  ]);
  const wanted = ignored
    .map((entry) => entry.replace(/\/$/, ""))
    .filter((entry) => !entry.split("/").some((name) => notOutput.test(name)));
  return [...new Set(wanted.flatMap((entry) => filesUnder({ root, cacheDir }, entry, keep)))].sort();
}

/**
 * Of a folder past the limits, such as `.next` after some development, only the TypeScript files nearest its top are
 * kept. Without them, typed rules would report code that is right.
 */
function filesUnder(location: Location, top: string, keep: (file: string) => boolean): string[] {
  const { sizes, isWhole } = sizesUnder(location, top, keep);
  const fit = (files: string[]): boolean =>
    files.reduce((sum, file) => sum + (sizes.get(file) ?? 0), 0) <= MOST_BYTES;
  const files = [...sizes.keys()];
  if (isWhole && fit(files)) return files;
  const types = files.filter((file) => /\.[cm]?tsx?$/.test(file));
  return fit(types) ? types : [];
}

/** Breadth first, as far as the limit on entries. */
function sizesUnder(
  { root, cacheDir }: Location,
  top: string,
  keep: (file: string) => boolean,
): { sizes: Map<string, number>; isWhole: boolean } {
  const sizes = new Map<string, number>();
  const entries = [top];
  for (const [index, entry] of entries.entries()) {
    if (index === MOST_ENTRIES) return { sizes, isWhole: false };
    const file = path.join(root, entry);
    const own = lstatSync(file, { throwIfNoEntry: false });
    // A link to a file, as `.env.test` may be, stands for that file.
    const stats = own?.isSymbolicLink() && existsSync(file) ? statSync(file) : own;
    if (own?.isDirectory() && file !== cacheDir && entries.length <= MOST_ENTRIES) {
      for (const name of namesIn(file)) entries.push(`${entry}/${name}`);
    } else if (stats?.isFile() && keep(entry)) sizes.set(entry, stats.size);
  }
  return { sizes, isWhole: true };
}

function namesIn(folder: string): string[] {
  try {
    const names = readdirSync(folder);
    // Another repository or worktree is not this one's output.
    return names.includes(".git") ? [] : names.filter((name) => !notOutput.test(name));
  } catch {
    // Skip a folder that cannot be read, such as a database's that belongs to another user.
    return [];
  }
}
