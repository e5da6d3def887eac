import type TypeScript from "typescript";
import { surplus } from "../../../plans/group-by.ts";
import { compilerPath, type Project } from "./project.ts";

export interface NewTypeError {
  file: string;
  offset: number;
  message: string;
  /** It says that something is unused, which a further fix may remove. */
  unused: boolean;
}

/** Finds the type errors that edits add to one project. It emits nothing. */
export class TypeCheck {
  /** What each edited file declared when its edits were last accepted. */
  readonly #declared = new Map<string, string>();
  readonly #emitted = new WeakMap<TypeScript.Program, Map<string, string>>();

  constructor(readonly project: Project) {}

  newErrorsIn(file: string): NewTypeError[] {
    if (!this.project.holds(file)) return [];
    const now = this.#errors(this.project.program, file);
    // Most files have no errors, and then the original need not be checked at all.
    return now.length === 0
      ? []
      : surplus(now, this.#errors(this.project.original, file), ({ message }) => message);
  }

  /** Whether other files can tell that this one was edited. */
  declaresOtherwise(file: string): boolean {
    if (!this.project.holds(file)) return false;
    const before = this.#declared.get(file) ?? this.#declarations(this.project.original, file);
    return before !== this.#declarations(this.project.program, file);
  }

  accept(files: readonly string[]): void {
    for (const file of files.filter((name) => this.project.holds(name)))
      this.#declared.set(file, this.#declarations(this.project.program, file));
  }

  #errors(program: TypeScript.Program, file: string): NewTypeError[] {
    const source = program.getSourceFile(compilerPath(file));
    if (!source) return [];
    const { declaration, composite } = program.getCompilerOptions();
    return [
      ...program.getSyntacticDiagnostics(source),
      ...program.getSemanticDiagnostics(source),
      ...(declaration || composite ? program.getDeclarationDiagnostics(source) : []),
    ].map(({ start = 0, code, messageText, reportsUnnecessary }) => ({
      file,
      offset: start,
      message: `TS${code}: ${typeof messageText === "string" ? messageText : messageText.messageText}`,
      unused: Boolean(reportsUnnecessary),
    }));
  }

  #declarations(program: TypeScript.Program, file: string): string {
    const emitted = this.#emitted.get(program) ?? new Map<string, string>();
    this.#emitted.set(program, emitted);
    const source = program.getSourceFile(compilerPath(file));
    if (source && !emitted.has(file)) {
      let text = source.text;
      const write = (name: string, output: string): void => void (name.endsWith(".map") || (text = output));
      // The last argument makes it emit declarations whatever the options say.
      Reflect.apply(program.emit, program, [source, write, undefined, true, undefined, true]);
      emitted.set(file, text.replaceAll("'", '"').replaceAll(/\s+/g, " "));
    }
    return emitted.get(file) ?? "";
  }
}
