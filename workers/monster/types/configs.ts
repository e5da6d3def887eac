import { createRequire } from "node:module";
import path from "node:path";
import { foldersUpFrom } from "../../../checkout/scan/installation.ts";
import { compilerPath, type Compiler, type ProjectConfig } from "./project.ts";

const configName = /^[jt]sconfig(\..+)?\.json$/;

/** The repository's tsconfigs, read when a file below them is first asked about. */
export class ProjectConfigs {
  readonly #byFolder = new Map<string, string[]>();
  readonly #read = new Map<string, ProjectConfig | undefined>();

  constructor(trackedFiles: readonly string[]) {
    for (const file of trackedFiles.filter((name) => configName.test(path.basename(name))))
      this.#byFolder.set(path.dirname(file), [...(this.#byFolder.get(path.dirname(file)) ?? []), file]);
  }

  /** Those in the file's folder and above it, the nearest first. */
  above(file: string): ProjectConfig[] {
    return [...new Set(foldersUpFrom(path.dirname(file)).flatMap((folder) => this.in(folder)))];
  }

  /** The one that compiles a file: the nearest that lists it. */
  listing(file: string): ProjectConfig | undefined {
    return this.above(file).find((config) => config.lists(file));
  }

  readonly #chosen = new Map<string, ProjectConfig[]>();

  /** The main config and its references, then any other that is no mere base and lists files of its own. */
  in(folder: string): ProjectConfig[] {
    const known = this.#chosen.get(folder);
    if (known) return known;
    const files = (this.#byFolder.get(folder) ?? []).toSorted((a, b) => a.length - b.length);
    const all = files.flatMap((file) => this.#config(file) ?? []);
    const isMain = ({ file }: ProjectConfig): boolean => /^[jt]sconfig\.json$/.test(path.basename(file));
    const chosen = new Set(all.filter(isMain));
    for (const { ts, parsed } of chosen) {
      for (const reference of parsed.projectReferences ?? []) {
        const config = this.#config(path.normalize(ts.resolveProjectReferencePath(reference)));
        if (config && path.dirname(config.file) === folder) chosen.add(config);
      }
    }
    for (const config of all) {
      const { files: listed, include } = config.parsed.raw as Record<string, unknown>;
      const isNew = (file: string): boolean => ![...chosen].some((other) => other.lists(file));
      if ((listed ?? include) && config.parsed.fileNames.some(isNew)) chosen.add(config);
    }
    this.#chosen.set(folder, [...chosen]);
    return [...chosen];
  }

  #config(file: string): ProjectConfig | undefined {
    if (!this.#read.has(file)) this.#read.set(file, readConfig(file));
    return this.#read.get(file);
  }
}

export function readConfig(file: string): ProjectConfig | undefined {
  const ts = compilerFor(file);
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} };
  const parsed = ts.getParsedCommandLineOfConfigFile(compilerPath(file), undefined, host);
  if (!parsed) return undefined;
  const listed = new Set(parsed.fileNames);
  return { file, ts, parsed, lists: (name) => listed.has(compilerPath(name)) };
}

/** The repository's own TypeScript. Ours stands in where it has none, or only version 7, which has no such API. */
function compilerFor(file: string): Compiler {
  const load = createRequire(file);
  try {
    if (parseInt((load("typescript/package.json") as Compiler).version) < 7) return load("typescript");
  } catch {
    // It is not installed.
  }
  return createRequire(import.meta.url)("typescript");
}
