import path from "node:path";
import type TypeScript from "typescript";
import { isTypeScriptFile } from "../../../checkout/source-files.ts";
import { openText } from "../saved-text.ts";

export type Compiler = typeof TypeScript;

export interface ProjectConfig {
  file: string;
  ts: Compiler;
  parsed: TypeScript.ParsedCommandLine;
  lists(file: string): boolean;
}

/** How often each file has been written. The disk holds the text. */
export interface Versions {
  of(file: string): number;
  total(): number;
}

/** TypeScript names files with forward slashes. */
export const compilerPath = (file: string): string => file.replaceAll(path.sep, "/");

const registries = new WeakMap<Compiler, TypeScript.DocumentRegistry>();

/** One tsconfig in a language service, which follows the files as they change. */
export class Project {
  readonly ts: Compiler;
  readonly service: TypeScript.LanguageService;
  /** As it was before any edit. */
  readonly original: TypeScript.Program;

  constructor(
    readonly config: ProjectConfig,
    versions: Versions,
  ) {
    const { ts, parsed, file } = config;
    this.ts = ts;
    const host = {
      ...ts.sys,
      useCaseSensitiveFileNames: () => ts.sys.useCaseSensitiveFileNames,
      getCurrentDirectory: () => path.dirname(file),
      getCompilationSettings: () => parsed.options,
      getProjectReferences: () => parsed.projectReferences,
      // As in an editor, a referenced project is read from its source and not from a stale build.
      useSourceOfProjectReferenceRedirect: () => true,
      getDefaultLibFileName: ts.getDefaultLibFilePath,
      getScriptFileNames: () => parsed.fileNames,
      getProjectVersion: () => String(versions.total()),
      getScriptVersion: (name: string) => String(versions.of(path.normalize(name))),
      getScriptSnapshot(name: string) {
        const text = ts.sys.readFile(name);
        return text === undefined ? undefined : ts.ScriptSnapshot.fromString(openText(text).text);
      },
    };
    if (!registries.has(ts)) registries.set(ts, ts.createDocumentRegistry(ts.sys.useCaseSensitiveFileNames));
    this.service = ts.createLanguageService(host, registries.get(ts));
    this.original = this.program;
  }

  get program(): TypeScript.Program {
    return this.service.getProgram() as TypeScript.Program;
  }

  holds(file: string): boolean {
    return this.original.getSourceFile(compilerPath(file)) !== undefined;
  }

  /** Whether the compiler reports type errors in this file. */
  checks(file: string): boolean {
    const source = this.program.getSourceFile(compilerPath(file));
    if (!source) return false;
    const { checkJs = false, skipLibCheck, noCheck } = this.config.parsed.options;
    if (noCheck || (source.isDeclarationFile && skipLibCheck)) return false;
    const directive = (source as { checkJsDirective?: { enabled: boolean } }).checkJsDirective?.enabled;
    return directive ?? (isTypeScriptFile(file) || checkJs);
  }
}
