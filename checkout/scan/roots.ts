import { existsSync, statSync } from "node:fs";
import path from "node:path";
import picomatch from "picomatch";
import { FactoryError } from "../../plans/errors.ts";
import type { ScanSettings } from "../../plans/settings/scan.ts";
import type { Repository } from "../repository.ts";
import { settingsPath } from "../settings.ts";
import { findConfig, manifestMentions, namesItsConfig, nodeFlagsForEslint } from "./installation.ts";
import { otherLinterIn } from "./scope/other-linters.ts";
import { readJson, type Manifest } from "./scope/packages.ts";
import { readScope, type Origin } from "./scope/scope.ts";

/** One run of ESLint. Several may share a directory. */
export interface LintRoot {
  /** Relative to the repository; "." for its top. */
  directory: string;
  patterns: string[];
  flags: string[];
  /** The variables that the lint script sets. */
  env: Record<string, string>;
  timeoutSeconds: number;
  heapMb: number;
  origin: Origin;
  /** Nobody said which files to lint, so the scan checks what "." leaves out. */
  guessed: boolean;
  /** Set where `patterns` are chosen files: the patterns of the whole root. */
  within?: string[];
  /** The tree is an earlier state. A pattern may match nothing yet, and the cache keeps today's results. */
  isPast?: boolean;
}

/** They write files, hide findings, or make ESLint do something other than lint. */
const refusedFlag =
  /^(--(fix|cache|concurrency|stdin|suppress-|prune-|quiet|output-file|init|mcp|print-config|inspect-config|env-info|help|version)|-[ohv]$)/;

export async function lintRoots(
  repository: Pick<Repository, "root">,
  settings: ScanSettings = {},
): Promise<LintRoot[]> {
  const listed =
    settings.roots?.map((own) => ({ ...settings, ...own, env: {}, origin: { kind: "settings" } }) as const) ??
    (await readScope(repository.root, settings)).map((entry) => ({ ...entry, ...settings }));
  return listed.map((root) => {
    const { directory, patterns = [], flags = [], origin } = root;
    const env: Record<string, string> = root.env;
    const nodeOptions = env.NODE_OPTIONS ?? process.env.NODE_OPTIONS ?? "";
    const inheritedHeap = /max[-_]old[-_]space[-_]size=(\d+)/.exec(nodeOptions)?.[1];
    return {
      directory: path.posix.join(directory.replaceAll("\\", "/"), ".").replace(/(?<=.)\/$/, ""),
      patterns: patterns.length > 0 ? patterns : ["."],
      flags,
      env,
      timeoutSeconds: root["timeout-seconds"] ?? 1200,
      heapMb: root["heap-mb"] ?? Number(inheritedHeap ?? 4096),
      origin,
      guessed: patterns.length === 0 && origin.kind !== "settings",
    };
  });
}

interface Located {
  directory: string;
  patterns?: readonly string[];
  flags?: readonly string[];
}

export const depthOf = ({ directory }: Located): number =>
  directory === "." ? 0 : directory.split("/").length;

const holds = ({ directory }: Located, file: string): boolean =>
  directory === "." || file.startsWith(`${directory}/`);

export const isGlob = (pattern: string): boolean => /[*?[{(]/.test(pattern);

const matchers = new WeakMap<readonly string[], (file: string) => boolean>();

/** Whether a root's patterns reach a repository-relative file. ESLint may still ignore it. */
export function reaches(root: Located, file: string): boolean {
  const { directory, patterns } = root;
  if (!patterns) return holds(root, file);
  if (!matchers.has(patterns)) matchers.set(patterns, matcherFor(patterns));
  return matchers.get(patterns)?.(path.posix.relative(directory, file)) ?? false;
}

function matcherFor(patterns: readonly string[]): (file: string) => boolean {
  const names = new Set(patterns.map((pattern) => path.posix.join(pattern, ".").replace(/\/$/, "")));
  const globs = [...names].filter((name) => isGlob(name) && !name.startsWith("!"));
  const isMatch = picomatch(globs, { dot: true });
  const isNamed = (file: string): boolean =>
    names.has(file) ||
    (file !== "." && path.posix.basename(file) !== ".." && isNamed(path.posix.dirname(file)));
  return (file) => isNamed(file) || isMatch(file);
}

/** The root that lints a repository-relative file, or else the innermost that holds it. */
export function rootOf<Root extends Located>(roots: readonly Root[], file: string): Root | undefined {
  const namesExtension = ({ flags = [] }: Root): boolean =>
    flags.some(
      (flag, index) => flags[index - 1] === "--ext" && flag.split(",").some((end) => file.endsWith(end)),
    );
  const reaching = roots.filter((root) => reaches(root, file));
  return (reaching.length > 0 ? reaching : roots.filter((root) => holds(root, file))).sort(
    (a, b) => depthOf(b) - depthOf(a) || Number(namesExtension(b)) - Number(namesExtension(a)),
  )[0];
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

/** A plugin may lint itself with another tool, or not at all. Only the refiner has work there. */
export async function isPluginWithoutConfig(
  repository: Pick<Repository, "root">,
  settings?: ScanSettings,
): Promise<boolean> {
  const manifest = await readJson<Manifest>(path.join(repository.root, "package.json"));
  if (!String(manifest?.name).includes("eslint-plugin")) return false;
  const roots = await lintRoots(repository, settings);
  return roots.every((root) => obstacleIn(repository, root)?.code === "no_config");
}

export function obstacleIn(
  repository: Pick<Repository, "root">,
  { directory, flags, origin }: LintRoot,
): FactoryError | undefined {
  const folder = path.join(repository.root, directory);
  const place = directory === "." ? "this repository" : directory;
  if (/^(\.\.(\/|$)|\/)/.test(directory) || !statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    const remedy =
      origin.kind === "script"
        ? `Correct the "${origin.script}" script of ${origin.manifest}.`
        : `Correct "scan.roots" in ${settingsPath}.`;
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
  const isInstalled = nodeFlagsForEslint(folder) !== undefined;
  const hasConfig = findConfig(folder) !== undefined || namesItsConfig(flags);
  if (isInstalled && hasConfig) return undefined;
  const isDependency = [folder, repository.root].some((owner) => manifestMentions(owner, "eslint"));
  const other = !(hasConfig && isDependency) && otherLinterIn([folder, repository.root]);
  if (other) {
    return new FactoryError(
      isInstalled ? "no_config" : "no_eslint",
      `${other} is the linter of ${place}, and eslint-factory works only with ESLint.`,
      `To use ESLint beside ${other}, set it up with: npm init @eslint/config`,
    );
  }
  if (!isInstalled) {
    return isDependency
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
  return new FactoryError(
    "no_config",
    `There is no ESLint config in ${place}.`,
    `Add an eslint.config.js (npm init @eslint/config), or set "scan.roots" in ${settingsPath}.`,
  );
}

/**
 * The root with its own share of `files` as patterns, or undefined if it has none. A file goes to each root whose
 * patterns reach it, among those in the innermost directory.
 */
export function narrowTo(
  repository: Pick<Repository, "root">,
  roots: readonly LintRoot[],
  root: LintRoot,
  files: readonly string[],
): LintRoot | undefined {
  const patterns = files
    .filter((file) => reaches(root, file) && rootOf(roots, file)?.directory === root.directory)
    .map((file) => path.join(repository.root, file))
    .filter((file) => existsSync(file));
  return patterns.length > 0 ? { ...root, patterns, within: root.patterns } : undefined;
}

/** The root with just these files as patterns, whether or not its own patterns reach them. */
export function pointedAt(
  repository: Pick<Repository, "root">,
  roots: readonly LintRoot[],
  root: LintRoot,
  files: readonly string[],
): LintRoot | undefined {
  const own = files.filter((file) => rootOf(roots, file) === root);
  return own.length > 0
    ? { ...root, patterns: own.map((file) => path.join(repository.root, file)) }
    : undefined;
}
