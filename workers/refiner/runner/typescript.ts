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
  // Under pnpm, a repository that installs typescript-eslint can reach the parser only through it.
  try {
    requireFromLintRoot().resolve("@typescript-eslint/parser");
  } catch {
    try {
      return createRequire(requireFromLintRoot().resolve("typescript-eslint"))(
        "@typescript-eslint/parser",
      ) as Linter.Parser;
    } catch {
      // Ours is used.
    }
  }
  return load("@typescript-eslint/parser");
}

type ProgramMaker = (file: string, code: string) => TypeScript.Program;

/** By the tsconfig that they follow. */
const makers = new Map<string | undefined, ProgramMaker>();

/** The parser, with a real program around each snippet, although no project holds it. */
export function typeAware(parser: Linter.Parser): Linter.Parser {
  return {
    meta: parser.meta,
    parseForESLint(code: string, options: { filePath: string }) {
      const ts = load<typeof TypeScript>("typescript");
      const configFile = ts.findConfigFile(path.dirname(options.filePath), ts.sys.fileExists);
      const programFor = makers.get(configFile) ?? programMaker(ts, configFile);
      makers.set(configFile, programFor);
      return (parser as Parser).parseForESLint(code, {
        ...options,
        programs: [programFor(options.filePath, code)],
      });
    },
  };
}

function remembered<Answer>(ask: (file: string) => Answer): (file: string) => Answer {
  const answers = new Map<string, Answer>();
  return (file) => (answers.has(file) ? answers : answers.set(file, ask(file))).get(file) as Answer;
}

/** Library and imported files are parsed once, and shared by every program. */
function programMaker(ts: typeof TypeScript, configFile: string | undefined): ProgramMaker {
  const options: TypeScript.CompilerOptions = {
    ...compilerOptionsIn(ts, configFile),
    allowJs: true,
    noEmit: true,
    types: [],
  };
  const host = ts.createCompilerHost(options, true);
  const read = host.getSourceFile.bind(host);
  const parsed = new Map<string, TypeScript.SourceFile | undefined>();
  // Each program looks for the same packages again.
  host.fileExists = remembered(host.fileExists.bind(host));
  host.readFile = remembered(host.readFile.bind(host));
  host.directoryExists &&= remembered(host.directoryExists.bind(host));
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

function compilerOptionsIn(
  ts: typeof TypeScript,
  configFile: string | undefined,
): TypeScript.CompilerOptions {
  const fallback = { strict: true, target: ts.ScriptTarget.ES2022, lib: ["lib.es2022.d.ts"] };
  const host = { ...ts.sys, readDirectory: () => [], onUnRecoverableConfigFileDiagnostic() {} };
  return (configFile && ts.getParsedCommandLineOfConfigFile(configFile, {}, host)?.options) || fallback;
}
