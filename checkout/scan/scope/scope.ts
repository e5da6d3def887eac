import { existsSync } from "node:fs";
import path from "node:path";
import { groupBy } from "../../../plans/group-by.ts";
import type { ScanSettings } from "../../../plans/settings/scan.ts";
import { isTestFile } from "../../test-files.ts";
import { findConfig, namesItsConfig } from "../installation.ts";
import { relativePath } from "../places.ts";
import { otherLinterAmong } from "./other-linters.ts";
import { Packages, scriptsOf, type Package } from "./packages.ts";

/** Why a root is linted. */
export type Origin =
  | { kind: "settings" }
  /** The caller named what to lint. */
  | { kind: "paths" }
  | { kind: "script"; manifest: string; script: string }
  /** `because` ends the sentence "Linted this, because". */
  | { kind: "default"; because: string };

export interface ScopeEntry {
  directory: string;
  /** Empty if nobody said which files, so that "." is our guess. */
  patterns: string[];
  flags: string[];
  env: Record<string, string>;
  origin: Origin;
}

/** A package's lint scripts are those of the first kind here that reach ESLint. */
const scriptKinds = [
  /^lint$/,
  /^eslint$/,
  /^(?!.*(fix|stage|change|diff|watch|commit|prune|suppress)).*lint/i,
  /^(?!.*(stage|change|diff|commit)).*lint/i,
  /^(pre|post)?(test|check|validate|verify|ci)\b/,
  /^(format|fix|style)\b/,
];

/** What the team lints, where the settings list no roots. */
export async function readScope(root: string, { patterns, flags }: ScanSettings): Promise<ScopeEntry[]> {
  const packages = new Packages(root);
  if (patterns || flags) {
    const folders = namesItsConfig(flags ?? []) ? [root] : await configuredFolders(packages);
    return folders.map((folder) => unread(root, folder, { kind: "settings" }));
  }
  const [entries, suppressing] = await Promise.all([
    scopeOfRepository(packages),
    packages.foldersWith("eslint-suppressions.json"),
  ]);
  for (const folder of await withoutSamples(packages, suppressing)) {
    // ESLint reads a suppressions file only where it runs, so the team runs it there.
    const directory = relativePath(root, folder);
    const isUsed = (entry: ScopeEntry): boolean =>
      entry.directory === directory ||
      entry.flags.some(
        (flag) => path.posix.join(entry.directory, flag) === `${directory}/eslint-suppressions.json`,
      );
    const isPackage = folder !== root && (await packages.at(folder)) && findConfig(folder);
    if (isPackage && !entries.some(isUsed)) entries.push(...(await scopeOfPackage(packages, folder)));
  }
  return merged(entries);
}

async function scopeOfRepository(packages: Packages): Promise<ScopeEntry[]> {
  const top = await scopeOfPackage(packages, packages.root);
  if (top.some(isRead) || findConfig(packages.root)) return top;
  const folders = await configuredFolders(packages);
  return (await Promise.all(folders.map((folder) => scopeOfPackage(packages, folder)))).flat();
}

const isRead = ({ origin }: ScopeEntry): boolean => origin.kind === "script";

/** Its own lint scripts, or else those of its workspace's members, or else the whole folder. */
async function scopeOfPackage(packages: Packages, folder: string): Promise<ScopeEntry[]> {
  const own = await fromScripts(packages, folder);
  const { workspaces } = (await packages.at(folder))?.manifest ?? {};
  const hasMembers =
    workspaces || ["pnpm-workspace.yaml", "lerna.json"].some((name) => existsSync(path.join(folder, name)));
  if (own.some(isRead) || !hasMembers) return own;

  const { workspaceAround } = await import("./workspaces.ts");
  const { top, members } = await workspaceAround(packages, folder);
  const folders = await withoutSamples(packages, top === folder ? members.map((one) => one.folder) : []);
  const each = await Promise.all(folders.map((member) => fromScripts(packages, member)));
  const read = each.flat().filter(isRead);
  if (read.length === 0) return own;
  // A member with a config and no script is linted by the team's editors at least.
  const others = each
    .flat()
    .filter((entry) => !isRead(entry) && hasOwnConfig(path.join(packages.root, entry.directory)));
  return [...read, ...others];
}

/** A package's samples often break rules on purpose, so they are linted only where a script at the top says so. */
async function withoutSamples(packages: Packages, folders: string[]): Promise<string[]> {
  const isSample = (folder: string): boolean =>
    isTestFile(folder) || /(^|\/)_*(example|sample|fixture|template|playground)s?_*(\/|$)/.test(folder);
  if (!(await packages.at(packages.root))) return folders;
  return folders.filter((folder) => !isSample(relativePath(packages.root, folder)));
}

function hasOwnConfig(folder: string): boolean {
  const config = findConfig(folder);
  return config !== undefined && path.dirname(config.file) === folder;
}

async function fromScripts(packages: Packages, folder: string): Promise<ScopeEntry[]> {
  const { root } = packages;
  const owner = await packages.at(folder);
  const manifest = relativePath(root, path.join(folder, "package.json"));
  const names = owner ? [...scriptsOf(owner).keys()] : [];
  const programs = new Set<string>();
  for (const kind of scriptKinds) {
    const entries: ScopeEntry[] = [];
    for (const script of names.filter((name) => kind.test(name))) {
      // Loaded late: a repository without such a script needs no shell parser.
      const { readScript } = await import("./follow.ts");
      const reading = await readScript(packages, owner as Package, script);
      for (const program of reading.programs) programs.add(program);
      for (const { computed, ...command } of reading.commands) {
        const because = `only running the "${script}" script of ${manifest} would tell which files it lints`;
        entries.push({
          ...command,
          origin: computed ? { kind: "default", because } : { kind: "script", manifest, script },
        });
      }
    }
    if (entries.length > 0) return entries;
  }
  const isBroken = !owner && existsSync(path.join(folder, "package.json"));
  const because = isBroken ? `${manifest} is not valid JSON` : whyUnread(names, programs, manifest);
  return [unread(root, folder, { kind: "default", because })];
}

function whyUnread(names: readonly string[], programs: ReadonlySet<string>, manifest: string): string {
  if (programs.has("eslint-factory")) return `the scripts of ${manifest} name no paths for eslint-factory`;
  const other = otherLinterAmong(programs);
  if (other) return `the scripts of ${manifest} run ${other}, not ESLint`;
  const script = names.find((name) => name === "lint") ?? names.find((name) => /lint/i.test(name));
  return script
    ? `no ESLint command could be read from the "${script}" script of ${manifest}`
    : "there is no lint script";
}

function unread(root: string, folder: string, origin: Origin): ScopeEntry {
  return { directory: relativePath(root, folder), patterns: [], flags: [], env: {}, origin };
}

/** The top or, where `eslint .` has no config there, the outermost packages that have their own. */
async function configuredFolders(packages: Packages): Promise<string[]> {
  if (findConfig(packages.root)) return [packages.root];
  const own = await withoutSamples(packages, await packages.foldersWith("package.json"));
  const folders = own.filter((folder) => findConfig(folder));
  const outermost = folders.filter((inner) => !folders.some((outer) => inner.startsWith(outer + path.sep)));
  return outermost.length > 0 ? outermost : [packages.root];
}

/** Commands that differ only in their files need one process. */
function merged(entries: readonly ScopeEntry[]): ScopeEntry[] {
  const groups = groupBy(entries, ({ directory, flags, env }) => JSON.stringify([directory, flags, env]));
  return [...groups.values()].map((group) => {
    const whole = group.find(({ patterns }) => patterns.length === 0);
    const patterns = [...new Set(group.flatMap((entry) => entry.patterns))];
    return whole ?? { ...(group[0] as ScopeEntry), patterns };
  });
}
