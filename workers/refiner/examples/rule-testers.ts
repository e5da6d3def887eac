import type { RuleTester } from "eslint";
import { TYPESCRIPT } from "../runner/parsers.ts";
import type { Cases } from "./case.ts";
import { inert } from "./test-frameworks.ts";

// The rule testers that plugins use, changed so that they hand over their cases and run none.

export interface TesterRun {
  name: string;
  rule: unknown;
  /** What holds for all its cases. Later ones win. */
  configs: unknown[];
  cases: Cases;
}

export const testerRuns: TesterRun[] = [];

type Tester = typeof RuleTester & { getDefaultConfig(): unknown };
const realRuns = new WeakMap<object, RuleTester["run"]>();

/** ESLint's testers are changed in place, since other packages extend them. */
export function interceptTesters(exports: unknown): void {
  const { RuleTester, FlatRuleTester } = Object(exports) as Record<string, Tester | undefined>;
  for (const tester of [RuleTester, FlatRuleTester]) {
    if (!tester?.prototype || !Object.hasOwn(tester, "getDefaultConfig") || realRuns.has(tester)) continue;
    realRuns.set(tester, tester.prototype.run);
    tester.prototype.run = function (this: { testerConfig?: unknown }, name, rule, cases) {
      // The first of a flat tester's configs only names the default language.
      const own = Array.isArray(this.testerConfig) ? this.testerConfig.slice(1) : [this.testerConfig];
      testerRuns.push({ name, rule, cases, configs: [tester.getDefaultConfig(), ...own] });
    };
  }
}

/** A tester's `run` as ESLint wrote it. */
export const realRunOf = (tester: typeof RuleTester): RuleTester["run"] =>
  realRuns.get(tester) ?? tester.prototype.run;

class TypeScriptTester {
  private static defaults: unknown;
  static setDefaultConfig = (config: unknown): void => void (TypeScriptTester.defaults = config);
  static only = (testCase: unknown): unknown => testCase;

  readonly #config: unknown;
  constructor(config?: unknown) {
    this.#config = config;
  }

  defineRule(): void {}

  run(name: string, rule: unknown, cases: Cases): void {
    const configs = [{ parser: TYPESCRIPT }, TypeScriptTester.defaults, this.#config];
    testerRuns.push({ name, rule, cases, configs });
  }
}

type VitestOptions = Cases & { name?: string; rule?: unknown; configs?: unknown };

function runInVitest({ name = "", rule, valid, invalid, configs = [], ...config }: VitestOptions): void {
  testerRuns.push({ name, rule, cases: { valid, invalid }, configs: [...[configs].flat(), config] });
}

/** Its cases may also come one at a time, from inside tests. */
function createVitestTester(options: VitestOptions): object {
  const cases = { valid: [] as unknown[], invalid: [] as unknown[] };
  const taking = (list: unknown[]) => async (testCase: unknown) => {
    if (cases.valid.length + cases.invalid.length === 0) runInVitest({ ...options, ...cases });
    list.push(testCase);
    return inert;
  };
  return {
    run: (all: Cases) => runInVitest({ ...options, ...all }),
    valid: taking(cases.valid),
    invalid: taking(cases.invalid),
  };
}

const unindent = (text: string | TemplateStringsArray): string =>
  typeof text === "string" ? text : (text[0] ?? "");

export const testerPackages: Record<string, object> = {
  "@typescript-eslint/rule-tester": {
    RuleTester: TypeScriptTester,
    noFormat: (raw: TemplateStringsArray, ...values: unknown[]) => String.raw({ raw }, ...values),
  },
  "eslint-vitest-rule-tester": {
    run: runInVitest,
    runClassic: (name: string, rule: unknown, cases: Cases, options?: object) =>
      runInVitest({ ...options, ...cases, name, rule }),
    createRuleTester: createVitestTester,
    // Every case loses its margin when it is read.
    unindent,
    $: unindent,
  },
};
