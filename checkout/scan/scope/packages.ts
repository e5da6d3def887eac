import path from "node:path";
import { gitRecords } from "../../git.ts";
import { readTextIfPresent } from "../../text-file.ts";
import { isWithin } from "../places.ts";

export interface Manifest {
  name?: unknown;
  scripts?: Record<string, unknown>;
  config?: Record<string, unknown>;
  workspaces?: unknown;
  wireit?: Record<string, { command?: unknown; dependencies?: unknown } | undefined>;
  nx?: unknown;
  main?: unknown;
  types?: unknown;
  exports?: unknown;
  dependencies?: object;
  devDependencies?: object;
  peerDependencies?: object;
}

export interface Package {
  /** Absolute. */
  folder: string;
  manifest: Manifest;
}

/** The strings among a value that should be a string or a list of them. */
export const stringsIn = (value: unknown): string[] =>
  [value].flat().filter((item) => typeof item === "string");

/** Undefined if the file is absent or broken: the tool that owns it reports that better than we could. */
export async function readJson<Content>(
  file: string,
  parse: (text: string) => unknown = JSON.parse,
): Promise<Content | undefined> {
  const text = await readTextIfPresent(file);
  try {
    return text === undefined ? undefined : ({ ...(parse(text) as object) } as Content);
  } catch {
    return undefined;
  }
}

export function scriptsOf({ manifest }: Package): Map<string, string> {
  const entries = Object.entries(manifest.scripts ?? {});
  return new Map(entries.flatMap(([name, text]) => (typeof text === "string" ? [[name, text]] : [])));
}

/** The packages of one checkout. Nothing outside it is read. */
export class Packages {
  readonly #read = new Map<string, Promise<Manifest | undefined>>();

  constructor(readonly root: string) {}

  holds(file: string): boolean {
    return isWithin(this.root, file);
  }

  async at(folder: string): Promise<Package | undefined> {
    if (!this.holds(folder)) return undefined;
    if (!this.#read.has(folder)) this.#read.set(folder, readJson(path.join(folder, "package.json")));
    const manifest = await this.#read.get(folder);
    return manifest && { folder, manifest };
  }

  /** The package whose scripts a package manager would run from a folder. */
  async nearest(folder: string): Promise<Package | undefined> {
    return (
      (await this.at(folder)) ?? (this.isBelowRoot(folder) ? this.nearest(path.dirname(folder)) : undefined)
    );
  }

  isBelowRoot(folder: string): boolean {
    return folder !== this.root && this.holds(folder);
  }

  /** The absolute folders of the tracked files that have this name. */
  async foldersWith(name: string): Promise<string[]> {
    const pathspecs = [`:(glob)**/${name}`, ":(exclude,glob)**/node_modules/**"];
    const files = await gitRecords(this.root, ["ls-files", "-z", "--deduplicate", "--", ...pathspecs]);
    return files.map((file) => path.join(this.root, path.dirname(file)));
  }
}
