import { isBuiltin } from "node:module";
import path from "node:path";
import { isDeclarationFile } from "../../../checkout/source-files.ts";
import { groupBy } from "../../../plans/group-by.ts";
import type { ImportOrigin } from "../convention.ts";
import { importOrigin, moduleOfFile } from "../syntax/origin.ts";
import { wordsOf } from "../syntax/parse.ts";
import { isHoleName } from "../syntax/term.ts";
import { hasTestName } from "../../../checkout/test-files.ts";
import { mostCommon } from "../../tally.ts";
import { pathAliases } from "./aliases.ts";
import { foldersOf } from "./files.ts";
import { factsOf, type Export, type Facts } from "./facts.ts";
import type { Tree } from "./tree.ts";

/** Bundlers and frameworks define aliases such as `@/` and `$lib/` in code, which is never run here. */
const aliasedPath = (specifier: string): string | undefined =>
  /^(?:[@~]\/|[#$]\w*\/?|src\/)(.+?)(?:\.[cm]?[jt]sx?)?$/.exec(specifier)?.[1];

/** Who exports and imports what in today's tree. A file is parsed only when it is needed. */
export class Modules {
  private readonly files: Map<string, string[]>;
  private readonly resolved = new Map<string, string | undefined>();
  private readonly aliases: ReturnType<typeof pathAliases>;

  constructor(private readonly tree: Tree) {
    this.aliases = pathAliases(tree.files);
    this.files = groupBy(
      tree.sources.filter((file) => !isDeclarationFile(file)),
      moduleOfFile,
    );
  }

  facts(file: string): Facts {
    return this.tree.ask(file, "facts", () => {
      const parsed = this.tree.parse(file);
      return parsed ? factsOf(parsed) : { exports: [], imports: [], reexports: [], asyncs: [] };
    });
  }

  fileOf(module: string): string | undefined {
    return this.files.get(module)?.[0];
  }

  /** The file of the repository that a specifier names, if any. From the file `""`, it starts at the root. */
  resolve(file: string, specifier: string): string | undefined {
    const key = `${path.posix.dirname(file)} ${specifier}`;
    if (!this.resolved.has(key)) this.resolved.set(key, this.findFile(file, specifier));
    return this.resolved.get(key);
  }

  private findFile(file: string, specifier: string): string | undefined {
    if (specifier.startsWith(".")) return this.fileOf(importOrigin(file, specifier, "*").modules[0] ?? "");
    const aliased = aliasedPath(specifier);
    const guesses = aliased
      ? ["", ...foldersOf(file)].flatMap((folder) => [
          folder + aliased,
          `${folder}src/${aliased}`,
          `${folder}lib/${aliased}`,
        ])
      : [];
    return [...this.aliases(file, specifier), ...guesses.reverse()]
      .map((target) => this.fileOf(moduleOfFile(target)))
      .find(Boolean);
  }

  /** Whether a file exports the async function `name`, or passes it on. */
  exportsAsync(file: string, name: string, seen = new Set<string>()): boolean {
    const { asyncs, reexports } = this.facts(file);
    seen.add(file);
    const passesOn = ({ source, name: passed }: ImportOrigin): boolean => {
      const next = this.resolve(source.startsWith("./") ? "" : file, source);
      const covers = name !== "*" && ["*", name.split(".")[0]].includes(passed);
      return covers && next !== undefined && !seen.has(next) && this.exportsAsync(next, name, seen);
    };
    return asyncs.includes(name) || reexports.some(passesOn);
  }

  /** The files that import a file, or one of its exports through a file that passes it on. */
  importersOf(file: string): string[] {
    const names = this.facts(file).exports.map(({ name }) => name);
    const targetOf = (user: string, { source }: ImportOrigin): string | undefined =>
      this.resolve(source.startsWith("./") ? "" : user, source);
    const naming = (target: string): string[] =>
      this.tree.containing(wordsOf(path.posix.basename(moduleOfFile(target))));
    const indexes = naming(file).filter((other) =>
      this.facts(other).reexports.some((one) => targetOf(other, one) === file),
    );
    const users = [
      ...naming(file),
      ...(indexes.length > 0 ? names.flatMap((name) => this.tree.containing([name])) : []),
    ];
    return [...new Set(users)].filter((user) =>
      this.facts(user).imports.some((one) => {
        const target = targetOf(user, one) ?? "";
        return target === file || (indexes.includes(target) && names.includes(one.name));
      }),
    );
  }

  /** The exports that a pattern can name, outside tests. */
  namedExports(): (Export & { file: string })[] {
    return this.tree.own
      .filter((file) => !hasTestName(file) && !isDeclarationFile(file))
      .flatMap((file) => this.facts(file).exports.map((one) => ({ ...one, file })))
      .filter(({ name }) => /^[A-Za-z_$][\w$]*$/.test(name) && name !== "default" && !isHoleName(name));
  }

  /** The files that define an export of this name. */
  definitions(name: string): (Export & { file: string })[] {
    return this.tree.containing([name]).flatMap((file) =>
      this.facts(file)
        .exports.filter((one) => one.name === name)
        .map((one) => ({ ...one, file })),
    );
  }

  /** How an export is imported: through its own file, files that pass it on, its package or a path alias. */
  usage(file: string, name: string): { origin: ImportOrigin; users: string[] } {
    const modules = new Set([moduleOfFile(file)]);
    for (const module of modules) {
      const stem = /[\p{ID_Start}_$][\p{ID_Continue}$]*$/u.exec(module)?.[0];
      for (const other of this.tree
        .containing(stem ? [stem] : [])
        .filter((one) => /export/.test(this.tree.text(one)))) {
        const passesOn = (one: ImportOrigin): boolean =>
          one.modules[0] === module && [name, "*"].includes(one.name);
        if (this.facts(other).reexports.some(passesOn)) modules.add(moduleOfFile(other));
      }
    }
    const packageName = this.packageOf(file);
    const reaches = (user: string, { modules: [module = ""] }: ImportOrigin): boolean => {
      if (module.startsWith("./")) return modules.has(module);
      const targets = this.aliases(user, module).map(moduleOfFile);
      const target = targets.find((one) => this.files.has(one));
      if (target && modules.has(target)) return true;
      const aliased = aliasedPath(module);
      if (aliased) return !target && [...modules].some((known) => known.endsWith(`/${aliased}`));
      return module === packageName;
    };
    const imports = this.tree.containing([name]).flatMap((user) =>
      this.facts(user)
        .imports.filter((one) => [name, "*"].includes(one.name) && reaches(user, one))
        .map((one) => ({ user, ...one })),
    );
    const source =
      mostCommon(imports.map((one) => one.source))?.value ?? `./${file.replace(/\.([cm]?)tsx?$/, ".$1js")}`;
    const all = [...new Set([...modules, ...imports.flatMap((one) => one.modules)])];
    const target = source.startsWith("./") ? this.fileOf(moduleOfFile(source.slice(2))) : undefined;
    const origin: ImportOrigin = { kind: "import", modules: all, name, source, file: target };
    return { origin, users: [...new Set(imports.map(({ user }) => user))] };
  }

  /** An origin from history, as it stands today. Undefined when the export is gone. */
  today(origin: ImportOrigin): ImportOrigin | undefined {
    if (isBuiltin(origin.source))
      return { ...origin, source: this.builtinPrefix() + origin.source.replace(/^node:/, "") };
    if (!origin.source.startsWith("./")) return origin;
    const file = this.fileOf(moduleOfFile(origin.source.slice(2)));
    if (file && (origin.name === "*" || this.tree.text(file).includes(origin.name)))
      return { ...origin, file };
    const [moved, ...others] = this.definitions(origin.name);
    return moved && others.length === 0 ? this.usage(moved.file, origin.name).origin : undefined;
  }

  /** `node:` where most imports of Node's modules have it. */
  private builtinPrefix(): string {
    const sources = this.tree.own
      .flatMap((file) => this.facts(file).imports.map(({ source }) => source))
      .filter(isBuiltin);
    return mostCommon(sources.map((source) => source.startsWith("node:")))?.value === false ? "" : "node:";
  }

  packageOf(file: string): string | undefined {
    const folder = path.posix.dirname(file);
    const manifest = this.tree.files.get(path.posix.join(folder, "package.json"));
    if (manifest) return /"name"\s*:\s*"([^"]+)"/.exec(manifest)?.[1];
    return folder === "." ? undefined : this.packageOf(folder);
  }
}
