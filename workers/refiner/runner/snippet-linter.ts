import path from "node:path";
import type { Linter } from "eslint";
import { requireFromLintRoot } from "../../../checkout/scan/installation.ts";
import type { Example } from "../reproducer.ts";
import type { Source } from "../syntax/nodes.ts";
import type { Subject } from "./subject.ts";

export type Report = Linter.LintMessage;

export type Outcome =
  | { state: "linted"; source: Source; reports: Report[] }
  | { state: "unparsable"; problem: string }
  | { state: "misconfigured"; problem: string }
  | { state: "crashed"; error: Error; source: Source };

const MOST_RECENT = 200;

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

  private readonly linter: Linter;
  /** Outcomes are cached, because many variants are fixed into the same code. */
  private readonly recent = new Map<string, Outcome>();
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

  lint(example: Example): Outcome {
    const setting = JSON.stringify([
      example.filename,
      example.options,
      example.settings,
      example.languageOptions,
    ]);
    const known = this.recent.get(setting + example.code);
    if (known) return known;
    let config: Linter.Config[];
    try {
      config = this.prepare(example, setting);
    } catch (error) {
      return { state: "misconfigured", problem: (error as Error).message };
    }
    if (this.mode === "plain") config = [this.subject.configFor(example)];

    this.current = example;
    const outcome = this.verify(example, config);
    this.current = undefined;
    if (this.recent.size >= MOST_RECENT) this.recent.clear();
    if (this.mode === "prepared") this.recent.set(setting + example.code, outcome);
    return outcome;
  }

  /** How often the rule reports a snippet. Undefined if it could not say. */
  count(example: Example): number | undefined {
    const outcome = this.lint(example);
    return outcome.state === "linted" ? outcome.reports.length : undefined;
  }

  /** Does not run the rule, which may crash or hang on this code. */
  parse(example: Example): Source | undefined {
    const outcome = this.verify(example, [{ ...this.subject.configFor(example), rules: {} }]);
    return outcome.state === "linted" ? outcome.source : undefined;
  }

  private pathOf({ filename = this.subject.filename }: Example): string {
    return path.resolve(this.subject.repositoryRoot, filename);
  }

  private verify(example: Example, config: Linter.Config[]): Outcome {
    const source = (): Source => this.linter.getSourceCode() as unknown as Source;
    try {
      const reports = this.linter.verify(example.code, config, {
        filename: this.pathOf(example),
        allowInlineConfig: false,
      });
      const fatal = reports.find((report) => report.fatal || !report.ruleId);
      return fatal
        ? { state: "unparsable", problem: fatal.message.replace(/^Parsing error: /, "") }
        : { state: "linted", source: source(), reports };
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
