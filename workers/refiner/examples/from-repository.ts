import path from "node:path";
import { isTestFile } from "../../../checkout/test-files.ts";
import { readTextIfPresent } from "../../../checkout/text-file.ts";
import type { StatedExample } from "../finding.ts";
import { inTurns } from "../in-turns.ts";
import type { RuleRef } from "../protocol.ts";
import { ruleNameOf, splitRuleId } from "../rule-id.ts";
import { companionsOf } from "./gather.ts";
import { TestLoader, type Suite } from "./load-tests.ts";

/** A case without its comments, spacing and strings. Generated cases often differ in nothing else. */
export const outlineOf = ({ code }: StatedExample): string =>
  code.replace(/\/\/.*|\s+/g, "").replace(/(["']).*?\1/g, "''");

export interface TestCases {
  own: StatedExample[];
  /** The other rules' cases, one of each outline, with every test file taking turns. */
  others: StatedExample[];
  /** Why some of the rule's own test files could not be loaded. */
  problems: string[];
}

/** The cases in the repository's rule tests. Each file is loaded once, when it is first needed. */
export class RepositoryTests {
  readonly loader: TestLoader;
  private all: Promise<Suite[]> | undefined;
  private distinct: { suite: Suite; example: StatedExample }[] | undefined;

  constructor(
    private readonly root: string,
    private readonly files: readonly string[],
    /** The files that look as if they define a rule. */
    private readonly candidates: readonly string[],
  ) {
    this.loader = new TestLoader(root);
  }

  async casesOf({ rule, ruleFile }: RuleRef): Promise<TestCases> {
    const companions = companionsOf(this.files, rule, ruleFile);
    // The repository's tests say little about a rule from elsewhere, unless they bear its name.
    const suites = await (ruleFile ? (this.all ??= this.load(this.files)) : this.load(companions));
    const { name } = splitRuleId(rule);
    const byFile = suites.filter((suite) => ruleFile && suite.ruleFile === ruleFile);
    const isOwn = (suite: Suite): boolean => {
      const isNamed = splitRuleId(suite.name).name === name;
      if (byFile.includes(suite)) return isNamed || ruleNameOf(ruleFile ?? "") === name;
      const isOfOtherRule = suite.ruleFile !== undefined && this.candidates.includes(suite.ruleFile);
      return !isOfOtherRule && (isNamed || companions.includes(suite.testFile));
    };
    const found = suites.filter(isOwn);
    // A rule that a helper makes is no candidate, so the tests named after it may not be among the others.
    const own = new Set(found.length > 0 ? found : (await this.load(companions)).filter(isOwn));
    const distinct = ruleFile ? (this.distinct ??= distinctCases(suites)) : [];
    return {
      own: [...own].flatMap(({ examples }) => examples),
      others: distinct.filter(({ suite }) => !own.has(suite)).map(({ example }) => example),
      problems: [...own].flatMap(({ testFile, problem }) =>
        problem ? `${testFile} could not be loaded: ${problem}` : [],
      ),
    };
  }

  /** Loading a file runs it, so it must hold cases, and either name a tester or bear a rule's name. */
  private async load(files: readonly string[]): Promise<Suite[]> {
    const named = new Set(
      this.candidates.flatMap((file) => companionsOf(this.files, ruleNameOf(file), file)),
    );
    const suites: Suite[] = [];
    for (const file of files.filter((each) => isTestFile(each) && !/(^|\/)(__)?fixtures(__)?\//.test(each))) {
      const text = (await readTextIfPresent(path.join(this.root, file))) ?? "";
      const startsTester = /tester(\(.*\))?\.run\(/i.test(text);
      const holdsCases =
        startsTester || /\b(in)?valid["']?\s*[:,}]/.test(text) || (named.has(file) && /tester/i.test(text));
      const isOfRule = startsTester || named.has(file) || files !== this.files || /rule-?tester/i.test(text);
      if (holdsCases && isOfRule && !this.candidates.includes(file))
        suites.push(...(await this.loader.suitesIn(file)));
    }
    return suites;
  }
}

function distinctCases(suites: readonly Suite[]): { suite: Suite; example: StatedExample }[] {
  const seen = new Set<string>();
  const cases = suites.flatMap((suite) =>
    inTurns(suite.examples, ({ verdict }) => verdict)
      .filter((example) => seen.size < seen.add(outlineOf(example)).size)
      .map((example) => ({ suite, example })),
  );
  return inTurns(cases, ({ suite }) => suite.testFile);
}
