import { existsSync, readFileSync, statSync } from "node:fs";
import { createRequire, isBuiltin, Module } from "node:module";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import vm from "node:vm";
import { createJiti, type Jiti } from "jiti";
import { parseSync } from "oxc-parser";
import { moduleRunnerTransformSync, transformSync } from "oxc-transform";
import { foldersUpFrom } from "../../../checkout/scan/installation.ts";
import { isScriptFile, isTypeScriptFile } from "../../../checkout/source-files.ts";
import { COUNTER, instrument, takeBranch } from "./branches.ts";

// Node's own loader can neither stand in for an imported package, nor count branches, nor load an earlier
// version of a file. So the repository's files are run from here, and only packages are left to Node.

type Exports = Record<string, unknown>;
type Compiled = (scope: Exports) => unknown;

export interface LoadOptions {
  /** What to give in place of a package. */
  standIn?(specifier: string): object | undefined;
  /** Told of each package that is loaded. */
  onPackage?(specifier: string, exports: unknown): void;
  /** Texts to run in place of those on disk, by absolute path. */
  texts?: ReadonlyMap<string, string>;
  countsBranchesIn?(file: string): boolean;
}

const compiled = new Map<string, Compiled>();
const resolvers = new Map<string, Jiti>();
const resolved = new Map<string, string>();

const isInstalled = (file: string): boolean => /[\\/](node_modules|\.yarn)[\\/]/.test(file);

/** One set of loaded modules. Another instance loads the repository's files afresh. */
export class Modules {
  /** By absolute path, each after those that it imports. */
  readonly loaded = new Map<string, { exports: unknown }>();
  private readonly started = new Map<string, { exports: unknown }>();
  private readonly running: unknown[] = [];

  constructor(private readonly options: LoadOptions = {}) {}

  /** Also waits for top-level `await`. */
  async import(file: string): Promise<unknown> {
    this.run(file);
    while (this.running.length > 0) await Promise.all(this.running.splice(0));
    return this.run(file);
  }

  private require(specifier: string, from: string, isImport: boolean): unknown {
    const standIn = this.options.standIn?.(specifier);
    if (standIn) return standIn;
    const file = isBuiltin(specifier) ? specifier : resolve(specifier, from, isImport);
    if (isScriptFile(file) && !isInstalled(file)) return this.run(file);
    const exports: unknown = createRequire(from)(file);
    this.options.onPackage?.(specifier, exports);
    return exports;
  }

  private run(file: string): unknown {
    const known = this.started.get(file);
    if (known) return known.exports;
    const module = Object.assign(new Module(file), { filename: file });
    const text = this.options.texts?.get(file) ?? readFileSync(file, "utf8");
    const isCounted = Boolean(this.options.countsBranchesIn?.(file));
    const key = `${isCounted} ${file} ${text}`;
    const body = compiled.get(key) ?? compile(file, isCounted ? instrument(file, text) : text);
    compiled.set(key, body);
    this.started.set(file, module);
    try {
      this.running.push(body.call(module.exports, this.scopeOf(file, module)));
    } catch (error) {
      this.started.delete(file);
      throw error;
    }
    this.loaded.set(file, module);
    return module.exports;
  }

  private scopeOf(file: string, module: { exports: Exports }): Exports {
    const imported = (specifier: string): Exports => asNamespace(this.require(specifier, file, true));
    const { exports } = module;
    return {
      module,
      exports,
      require: Object.assign(
        (specifier: string) => this.require(specifier, file, false),
        createRequire(file),
      ),
      __filename: file,
      __dirname: path.dirname(file),
      [COUNTER]: takeBranch,
      // Oxc compiles a module into calls of these.
      __vite_ssr_exports__: exports,
      __vite_ssr_import__: imported,
      __vite_ssr_dynamic_import__: async (specifier: string) => imported(specifier),
      __vite_ssr_exportAll__(all: Exports) {
        for (const name of Object.keys(all).filter((each) => each !== "default" && !(each in exports)))
          Object.defineProperty(exports, name, {
            enumerable: true,
            configurable: true,
            get: () => all[name],
          });
      },
      __vite_ssr_import_meta__: {
        url: pathToFileURL(file).href,
        filename: file,
        dirname: path.dirname(file),
        resolve: (specifier: string) => pathToFileURL(resolve(specifier, file, true)).href,
      },
    };
  }
}

function resolve(specifier: string, from: string, isImport: boolean): string {
  const folder = path.dirname(from);
  const key = `${isImport} ${folder} ${specifier}`;
  let file =
    resolved.get(key) ??
    (specifier.startsWith(".") ? fileAt(path.resolve(folder, specifier), from) : undefined);
  if (!file) {
    const jiti = resolvers.get(folder) ?? createJiti(from, { fsCache: false, tsconfigPaths: true });
    resolvers.set(folder, jiti);
    try {
      file = isImport ? fileURLToPath(jiti.esmResolve(specifier)) : jiti.resolve(specifier);
    } catch (error) {
      file = inSourceFolder(specifier, from);
      if (!file) throw error;
    }
    resolved.set(key, file);
  }
  return file;
}

/** A test runner's settings, or `NODE_PATH`, may let tests name a source file as `rules/a` or `@/rules/a`. */
function inSourceFolder(specifier: string, from: string): string | undefined {
  const [, name] = /^(?:[@~]\/)?(\w.*\/.+)/.exec(specifier) ?? [];
  const root = foldersUpFrom(path.dirname(from)).find((each) => existsSync(path.join(each, "package.json")));
  if (!name || !root) return undefined;
  return ["src", "lib"].map((folder) => fileAt(path.join(root, folder, name), from)).find(Boolean);
}

/** The usual case, for which a full resolver would first try, and throw on, each other extension. */
function fileAt(target: string, from: string): string | undefined {
  const extension = path.extname(from);
  return [target, target + extension].find((file) => statSync(file, { throwIfNoEntry: false })?.isFile());
}

const MODULE = "__isRepositoryModule";

/** What `import` sees. A CommonJS module is its own default export, unless it was compiled with one. */
function asNamespace(exports: unknown): Exports {
  const table = Object(exports) as Exports;
  const isModule = MODULE in table || Object.prototype.toString.call(exports) === "[object Module]";
  if (isModule || (table.__esModule && "default" in table)) return table;
  return new Proxy(
    {},
    {
      get: (_, name: string) => (name === "default" ? exports : table[name]),
      has: (_, name) => name in table,
      ownKeys: () => Object.keys(table),
      getOwnPropertyDescriptor: (_, name: string) => ({
        value: table[name],
        enumerable: true,
        configurable: true,
      }),
    },
  );
}

const SCOPE =
  `{ module, exports, require, __filename, __dirname, ${COUNTER}, __vite_ssr_exports__, __vite_ssr_import__,
  __vite_ssr_dynamic_import__, __vite_ssr_exportAll__, __vite_ssr_import_meta__ }`.replace(/\s+/g, " ");

function compile(file: string, text: string): Compiled {
  let code = text.replace(/^\uFEFF?(#!.*)?/, "");
  if (isTypeScriptFile(file) || file.endsWith("x")) code = checked(transformSync(file, code));
  if (parseSync("module.js", code, { sourceType: "unambiguous" }).module.hasModuleSyntax) {
    // Imports are loaded without waiting, so that `require` can load a module too.
    const body = checked(moduleRunnerTransformSync("module.js", code)).replaceAll(
      "await __vite_ssr_import__(",
      "__vite_ssr_import__(",
    );
    const marks = `{ __esModule: { value: true }, ${MODULE}: { value: true } }`;
    code = `"use strict"; Object.defineProperties(__vite_ssr_exports__, ${marks}); ${body}`;
  }
  // The inner function lets a module declare `require` or `__dirname` for itself.
  const wrapped = (kind: string): Compiled =>
    vm.runInThisContext(`(function (${SCOPE}) { return (${kind} function () { ${code}\n}).call(this); })`, {
      filename: file,
      importModuleDynamically: vm.constants.USE_MAIN_CONTEXT_DEFAULT_LOADER,
    }) as Compiled;
  try {
    return wrapped("");
  } catch {
    return wrapped("async");
  }
}

function checked({ code, errors }: { code: string; errors: { message: string }[] }): string {
  if (errors[0] && code.trim() === "") throw new SyntaxError(errors[0].message);
  return code;
}
