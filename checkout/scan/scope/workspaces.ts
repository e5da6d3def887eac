import { existsSync } from "node:fs";
import path from "node:path";
import picomatch from "picomatch";
import { relativePath } from "../places.ts";
import { readJson, stringsIn, type Package, type Packages } from "./packages.ts";

export interface Workspace {
  /** The absolute folder that declares it. */
  top: string;
  /** Without the top's own package. */
  members: Package[];
}

/** The globs by which a folder declares its workspace's members. */
export async function memberGlobs(packages: Packages, folder: string): Promise<string[]> {
  const pnpm = path.join(folder, "pnpm-workspace.yaml");
  const declarations: unknown[] = [
    existsSync(pnpm) && (await readJson(pnpm, (await import("yaml")).parse)),
    (await packages.at(folder))?.manifest.workspaces,
    await readJson(path.join(folder, "lerna.json")),
  ];
  const lists = declarations.map((declared) =>
    stringsIn(Array.isArray(declared) ? declared : (declared as { packages?: unknown } | null)?.packages),
  );
  return lists.find((globs) => globs.length > 0) ?? [];
}

/** The nearest workspace at or above a folder. Without one, it has no members. */
export async function workspaceAround(packages: Packages, from: string): Promise<Workspace> {
  for (let top = from; packages.holds(top); top = path.dirname(top)) {
    const globs = await memberGlobs(packages, top);
    if (globs.length > 0) return { top, members: await membersOf(packages, top, globs) };
    if (top === packages.root) break;
  }
  return { top: from, members: [] };
}

async function membersOf(packages: Packages, top: string, globs: string[]): Promise<Package[]> {
  const { glob } = await import("tinyglobby");
  const manifests = await glob(
    globs.map((folders) => `${folders.replace(/\/$/, "")}/package.json`),
    { cwd: top, ignore: ["**/node_modules/**"], expandDirectories: false },
  );
  const folders = manifests.sort().map((file) => path.join(top, path.dirname(file)));
  const members = await Promise.all(
    folders.filter((folder) => folder !== top).map((one) => packages.at(one)),
  );
  return members.filter((member) => member !== undefined);
}

/**
 * The members that filters name, by name or by folder; a leading "!" excludes. A filter by what has changed
 * selects all, and the dots that add a package's dependencies are passed over.
 */
export function select<Member extends Package>(
  { top, members }: { top: string; members: Member[] },
  filters: readonly string[],
): Member[] {
  const matches = ({ folder, manifest }: Package, filter: string): boolean => {
    const pattern = filter.replace(/^!|\[.*\]|\^?\.\.\.\^?/g, "").replace(/^\{(\..*)\}$/, "$1");
    if (!pattern) return !filter.startsWith("!");
    const [name = ""] = stringsIn(manifest.name);
    const place = relativePath(top, folder);
    const names = [name, name.replace(/^@.*?\//, ""), place, path.posix.dirname(place)];
    return names.some((one) => picomatch.isMatch(one, pattern.replace(/(?<=.)\/$/, "")));
  };
  const wanted = filters.filter((filter) => !filter.startsWith("!"));
  const unwanted = filters.filter((filter) => filter.startsWith("!"));
  return members.filter(
    (member) =>
      (wanted.length === 0 || wanted.some((filter) => matches(member, filter))) &&
      !unwanted.some((filter) => matches(member, filter)),
  );
}

export const excluding = (filters: readonly string[]): string[] => filters.map((filter) => `!${filter}`);
