import path from "node:path";
import type { Linter } from "eslint";
import { requireFromLintRoot } from "../../../checkout/scan/installation.ts";
import type { Example } from "../reproducer.ts";
import type { Subject } from "./subject.ts";
import type { Source } from "./syntax.ts";

export type Report = Linter.LintMessage;

export type Outcome =
  | { state: "linted"; source: Source; reports: Report[] }
  | { state: "unparsable"; problem: string }
  | { state: "misconfigured"; problem: string }
  | { state: "crashed"; error: Error; source: Source };

interface ConfigArray {
  normalizeSync(): void;
  getConfig(file: string): unknown;
}

/** Runs one rule on snippets, through the repository's own Linter. */
export class Rig {
  /** The snippet being linted now, which is the one to blame for a hang. */
  current: Example | undefined;
  lints = 0;
  private readonly linter: Linter;
  private readonly resolved = new Map<string, Linter.Config[]>();

  constructor(
    readonly subject: Subject,
    /** `plain` is exactly what a user of ESLint would run. `prepared` resolves each config only once. */
    private readonly mode: "plain" | "prepared",
  ) {
    const eslint = requireFromLintRoot()("eslint") as { Linter: typeof Linter };
    this.linter = new eslint.Linter({ configType: "flat", cwd: subject.repositoryRoot });
  }

  lint(example: Example): Outcome {
    const filename = this.pathOf(example);
    let config: Linter.Config[];
    try {
      config = this.prepare(example, filename);
    } catch (error) {
      return { state: "misconfigured", problem: (error as Error).message };
    }
    if (this.mode === "plain") config = [this.subject.configFor(example)];

    this.lints++;
    this.current = example;
    const outcome = this.verify(example.code, config, filename);
    this.current = undefined;
    return outcome;
  }

  /** How often the rule reports a snippet. Undefined if it could not say. */
  count(example: Example): number | undefined {
    const outcome = this.lint(example);
    return outcome.state === "linted" ? outcome.reports.length : undefined;
  }

  /** Does not run the rule, which may crash or hang on this code. */
  parse(example: Example): Source | undefined {
    const outcome = this.verify(
      example.code,
      [{ ...this.subject.configFor(example), rules: {} }],
      this.pathOf(example),
    );
    return outcome.state === "linted" ? outcome.source : undefined;
  }

  private pathOf({ filename = this.subject.filename }: Example): string {
    return path.resolve(this.subject.repositoryRoot, filename);
  }

  private verify(code: string, config: Linter.Config[], filename: string): Outcome {
    const source = (): Source => this.linter.getSourceCode() as unknown as Source;
    try {
      const reports = this.linter.verify(code, config, { filename, allowInlineConfig: false });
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
  private prepare(example: Example, filename: string): Linter.Config[] {
    const key = JSON.stringify([filename, example.options, example.settings, example.languageOptions]);
    let prepared = this.resolved.get(key);
    if (!prepared) {
      const configs = configArray(this.subject.configFor(example), this.subject.repositoryRoot);
      const config = configs.getConfig(filename);
      prepared = Object.assign([], { getConfig: () => config });
      this.resolved.set(key, prepared);
    }
    return prepared;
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
