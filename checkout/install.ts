import { existsSync } from "node:fs";
import path from "node:path";
import { manifestMentions } from "./scan/installation.ts";
import { readTextIfPresent } from "./text-file.ts";

export interface Installation {
  /** Relative to the repository. */
  directory: string;
  command: string[];
}

const npmFlags = ["--no-audit", "--no-fund"];

/** The first match wins: a package-lock.json beside another manager's lockfile is usually there by mistake. */
const lockfiles = [
  { file: "pnpm-lock.yaml", manager: "pnpm" },
  { file: "yarn.lock", manager: "yarn" },
  { file: "bun.lock", manager: "bun" },
  { file: "bun.lockb", manager: "bun" },
  { file: "npm-shrinkwrap.json", manager: "npm" },
  { file: "package-lock.json", manager: "npm" },
] as const;

/** What installs the dependencies that ESLint needs in these folders of a fresh clone. No tracked file changes. */
export async function planInstallations(
  root: string,
  directories: readonly string[],
): Promise<Installation[]> {
  const projects = new Set(directories.flatMap((directory) => projectOf(root, directory) ?? []));
  return Promise.all(
    [...projects].map(async (directory) => ({
      directory,
      command: await commandFor(path.join(root, directory)),
    })),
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

async function commandFor(folder: string): Promise<string[]> {
  const has = (file: string): boolean => existsSync(path.join(folder, file));
  const manifest = (await readTextIfPresent(path.join(folder, "package.json"))) ?? "";
  const [, declared, major] = /"packageManager"\s*:\s*"(\w+)@(\d+)/.exec(manifest) ?? [];
  const lock = lockfiles.find(({ file, manager }) => has(file) && manager === (declared ?? manager));

  switch (declared ?? lock?.manager ?? (has("pnpm-workspace.yaml") ? "pnpm" : "npm")) {
    case "pnpm":
      return ["pnpm", "install", lock ? "--frozen-lockfile" : "--no-lockfile"];
    case "yarn":
      return Number(major) > 1 || has(".yarnrc.yml")
        ? ["yarn", "install", "--immutable"]
        : ["yarn", "install", "--frozen-lockfile", "--ignore-engines"];
    case "bun":
      return ["npx", "--yes", "bun@1", "install", "--frozen-lockfile"];
    default:
      return lock ? ["npm", "ci", ...npmFlags] : ["npm", "install", "--no-package-lock", ...npmFlags];
  }
}
