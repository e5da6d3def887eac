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

/** An ignored folder past the limits is left out whole. */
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

function filesUnder({ root, cacheDir }: Location, top: string, keep: (file: string) => boolean): string[] {
  const files: string[] = [];
  const entries = [top];
  let bytes = 0;
  for (const entry of entries) {
    const file = path.join(root, entry);
    const own = lstatSync(file, { throwIfNoEntry: false });
    // A link to a file, as `.env.test` may be, stands for that file.
    const stats = own?.isSymbolicLink() && existsSync(file) ? statSync(file) : own;
    if (own?.isDirectory() && file !== cacheDir) {
      for (const name of namesIn(file)) entries.push(`${entry}/${name}`);
    } else if (stats?.isFile() && keep(entry)) {
      files.push(entry);
      bytes += stats.size;
    }
    if (entries.length > MOST_ENTRIES || bytes > MOST_BYTES) return [];
  }
  return files;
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
