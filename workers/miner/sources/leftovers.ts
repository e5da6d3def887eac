import { isTestFile } from "../../../checkout/test-files.ts";
import { plural } from "../../../prompts/markdown.ts";
import { selectorRule } from "../forms/selector-rule.ts";
import { select } from "../syntax/selector.ts";
import { leftoverCatalogue, type Leftover } from "./leftover-kinds.ts";
import { evidenceOf, type Finding, type MiningContext, type Source } from "./source.ts";

/** Debugging aids that the team has committed by mistake, and taken out by hand, several times. */
export const leftovers: Source<string[]> = {
  name: "leftover",
  read(file) {
    const found = leftoverCatalogue.filter(
      ({ mentions, selector }) => mentions.test(file.text) && select(file, selector).length > 0,
    );
    return found.length > 0 ? found.map(({ name }) => name) : undefined;
  },
  find: (context, readings) => leftoverCatalogue.flatMap((one) => judge(one, context, readings) ?? []),
};

function judge(
  {
    name,
    before,
    after,
    message,
    selector,
    inTests,
    stockRule,
    options,
    leastCommits,
    ...leftover
  }: Leftover,
  { tree, history, config }: MiningContext,
  readings: ReadonlyMap<string, string[]>,
): Finding | undefined {
  const commits = (history.fixes.get(name) ?? []).filter(({ subject }) => leftover.subject.test(subject));
  if (commits.length < leastCommits) return undefined;
  const miss = (filter: string): Finding => ({ before, after, filter });
  if (config.sets(stockRule) || leftover.coveredBy.test(config.text))
    return miss("the config has a setting for it already");

  const mayMatch = (file: string): boolean => readings.get(file)?.includes(name) ?? false;
  const printing = inTests ? [] : tree.own.filter((file) => mayMatch(file) && !isTestFile(file));
  const exempt = [...new Set(printing.flatMap((file) => tree.toolingAt(file) ?? []))].map((path) => ({
    path,
    reason: "a script",
  }));
  const form = options && { kind: "stock" as const, rules: { [stockRule]: options } };
  const rule = selectorRule(
    tree,
    { selectors: [selector], message, mayMatch, ruleId: form && stockRule },
    { coversTests: inTests, exempt },
  );
  const left = rule.violations.length;
  if (left > Math.min(commits.length, 10)) return miss(`the team keeps ${left} of them on purpose`);
  return {
    ...rule,
    ...(form && { form }),
    keys: [`leftover:${name}`, ...(form ? [`wrapper:console`] : [])],
    names: [name],
    before,
    after,
    evidence: evidenceOf(`${plural(commits.length, "commit")} took this out by hand.`, 0, {
      edits: commits.length,
      commits: commits.map(({ hash, subject }) => ({ hash, subject, edits: 1 })),
    }),
    showsBugs: false,
    examples: [],
    score: 8 + Math.min(3, Math.log2(commits.length)) / 2,
  };
}
