import { createHash } from "node:crypto";
import path from "node:path";
import type TypeScript from "typescript";
import { surplus } from "../../../plans/group-by.ts";
import { dependentsOf, hasDependents } from "./importers.ts";
import { compilerPath, type Project } from "./project.ts";
import { cpuSeconds, withinTime } from "./time-limit.ts";

export interface NewTypeError {
  file: string;
  offset: number;
  message: string;
  /** It says that something is unused, which a further fix may remove. */
  unused: boolean;
}

const SECONDS_A_FILE = 20;
const SLOWDOWN = 3;

/** Finds the type errors that edits add to one project. It emits nothing. */
export class TypeCheck {
  /** What each edited file declared when its edits were last accepted. */
  readonly #declared = new Map<string, string>();
  /** A new program has a new checker, which would work all of this out again. Both are keyed by digests. */
  readonly #emitted = new Map<string, string>();
  readonly #found = new Map<string, NewTypeError[]>();
  /** How long the original of a slow file took. */
  readonly #seconds = new Map<string, number>();
  readonly #surroundings = new WeakMap<TypeScript.Program, Map<string, string>>();

  constructor(
    readonly project: Project,
    private readonly hasUnseenUsers: (file: string) => boolean,
  ) {}

  newErrorsIn(file: string): NewTypeError[] {
    if (!this.project.holds(file)) return [];
    const { ts, program, original } = this.project;
    const usualSeconds = (): number => {
      const started = cpuSeconds();
      this.#errors(original, file);
      this.#seconds.set(file, Math.max(cpuSeconds() - started, this.#seconds.get(file) ?? 0));
      return SLOWDOWN * (this.#seconds.get(file) ?? 0);
    };
    // A precise type can set off far more work in a generic library than `any` did.
    const now = withinTime(ts, SECONDS_A_FILE, usualSeconds, (token) =>
      this.#errorsOnce(program, file, token),
    );
    if (!now) return [{ file, offset: 0, message: "the check takes many times as long", unused: false }];
    // Most files have no errors, and then the original need not be checked at all.
    if (now.length === 0) return [];
    return surplus(now, this.#errorsOnce(original, file), kindOf);
  }

  /** Whether other files can tell that this one was edited. */
  declaresOtherwise(file: string): boolean {
    if (!this.#isUsed(file)) return false;
    const before = this.#declared.get(file) ?? this.#declarations(this.project.original, file);
    return before !== this.#declarations(this.project.program, file);
  }

  accept(files: readonly string[]): void {
    for (const file of files.filter((name) => this.#isUsed(name)))
      this.#declared.set(file, this.#declarations(this.project.program, file));
  }

  /** Nothing imports a page or a test, so its declarations need not be worked out. */
  #isUsed(file: string): boolean {
    return this.project.holds(file) && (hasDependents(this.project, file) || this.hasUnseenUsers(file));
  }

  /** A file's errors follow from its text and from what the files that it can see declare. */
  #errorsOnce(
    program: TypeScript.Program,
    file: string,
    token?: TypeScript.CancellationToken,
  ): NewTypeError[] {
    const key = digest(file, textIn(program, file), this.#surroundingsIn(program).get(file) ?? "");
    const errors = this.#found.get(key) ?? this.#errors(program, file, token);
    this.#found.set(key, errors);
    return errors;
  }

  /** For each file, the declarations that it can see and that differ from the original's. */
  #surroundingsIn(program: TypeScript.Program): Map<string, string> {
    const { original } = this.project;
    const known = this.#surroundings.get(program);
    if (known) return known;
    const surroundings = new Map<string, string>();
    for (const { fileName, text } of program.getSourceFiles()) {
      const file = path.normalize(fileName);
      if (text === textIn(original, file) || !hasDependents(this.project, file)) continue;
      const declared = this.#declarations(program, file);
      if (declared === this.#declarations(original, file)) continue;
      for (const [other, distance] of dependentsOf(this.project, [file]))
        if (distance > 0) surroundings.set(other, (surroundings.get(other) ?? "") + declared);
    }
    this.#surroundings.set(program, surroundings);
    return surroundings;
  }

  #errors(program: TypeScript.Program, file: string, token?: TypeScript.CancellationToken): NewTypeError[] {
    const source = program.getSourceFile(compilerPath(file));
    if (!source) return [];
    const { declaration, composite } = program.getCompilerOptions();
    return [
      ...program.getSyntacticDiagnostics(source),
      ...program.getSemanticDiagnostics(source, token),
      ...(declaration || composite ? program.getDeclarationDiagnostics(source) : []),
    ].map(({ start = 0, code, messageText, reportsUnnecessary }) => ({
      file,
      offset: start,
      message: `TS${code}: ${typeof messageText === "string" ? messageText : messageText.messageText}`,
      unused: Boolean(reportsUnnecessary),
    }));
  }

  /** A digest of what a file declares. What it takes over from an edited import shows in that import's digest. */
  #declarations(program: TypeScript.Program, file: string): string {
    const source = program.getSourceFile(compilerPath(file));
    if (!source) return "";
    const key = digest(file, source.text);
    if (!this.#emitted.has(key)) {
      let text = source.text;
      const write = (name: string, output: string): void => void (name.endsWith(".map") || (text = output));
      // The last argument makes it emit declarations whatever the options say.
      Reflect.apply(program.emit, program, [source, write, undefined, true, undefined, true]);
      this.#emitted.set(key, digest(file, text.replaceAll("'", '"').replaceAll(/\s+/g, " ")));
    }
    return this.#emitted.get(key) ?? "";
  }
}

/** A checker suggests a spelling, under another code, only for the first few unknown names that it meets. */
const kindOf = ({ message }: NewTypeError): string => message.replaceAll(/^TS\d+: | Did you mean.*/g, "");

const textIn = (program: TypeScript.Program, file: string): string =>
  program.getSourceFile(compilerPath(file))?.text ?? "";

const digest = (...parts: string[]): string => createHash("sha1").update(parts.join("\0")).digest("base64");
