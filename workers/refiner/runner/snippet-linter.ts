import path from "node:path";
import type { Linter, SourceCode } from "eslint";
import { requireFromLintRoot } from "../../../checkout/scan/installation.ts";
import { isTypeScriptFile } from "../../../checkout/source-files.ts";
import type { Example } from "../reproducer.ts";
import type { Source } from "../syntax/nodes.ts";
import { recordBranches } from "./branches.ts";
import { ESPREE, readsJavaScript } from "./parsers.ts";
import type { Subject } from "./subject.ts";

export type Report = Linter.LintMessage;

export type Outcome =
  | { state: "linted"; source: Source; reports: Report[]; branches: readonly number[] }
  | { state: "unparsable"; problem: string }
  | { state: "misconfigured"; problem: string }
  | { state: "crashed"; error: Error; source: Source };

const MOST_RECENT = 60;

/** What a snippet costs to lint, against one that espree parses. The budget is counted in these units. */
const OTHER_PARSER_COST = 3;
const TYPED_COST = 15;
/** This much text costs as much again. */
export const SNIPPET_LENGTH = 300;

/** `f<T>(a)` is a call to TypeScript, and two comparisons to espree. */
const mayHaveTypeArguments = /[\w$)]<[^=\n]*>\s*[(`]/;

interface ResolvedConfig {
  languageOptions: { globals?: object };
}

interface ConfigArray {
  normalizeSync(): void;
  getConfig(file: string): ResolvedConfig | undefined;
}

/** Runs one rule on snippets, through the repository's own Linter. */
export class SnippetLinter {
  /** The snippet being linted now. After a timeout, it is the one that hung. */
  current: Example | undefined;

  /** The same rule before a change. */
  previous: SnippetLinter | undefined;
  /** Whether espree reads what it can in place of a slower parser. Findings are confirmed with the real one. */
  prefersEspree = false;
  /** What the latest snippet cost. */
  lastCost = 1;
  /** What all snippets cost, by their length too. */
  work = 0;

  private parser: SnippetLinter | undefined;
  private readonly linter: Linter;
  /** Outcomes are cached, because many variants are fixed into the same code. */
  private readonly recent = new Map<string, Outcome>();
  /** Many variations ask the same of an example, and a count keeps no tree alive. */
  private readonly counts = new Map<string, number | undefined>();
  private readonly resolved = new Map<
    string,
    { config: ResolvedConfig | undefined; globals: Map<string, unknown> }
  >();

  constructor(
    readonly subject: Subject,
    /** `plain` is exactly what a user of ESLint would run. `prepared` resolves each config only once. */
    private readonly mode: "plain" | "prepared",
  ) {
    const eslint = requireFromLintRoot()("eslint") as { Linter: typeof Linter };
    this.linter = new eslint.Linter({ configType: "flat", cwd: subject.repositoryRoot });
  }

  /** With `parsed`, the rule is run on that in place of the example's code. */
  lint(example: Example, parsed?: Source): Outcome {
    const standIn = this.espreeStandIn(example);
    const quick = standIn && this.lintAsGiven(standIn, parsed);
    return quick && "source" in quick ? quick : this.lintAsGiven(example, parsed);
  }

  /** The example as espree would read it, where that is allowed. */
  private espreeStandIn(example: Example): Example | undefined {
    const { parser = ESPREE, code } = example;
    const mayStandIn =
      this.prefersEspree && parser !== ESPREE && readsJavaScript(parser) && !this.subject.hasTypes(example);
    return mayStandIn && !mayHaveTypeArguments.test(code) ? withEspree(example) : undefined;
  }

  private lintAsGiven(example: Example, parsed?: Source): Outcome {
    const { filename, parser } = example;
    const setting = settingOf(example);
    const isQuick = parser ? parser === ESPREE : !isTypeScriptFile(filename ?? this.subject.filename);
    this.lastCost = this.subject.hasTypes(example) ? TYPED_COST : isQuick ? 1 : OTHER_PARSER_COST;
    const known = parsed ? undefined : this.recent.get(setting + example.code);
    if (known) return known;
    let config: Linter.Config[];
    try {
      config = this.prepare(example, setting);
    } catch (error) {
      return { state: "misconfigured", problem: (error as Error).message };
    }
    if (this.mode === "plain") config = [this.subject.configFor(example)];

    this.work += this.lastCost * (1 + example.code.length / SNIPPET_LENGTH);
    this.current = example;
    const outcome = this.verify(example, config, parsed);
    this.current = undefined;
    if (this.recent.size >= MOST_RECENT) this.recent.clear();
    if (this.mode === "prepared" && !parsed) this.recent.set(setting + example.code, outcome);
    return outcome;
  }

  /** How often the rule reports a snippet. Undefined if it could not say. */
  count(example: Example): number | undefined {
    const key = settingOf(example) + example.code;
    if (!this.counts.has(key)) {
      const outcome = this.lint(example);
      this.counts.set(key, outcome.state === "linted" ? outcome.reports.length : undefined);
    }
    return this.counts.get(key);
  }

  /** Does not run the rule, which may crash or hang on this code. */
  parse(example: Example): Source | undefined {
    this.parser ??= new SnippetLinter(
      { ...this.subject, configFor: (each) => ({ ...this.subject.configFor(each), rules: {} }) },
      "prepared",
    );
    this.parser.prefersEspree = this.prefersEspree;
    const outcome = this.parser.lint(example);
    return outcome.state === "linted" ? outcome.source : undefined;
  }

  private pathOf({ filename = this.subject.filename }: Example): string {
    return path.resolve(this.subject.repositoryRoot, filename);
  }

  private verify(example: Example, config: Linter.Config[], parsed?: Source): Outcome {
    const source = (): Source => this.linter.getSourceCode() as unknown as Source;
    const branches = recordBranches();
    try {
      const reports = this.linter.verify(
        (parsed as unknown as SourceCode | undefined) ?? example.code,
        config,
        {
          filename: this.pathOf(example),
          allowInlineConfig: false,
        },
      );
      const fatal = reports.find((report) => report.fatal || !report.ruleId);
      return fatal
        ? { state: "unparsable", problem: fatal.message.replace(/^Parsing error: /, "") }
        : { state: "linted", source: source(), reports, branches };
    } catch (error) {
      return {
        state: "crashed",
        error: error instanceof Error ? error : new Error(String(error)),
        source: source(),
      };
    }
  }

  /** Merging and validating a config costs more than linting a snippet. Linter takes any array with `getConfig`. */
  private prepare(example: Example, setting: string): Linter.Config[] {
    let prepared = this.resolved.get(setting);
    if (!prepared) {
      const config = configArray(this.subject.configFor(example), this.subject.repositoryRoot).getConfig(
        this.pathOf(example),
      );
      prepared = { config, globals: new Map(Object.entries(config?.languageOptions.globals ?? {})) };
      this.resolved.set(setting, prepared);
    }
    const { config, globals } = prepared;
    // ESLint makes a variable of every global, and a browser has over a thousand.
    const mentioned = example.code.match(/[\p{ID_Continue}$]+/gu)?.filter((word) => globals.has(word)) ?? [];
    if (config)
      config.languageOptions.globals = Object.fromEntries(mentioned.map((name) => [name, globals.get(name)]));
    return Object.assign([], { getConfig: () => config });
  }
}

const jsonTexts = new WeakMap<object, string>();

/** An example's variants share its options, so each table is written out once. */
function jsonOf(value: object | undefined): string {
  if (value && !jsonTexts.has(value)) jsonTexts.set(value, JSON.stringify(value));
  return (value && jsonTexts.get(value)) ?? "";
}

const settingOf = ({ filename, parser, options, settings, languageOptions }: Example): string =>
  [filename, parser, jsonOf(options), jsonOf(settings), jsonOf(languageOptions)].join();

const espreeLanguages = new WeakMap<object, Example["languageOptions"]>();
const NO_OPTIONS = {};

function withEspree(example: Example): Example {
  const stated: Linter.LanguageOptions = example.languageOptions ?? NO_OPTIONS;
  if (!espreeLanguages.has(stated)) {
    const parserOptions = { ecmaFeatures: { ...stated.parserOptions?.ecmaFeatures, jsx: true } };
    espreeLanguages.set(stated, { ...stated, ecmaVersion: "latest", parserOptions });
  }
  return { ...example, parser: ESPREE, languageOptions: espreeLanguages.get(stated) };
}

function configArray(config: Linter.Config, basePath: string): ConfigArray {
  const load = requireFromLintRoot();
  const file = path.join(load.resolve("eslint/package.json"), "../lib/config/flat-config-array.js");
  const { FlatConfigArray } = load(file) as {
    FlatConfigArray: new (configs: Linter.Config[], options: object) => ConfigArray;
  };
  const configs = new FlatConfigArray([config], { basePath });
  configs.normalizeSync();
  return configs;
}
