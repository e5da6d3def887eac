import { isUtf8 } from "node:buffer";
import { lstatSync, readFileSync, writeFileSync } from "node:fs";
import type { ESLint, Linter } from "eslint";
import { describeError } from "../../../plans/errors.ts";
import { sha256 } from "../../../plans/hash.ts";
import { isParseError, type Engine, type Linted, type RuleChoice } from "../engine.ts";
import { portableText, relativePath } from "../places.ts";
import type { FileResult, LintEvent, LintJob, LintTask } from "../protocol.ts";
import { missingRuleOf } from "../result.ts";
import { reportsOf } from "./reports.ts";
import { asFirstSeen, inlineConfigOf, ruleSetOf } from "./rule-set.ts";

export type Emit = (event: LintEvent) => void;

export interface Source {
  file: string;
  text: string;
  config: Linter.Config;
}

/** Lints one file at a time, so that a rule that throws costs only that file. */
export class FileLinter {
  readonly #ruleSetKeys = new WeakMap<Linter.Config, string>();
  readonly #told = new Set<string>();

  constructor(
    private readonly job: LintJob,
    private readonly engine: Engine,
    private readonly emit: Emit,
  ) {}

  report(source: Source): FileResult {
    try {
      return this.#lint(source);
    } catch (error) {
      return { state: "crashed", detail: this.#tidy(describeError(error)) };
    }
  }

  #lint({ file, text, config }: Source): FileResult {
    const { task } = this.job;
    // Before any rule can change its options.
    asFirstSeen(config.rules);
    const linted = this.engine.lint(file, text, choiceFor(task));
    const { unparsed } = linted;
    if (unparsed) {
      return {
        state: "unparsed",
        detail: this.#tidy(unparsed.message) + (unparsed.line ? ` (line ${unparsed.line})` : ""),
      };
    }
    if (linted.fixed && !linted.messages.some(isParseError)) this.#write(file, linted.output);
    this.#tellRules(file, linted);
    const missing = [...linted.messages, ...linted.suppressedMessages].flatMap(
      (one) => missingRuleOf(one) ?? [],
    );
    const ruleSet = this.#tellRuleSet(config, text, missing);
    const reports = reportsOf(linted, (message) => this.#tidy(message));
    const only = task.kind === "lint" ? task.onlyRule : undefined;
    return {
      state: "linted",
      ruleSet,
      reports: only ? reports.filter(({ ruleId }) => ruleId === only) : reports,
    };
  }

  #write(file: string, output: string): void {
    // A link may lead out of the copy, and bytes that are not UTF-8 would be lost.
    if (!lstatSync(file).isFile() || !isUtf8(readFileSync(file))) return;
    writeFileSync(file, output);
    this.emit({ type: "fixed", file: this.#name(file) });
  }

  #tellRules(filePath: string, { messages, suppressedMessages }: Linted): void {
    const untold = [...messages, ...suppressedMessages].filter(
      ({ ruleId }) => ruleId && !this.#told.has(ruleId),
    );
    if (untold.length === 0) return;
    // ESLint looks the config up again for each message, so it gets one of each rule.
    const samples = [...new Map(untold.map((message) => [message.ruleId, message])).values()];
    const result = { filePath, messages: samples, suppressedMessages: [] } as unknown as ESLint.LintResult;
    for (const [ruleId, meta] of Object.entries(this.engine.eslint.getRulesMetaForResults([result]))) {
      const { url, description } = meta?.docs ?? {};
      const typed = Reflect.get(meta?.docs ?? {}, "requiresTypeChecking")
        ? { needsTypes: true as const }
        : {};
      this.emit({
        type: "rule",
        ruleId,
        info: { url, description, type: meta?.type, fixable: Boolean(meta?.fixable), ...typed },
      });
      this.#told.add(ruleId);
    }
  }

  /** A rule that ESLint could not find did not run, whatever the config says. */
  #tellRuleSet(config: Linter.Config, text: string, missing: readonly string[]): string {
    const inline = inlineConfigOf(text) + missing.map((ruleId) => `,${ruleId}: off`).join("");
    const known = !inline && this.#ruleSetKeys.get(config);
    if (known) return known;
    const written = this.#tidy(JSON.stringify(ruleSetOf(config, inline)));
    const key = sha256(written).slice(0, 16);
    if (!this.#told.has(key)) this.emit({ type: "rule-set", key, rules: JSON.parse(written) });
    this.#told.add(key);
    if (!inline) this.#ruleSetKeys.set(config, key);
    return key;
  }

  #name(file: string): string {
    return relativePath(this.job.places.root, file);
  }

  #tidy(text: string): string {
    return portableText(this.job.places, text);
  }
}

function choiceFor(task: LintTask): RuleChoice {
  // All rules run while fixing, since some feed others, as react/jsx-uses-vars does.
  if (task.kind === "fix") return { fix: ({ ruleId }) => ruleId === task.ruleId };
  return task.kind === "lint" && task.onlyRule
    ? { ruleFilter: ({ ruleId }) => ruleId === task.onlyRule }
    : {};
}
