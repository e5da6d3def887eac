import path from "node:path";
import { setImmediate } from "node:timers/promises";
import { requireFromLintRoot } from "../../../checkout/scan/installation.ts";
import { readTextIfPresent } from "../../../checkout/text-file.ts";
import { describeError } from "../../../plans/errors.ts";
import type { StatedExample } from "../finding.ts";
import { Modules } from "../runner/modules.ts";
import { rulesIn } from "../runner/own-rules.ts";
import { noteParser } from "../runner/parsers.ts";
import { readOnly } from "../runner/read-only.ts";
import { examplesOfRun } from "./case.ts";
import { examplesInTests } from "./from-tests.ts";
import { interceptTesters, testerPackages, testerRuns } from "./rule-testers.ts";
import { isTestFramework, testFramework } from "./test-frameworks.ts";

/** The cases that one test file gives one rule. */
export interface Suite {
  testFile: string;
  /** The name that the tester was given. */
  name: string;
  /** The file that exports the rule, if it is one of the repository's. */
  ruleFile?: string;
  examples: StatedExample[];
  /** Why the file was only read, and not loaded. */
  problem?: string;
}

/** Loads test files, of which only the top level, the groups and what hands over cases run. */
export class TestLoader {
  private readonly pending: unknown[] = [];
  private readonly framework = testFramework(this.pending);
  private readonly suites = new Map<string, Suite[]>();
  private readonly modules = new Modules({
    standIn: (specifier) => (isTestFramework(specifier) ? this.framework.module : testerPackages[specifier]),
    onPackage(specifier, exports) {
      if (/^eslint/.test(specifier)) interceptTesters(exports);
      noteParser(specifier, exports);
    },
  });

  constructor(private readonly root: string) {}

  /** `testFile` is relative to the repository. */
  async suitesIn(testFile: string): Promise<Suite[]> {
    if (!this.suites.has(testFile)) this.suites.set(testFile, await this.load(testFile));
    return this.suites.get(testFile) ?? [];
  }

  private async load(testFile: string): Promise<Suite[]> {
    const file = path.resolve(this.root, testFile);
    interceptTesters(requireFromLintRoot()("eslint"));
    this.framework.startFile();
    const { globals } = this.framework;
    Object.assign(globalThis, globals);
    const problem = await readOnly(async () => {
      await this.modules.import(file);
      // An async function that nothing awaits may still be importing cases.
      await setImmediate();
      while (this.pending.length > 0) await Promise.all(this.pending.splice(0));
    }).catch((error: unknown) => describeError(error).split("\n", 1).join(""));
    for (const name of Object.keys(globals)) Reflect.deleteProperty(globalThis, name);

    for (const [own, { exports }] of this.modules.loaded) noteParser(own, exports);
    const suites = testerRuns.splice(0).map((run): Suite => ({
      testFile,
      name: String(run.name),
      ruleFile: this.fileThatExports(run.rule),
      examples: examplesOfRun(run, this.root),
    }));
    if (suites.length > 0 && !problem) return suites;
    // Its tester is not one that we know. Its text still shows some cases.
    const examples = examplesInTests(file, (await readTextIfPresent(file)) ?? "");
    return [...suites, { testFile, name: "", examples, problem: problem ?? undefined }];
  }

  private fileThatExports(rule: unknown): string | undefined {
    const [file] =
      [...this.modules.loaded].find(([, { exports }]) => rulesIn(exports).includes(rule as never)) ?? [];
    return file && path.relative(this.root, file).replaceAll(path.sep, "/");
  }
}
