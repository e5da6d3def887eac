import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import type { TSESLint } from "@typescript-eslint/utils";
import type { Linter } from "eslint";
import { disableCommentFinder } from "../../../checkout/scan/disable-comment.ts";
import type { Engine, Linted } from "../../../checkout/scan/engine.ts";
import { identifier } from "../../../checkout/scan/fingerprint.ts";
import { lineBreak } from "../../../checkout/scan/line-break.ts";
import { DIRECTIVES } from "../../../checkout/scan/result.ts";
import { describeError } from "../../../plans/errors.ts";
import type { LintedFile, LintMessage } from "../proof/linted-file.ts";
import type { TrackedFiles } from "../proof/tracked-files.ts";
import { openText, type SavedText } from "../saved-text.ts";
import type { ProjectConfigs } from "../types/configs.ts";
import { Project, type ProjectConfig, type Versions } from "../types/project.ts";
import { TypeCheck } from "../types/type-check.ts";

const BOM = "\uFEFF";

/** The trees of this many characters take a few hundred megabytes. */
const MOST_PARSED = 1_500_000;

type OpenFile = SavedText & { version: number; parsed?: Linted["parsed"] };

/** The files of one package in a scratch copy, with ESLint and TypeScript following their edits. */
export class Workspace implements Versions {
  readonly #files = new Map<string, OpenFile>();
  #writes = 0;
  #parsedCharacters = 0;
  readonly #configs = new Map<string, Linter.Config | undefined>();
  readonly typeChecks: TypeCheck[];
  messageHelper?: string;

  constructor(
    private readonly engine: Engine,
    readonly tracked: TrackedFiles,
    private readonly tsconfigs: ProjectConfigs,
    projects: readonly ProjectConfig[],
  ) {
    this.typeChecks = projects.map(
      (config) => new TypeCheck(new Project(config, this), (file) => tracked.hasUnseenUsers(file)),
    );
  }

  of(file: string): number {
    return this.#files.get(file)?.version ?? 0;
  }

  total(): number {
    return this.#writes;
  }

  /** As `openText` gives it. */
  read(file: string): string {
    return this.#open(file).text;
  }

  /** As it is saved. */
  saved(file: string, text = this.read(file)): string {
    return this.#open(file).save(text);
  }

  write(file: string, text: string): void {
    const state = this.#open(file);
    if (state.text === text) return;
    if (state.parsed) this.#parsedCharacters -= state.text.length;
    Object.assign(state, { text, version: ++this.#writes, parsed: undefined });
    // Emptying a file first makes ext4 flush it to the disk.
    const bytes = Buffer.from(state.save(text));
    writeFileSync(file, bytes, { flag: "r+" });
    truncateSync(file, bytes.length);
  }

  /** The project that compiles a file, or else one that imports it. */
  projectOf(file: string): Project | undefined {
    const holding = this.typeChecks.map(({ project }) => project).filter((project) => project.holds(file));
    const config = this.tsconfigs.listing(file);
    return holding.find((project) => project.config === config) ?? holding[0];
  }

  /** The file as it is now. Given its `messages`, it is parsed only if someone asks for the tree. */
  async lint(file: string, messages?: LintMessage[]): Promise<LintedFile> {
    if (!this.#configs.has(file))
      this.#configs.set(file, await this.engine.eslint.calculateConfigForFile(file));
    const text = this.read(file);
    // A rule may ask for the byte order mark.
    const saved = this.saved(file, "") + text;
    let linted: Linted | undefined;
    try {
      // A comment whose finding was fixed is then a new finding, which the same edit must remove.
      const choice = { reportUnusedDisableDirectives: true } as const;
      messages ??= messagesOf((linted = this.engine.lint(file, saved, choice)), text);
    } catch (error) {
      const message = describeError(error).split("\n", 1).join("");
      messages = [
        { rule: CRASH, message, severity: 2, identity: "", range: [0, 0], hidden: false, suggestions: [] },
      ];
    }
    const state = this.#open(file);
    this.#keepTree(state, linted?.parsed);
    const { parsed: kept } = state;
    const parse = (): Linted => (linted ??= this.engine.lint(file, saved, { ruleFilter: () => false }));
    const project = this.projectOf(file);
    const { ts, parsed } = project?.config ?? this.tsconfigs.above(file)[0] ?? {};
    const { jsx, importsNotUsedAsValues, ...options } = parsed?.options ?? {};
    return {
      path: file,
      text,
      messages,
      project,
      tracked: this.tracked,
      messageHelper: this.messageHelper,
      get code() {
        const source = kept ?? parse().parsed;
        const isWhole = source?.text === text && source.ast.type === "Program" && source.scopeManager;
        return isWhole ? (source as unknown as TSESLint.SourceCode) : undefined;
      },
      emitOptions: {
        ...options,
        automaticJsx:
          jsx === undefined || jsx === ts?.JsxEmit.Preserve
            ? this.tracked.usesAutomaticJsx(file)
            : jsx === ts?.JsxEmit.ReactJSX || jsx === ts?.JsxEmit.ReactJSXDev,
        keepsImports: Boolean(
          options.verbatimModuleSyntax || options.preserveValueImports || importsNotUsedAsValues,
        ),
      },
      optionsOf: (rule) => [this.#configs.get(file)?.rules?.[rule]].flat().slice(1),
    };
  }

  /** The next rule's repairs then need no parse. A tree with types would keep a whole old program alive. */
  #keepTree(state: OpenFile, parsed: Linted["parsed"]): void {
    const isFull = this.#parsedCharacters + state.text.length > MOST_PARSED;
    if (!parsed || state.parsed || isFull || parsed.parserServices?.program) return;
    state.parsed = parsed;
    this.#parsedCharacters += state.text.length;
  }

  #open(file: string): OpenFile {
    let state = this.#files.get(file);
    if (!state) this.#files.set(file, (state = { ...openText(readFileSync(file, "utf8")), version: 0 }));
    return state;
  }
}

/** Stands in for the rule where ESLint could not parse a file, or threw. */
export const CRASH = "eslint-crash";

function messagesOf({ messages, suppressedMessages, parsed }: Linted, text: string): LintMessage[] {
  const ends = text.matchAll(new RegExp(lineBreak, "g"));
  const starts = [0, ...Array.from(ends, (end) => end.index + end[0].length)];
  const offset = (line = 1, column = 1): number => (starts[line - 1] ?? 0) + column - 1;
  const identify = identifier(text, parsed);
  const commentOn = disableCommentFinder(suppressedMessages.length > 0 ? text : "");
  const commentOf = ({ ruleId, line }: Linter.LintMessage): string | undefined => {
    const comment = commentOn(ruleId ?? "", line);
    return comment && !comment.isDecision
      ? `${comment.offset} ${comment.rules.length > 0 ? ruleId : ""}`
      : undefined;
  };
  return [...messages, ...suppressedMessages]
    .toSorted((a, b) => a.line - b.line || a.column - b.column)
    .map((found) => ({
      rule: found.ruleId ?? (found.fatal ? CRASH : DIRECTIVES),
      message: found.message,
      severity: found.severity,
      identity: identify({ ...found, line: found.line ?? 1, column: found.column ?? 1 }),
      range: [
        offset(found.line, found.column),
        offset(found.endLine ?? found.line, found.endColumn ?? found.column),
      ],
      hidden: "suppressions" in found,
      comment: "suppressions" in found ? commentOf(found) : undefined,
      // A fix of the byte order mark lies outside the text.
      fix: found.fix && found.fix.range[0] >= 0 && !found.fix.text.startsWith(BOM) ? found.fix : undefined,
      suggestions: found.suggestions?.map(({ fix }) => fix) ?? [],
    }));
}
