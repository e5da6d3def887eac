import { existsSync, statSync } from "node:fs";
import path from "node:path";
import { FactoryError } from "../../plans/errors.ts";
import type { ScanSettings } from "../../plans/settings/scan.ts";
import { gitRecords } from "../git.ts";
import type { Repository } from "../repository.ts";
import { settingsPath } from "../settings.ts";
import {
  findConfig,
  flatConfigNames,
  legacyConfigNames,
  manifestMentions,
  nodeFlagsForEslint,
} from "./installation.ts";

/** One place where ESLint runs. */
export interface LintRoot {
  /** Relative to the repository; "." for its top. */
  directory: string;
  patterns: string[];
  flags: string[];
  timeoutSeconds: number;
  heapMb: number;
}

/** They write files, hide findings, or make ESLint do something other than lint. */
const refusedFlag =
  /^(--(fix|cache|concurrency|stdin|suppress-|prune-|quiet|output-file|init|mcp|print-config|inspect-config|env-info|help|version)|-[ohv]$)/;

export async function lintRoots(
  repository: Pick<Repository, "root">,
  settings: ScanSettings = {},
): Promise<LintRoot[]> {
  const listed = settings.roots ?? (await defaultDirectories(repository, settings));
  const inheritedHeap = /max[-_]old[-_]space[-_]size=(\d+)/.exec(process.env.NODE_OPTIONS ?? "")?.[1];
  return listed.map((own) => {
    const merged = { ...settings, ...own };
    return {
      directory: path.posix.join(own.directory.replaceAll("\\", "/"), ".").replace(/(?<=.)\/$/, ""),
      patterns: merged.patterns?.length ? merged.patterns : ["."],
      flags: merged.flags ?? [],
      timeoutSeconds: merged["timeout-seconds"] ?? 1200,
      heapMb: merged["heap-mb"] ?? Number(inheritedHeap ?? 4096),
    };
  });
}

/** The top or, where `eslint .` has no config there, the outermost packages that have their own. */
async function defaultDirectories(
  { root }: Pick<Repository, "root">,
  { flags = [] }: ScanSettings,
): Promise<{ directory: string }[]> {
  const top = [{ directory: "." }];
  if (findConfig(root) || namesItsConfig(flags)) return top;
  const globs = ["package.json", ...flatConfigNames, ...legacyConfigNames].map((name) => `:(glob)**/${name}`);
  const files = await gitRecords(root, ["ls-files", "-z", "--", ...globs]);
  const packages = files
    .filter((file) => file.endsWith("/package.json"))
    .map((file) => path.posix.dirname(file))
    .filter((directory) => findConfig(path.join(root, directory)));
  const outermost = packages.filter((inner) => !packages.some((outer) => inner.startsWith(`${outer}/`)));
  return outermost.length > 0 ? outermost.map((directory) => ({ directory })) : top;
}

function namesItsConfig(flags: readonly string[]): boolean {
  return flags.some((flag) => /^(-c|--config|--no-config-lookup|--no-eslintrc)(=|$)/.test(flag));
}

/** The innermost root that holds a repository-relative file. */
export function rootOf<Root extends { directory: string }>(
  roots: readonly Root[],
  file: string,
): Root | undefined {
  const depth = ({ directory }: Root): number => (directory === "." ? 0 : directory.length);
  return roots
    .filter(({ directory }) => directory === "." || file.startsWith(`${directory}/`))
    .sort((a, b) => depth(b) - depth(a))[0];
}

/** Throws unless ESLint can start in every root. It loads no config and changes nothing. */
export async function checkLintable(
  repository: Pick<Repository, "root">,
  settings?: ScanSettings,
): Promise<void> {
  for (const root of await lintRoots(repository, settings)) {
    const obstacle = obstacleIn(repository, root);
    if (obstacle) throw obstacle;
  }
}

export function obstacleIn(
  repository: Pick<Repository, "root">,
  { directory, flags }: LintRoot,
): FactoryError | undefined {
  const folder = path.join(repository.root, directory);
  const place = directory === "." ? "this repository" : directory;
  if (/^(\.\.(\/|$)|\/)/.test(directory) || !statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    const remedy = `Correct "scan.roots" in ${settingsPath}.`;
    return new FactoryError(
      "bad_settings",
      `The lint root ${directory} is not a folder of this repository.`,
      remedy,
    );
  }
  const refused = flags.find((flag) => refusedFlag.test(flag));
  if (refused) {
    const remedy = `Remove it from "flags" in ${settingsPath}.`;
    return new FactoryError("bad_settings", `A scan cannot pass ${refused} to ESLint.`, remedy);
  }
  if (!nodeFlagsForEslint(folder)) {
    return [folder, repository.root].some((owner) => manifestMentions(owner, "eslint"))
      ? new FactoryError(
          "not_installed",
          `ESLint is a dependency of ${place}, but dependencies are not installed.`,
          "Install them first, with npm ci, pnpm install or yarn install.",
        )
      : new FactoryError(
          "no_eslint",
          `ESLint is not installed in ${place}.`,
          "Set it up with: npm init @eslint/config",
        );
  }
  if (findConfig(folder) || namesItsConfig(flags)) return undefined;
  return new FactoryError(
    "no_config",
    `There is no ESLint config in ${place}.`,
    `Add an eslint.config.js (npm init @eslint/config), or set "scan.roots" in ${settingsPath}.`,
  );
}

/** The root with its own share of `files` as patterns, or undefined if it has none. */
export function narrowTo(
  repository: Pick<Repository, "root">,
  roots: readonly LintRoot[],
  root: LintRoot,
  files: readonly string[],
): LintRoot | undefined {
  const patterns = files
    .filter((file) => rootOf(roots, file) === root)
    .map((file) => path.join(repository.root, file))
    .filter((file) => existsSync(file));
  return patterns.length > 0 ? { ...root, patterns } : undefined;
}
