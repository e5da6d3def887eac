import type TypeScript from "typescript";
import { requireFromLintRoot } from "../../installation.ts";

export type Compiler = typeof TypeScript;

export const compilerFile = /[\\/]lib[\\/](typescript|tsserverlibrary)\.js$/;

/** Several versions may be loaded, and each numbers its kinds of syntax differently. */
export function compilerOf(program: TypeScript.Program): Compiler | undefined {
  const [source] = program.getSourceFiles();
  for (const [file, module] of Object.entries(requireFromLintRoot().cache)) {
    const ts = compilerFile.test(file) && (module?.exports as Compiler);
    if (ts && ts.createSourceFile?.("", "", ts.ScriptTarget.Latest).constructor === source?.constructor)
      return ts;
  }
  return undefined;
}

/** What the compiler notes on a file and leaves out of its public types. */
type Noted = TypeScript.SourceFile & {
  imports?: TypeScript.Node[];
  moduleAugmentations?: TypeScript.Node[];
  jsGlobalAugmentations?: unknown;
  symbol?: TypeScript.Symbol;
};

/** Every module name that a file imports in any way, with those that the compiler adds, as for JSX. */
export const specifiersOf = (source: Noted): TypeScript.Node[] => source.imports ?? [];

export const augmentedBy = (source: Noted): TypeScript.Node[] => source.moduleAugmentations ?? [];

/** An ES, CommonJS or JSON module. The program must have made its checker. */
export const isModule = (source: Noted): boolean => source.symbol !== undefined;

/** Whether a file can matter to files that do not import it. */
export function declaresGlobally(source: Noted): boolean {
  const { symbol, jsGlobalAugmentations } = source;
  return !symbol || augmentedBy(source).length > 0 || Boolean(symbol.globalExports ?? jsGlobalAugmentations);
}

/** What declares the module that a specifier names: its file, and each `declare module` for it. */
export function declarationsBehind(
  checker: TypeScript.TypeChecker,
  specifier: TypeScript.Node,
): TypeScript.Declaration[] {
  return checker.getSymbolAtLocation(specifier)?.declarations ?? [];
}
