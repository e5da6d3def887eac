import { createRequire } from "node:module";
import path from "node:path";
import type { Linter } from "eslint";
import type * as TypeScript from "typescript";
import { requireFromLintRoot } from "../../../checkout/scan/installation.ts";

type Parser = Linter.Parser & { parseForESLint(code: string, options: object): Linter.ESLintParseResult };

export function isTypeScriptParser(parser: unknown): boolean {
  const { meta, clearCaches } = (parser ?? {}) as { meta?: { name?: string }; clearCaches?: unknown };
  return meta?.name === "typescript-eslint/parser" || typeof clearCaches === "function";
}

/** The repository's copy of a package, or else ours. */
function load<Module>(name: string): Module {
  try {
    return requireFromLintRoot()(name) as Module;
  } catch {
    return createRequire(import.meta.url)(name) as Module;
  }
}

export function typeScriptParser(): Linter.Parser {
  return load("@typescript-eslint/parser");
}

let programFor: ((file: string, code: string) => TypeScript.Program) | undefined;

/** The parser, with a real program around each snippet, although no project holds it. */
export function typeAware(parser: Linter.Parser): Linter.Parser {
  return {
    meta: parser.meta,
    parseForESLint(code: string, options: { filePath: string }) {
      programFor ??= programMaker(load("typescript"), options.filePath);
      return (parser as Parser).parseForESLint(code, {
        ...options,
        programs: [programFor(options.filePath, code)],
      });
    },
  };
}

/** Library and imported files are parsed once, and shared by every program. */
function programMaker(ts: typeof TypeScript, near: string): NonNullable<typeof programFor> {
  const options: TypeScript.CompilerOptions = {
    ...compilerOptionsNear(ts, near),
    allowJs: true,
    noEmit: true,
    types: [],
  };
  const host = ts.createCompilerHost(options, true);
  const read = host.getSourceFile.bind(host);
  const parsed = new Map<string, TypeScript.SourceFile | undefined>();
  let previous: TypeScript.Program | undefined;
  return (file, code) => {
    host.getSourceFile = (name, version) => {
      if (path.resolve(name) === path.resolve(file)) return ts.createSourceFile(name, code, version, true);
      if (!parsed.has(name)) parsed.set(name, read(name, version));
      return parsed.get(name);
    };
    return (previous = ts.createProgram([file], options, host, previous));
  };
}

function compilerOptionsNear(ts: typeof TypeScript, file: string): TypeScript.CompilerOptions {
  const fallback = { strict: true, target: ts.ScriptTarget.ES2022, lib: ["lib.es2022.d.ts"] };
  const configFile = ts.findConfigFile(path.dirname(file), ts.sys.fileExists);
  const host = { ...ts.sys, readDirectory: () => [], onUnRecoverableConfigFileDiagnostic() {} };
  return (configFile && ts.getParsedCommandLineOfConfigFile(configFile, {}, host)?.options) || fallback;
}
