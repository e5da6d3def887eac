import type TypeScript from "typescript";
import { shortDigest } from "../../../../plans/hash.ts";
import { portableText, type Places } from "../../places.ts";
import { compilerOf, declarationsBehind, specifiersOf, type Compiler } from "./modules.ts";
import { textDigestOf, TypeGraph } from "./type-graph.ts";

/** The keys of one program's files. A key is null where it cannot be told. */
export class ProgramKeys {
  readonly options: string;
  /** Its `tsconfig.json`. */
  readonly project: string;
  #compiler?: Compiler;
  #graph?: TypeGraph;
  #everything?: string | null;

  constructor(
    readonly program: TypeScript.Program,
    private readonly places: Places,
  ) {
    this.project = portableText(places, String(program.getCompilerOptions().configFilePath));
    this.options = shortDigest(portableText(places, JSON.stringify(program.getCompilerOptions())));
  }

  /** The types that a file can see. See `TypeGraph` for `infers`. */
  types(file: string, infers: boolean): string | null {
    return orNull(() => {
      const source = this.program.getSourceFile(file);
      const ts = (this.#compiler ??= compilerOf(this.program));
      if (!source || !ts) return null;
      this.#graph ??= new TypeGraph(ts, this.program, this.places);
      return this.#graph.seenFrom(source, infers);
    });
  }

  /** For a rule that may read anything in the program. */
  everything(): string | null {
    return (this.#everything ??= orNull(() => {
      const checker = this.program.getTypeChecker();
      const targetsOf = (specifier: TypeScript.Node): string[] =>
        declarationsBehind(checker, specifier).map((node) => node.getSourceFile().fileName);
      const files = this.program
        .getSourceFiles()
        .map((one) => [
          one.fileName,
          one.impliedNodeFormat,
          textDigestOf(one),
          specifiersOf(one).map(targetsOf),
        ]);
      return shortDigest(portableText(this.places, JSON.stringify(files)));
    }));
  }
}

/** The compiler is the repository's own, of any version, and deep code can overflow the stack. */
function orNull(makeKey: () => string | null): string | null {
  try {
    return makeKey();
  } catch {
    return null;
  }
}
