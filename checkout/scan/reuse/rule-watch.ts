import path from "node:path";
import type { Rule, SourceCode } from "eslint";
import { requireFromLintRoot } from "../installation.ts";

type Callback = (...args: unknown[]) => unknown;

/**
 * Knows which rule is running, and can skip any. It stands in for the timer that ESLint wraps around each rule and
 * each listener, which is the one place that versions 8 to 10 have for this, with flat and legacy configs alike.
 */
export class RuleWatch<Known> {
  running: Known | undefined;
  /** How many calls of rules and their listeners have begun. */
  call = 0;
  /** If set as a rule is admitted, it is told of each of that rule's reports. */
  onReport: ((report: Rule.ReportDescriptor) => void) | undefined;
  /** Called as ESLint is about to set a rule up for a file. Undefined skips the rule. */
  admit: ((ruleId: string, rule: Rule.RuleModule, code: SourceCode) => Known | undefined) | undefined;
  #latest: Known | undefined;

  constructor() {
    const load = requireFromLintRoot();
    const file = path.join(path.dirname(load.resolve("eslint/package.json")), "lib/linter/timing.js");
    const timing = load.cache[file]?.exports as { enabled: boolean; time: Callback } | undefined;
    if (!timing) return;
    const { time } = timing;
    timing.enabled = true;
    timing.time = (ruleId, callback, stats) => {
      const wrapped = this.#wrap(ruleId as string, callback as Callback);
      return stats ? time(ruleId, wrapped, stats) : wrapped;
    };
  }

  #wrap(ruleId: string, callback: Callback): Callback {
    const { admit } = this;
    // A rule may run a linter of its own.
    if (!admit || this.running) return callback;
    if (callback?.name !== "createRuleListeners") return this.#during(this.#latest, callback);
    return (rule, given) => {
      const context = given as Rule.RuleContext & { getSourceCode(): SourceCode };
      this.#latest = admit(ruleId, rule as Rule.RuleModule, context.sourceCode ?? context.getSourceCode());
      return this.#latest ? this.#during(this.#latest, callback)(rule, this.#watched(context)) : {};
    };
  }

  /** A copy, since ESLint freezes the context. */
  #watched(context: Rule.RuleContext): Rule.RuleContext {
    const { onReport } = this;
    if (!onReport) return context;
    const report = (...args: Parameters<Rule.RuleContext["report"]>): void => {
      onReport(args[0]);
      context.report(...args);
    };
    return Object.freeze(Object.assign(Object.create(Object.getPrototypeOf(context)), context, { report }));
  }

  #during(rule: Known | undefined, callback: Callback): Callback {
    return (...args) => {
      this.running = rule;
      this.call++;
      try {
        return callback(...args);
      } finally {
        this.running = undefined;
      }
    };
  }
}
