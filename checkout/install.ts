import { existsSync } from "node:fs";
import path from "node:path";
import { lockfiles, packageManagerOf, type PackageManager } from "./package-manager.ts";
import { manifestMentions } from "./scan/installation.ts";

export interface Installation {
  /** Relative to the repository. */
  directory: string;
  command: string[];
  /** Where package.json names no version: the one for Corepack to provide, such as `pnpm@8`. */
  provide?: string;
}

/** Makes a version Corepack's default, so that it also serves the repository's own scripts in later steps. */
export const providing = (version: string): string[] => ["corepack", "install", "--global", version];

const npmFlags = ["--no-audit", "--no-fund"];

/** What installs the dependencies that ESLint needs in these folders of a fresh clone. No tracked file changes. */
export async function planInstallations(
  root: string,
  directories: readonly string[],
): Promise<Installation[]> {
  const projects = new Set(directories.flatMap((directory) => projectOf(root, directory) ?? []));
  return Promise.all(
    [...projects].map(async (directory) => {
      const manager = await packageManagerOf(path.join(root, directory));
      const { name, major, declared } = manager;
      return {
        directory,
        command: commandFor(manager),
        provide: major && !declared ? `${name}@${major}` : undefined,
      };
    }),
  );
}

/** The nearest folder with a lockfile, or else the nearest workspace root, or else the nearest package. */
function projectOf(root: string, directory: string): string | undefined {
  const parts = directory === "." ? [] : directory.split("/");
  const upwards = [...parts.map((_, index) => parts.slice(0, parts.length - index).join("/")), "."];
  const holding = (...files: string[]): string | undefined =>
    upwards.find((folder) => files.some((file) => existsSync(path.join(root, folder, file))));
  const workspace = upwards.find((folder) => manifestMentions(path.join(root, folder), "workspaces"));
  return (
    holding(...lockfiles.map(({ file }) => file), "pnpm-workspace.yaml") ??
    workspace ??
    holding("package.json")
  );
}

function commandFor({ name, major = 1, lockfile: lock }: PackageManager): string[] {
  switch (name) {
    case "pnpm":
      return ["pnpm", "install", lock ? "--frozen-lockfile" : "--no-lockfile"];
    case "yarn":
      return major > 1
        ? ["yarn", "install", "--immutable"]
        : ["yarn", "install", "--frozen-lockfile", "--ignore-engines"];
    case "bun":
      return ["npx", "--yes", "bun@1", "install", "--frozen-lockfile"];
    default:
      return lock ? ["npm", "ci", ...npmFlags] : ["npm", "install", "--no-package-lock", ...npmFlags];
  }
}
