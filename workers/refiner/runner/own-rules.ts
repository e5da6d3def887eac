import path from "node:path";
import type { Rule } from "eslint";
import { isTestFile } from "../../../checkout/test-files.ts";
import { readTextIfPresent } from "../../../checkout/text-file.ts";
import { companionsOf } from "../examples/gather.ts";
import type { Job, OwnRule } from "../protocol.ts";
import { ruleNameOf, splitRuleId } from "../rule-id.ts";
import { Modules } from "./modules.ts";
import type { RepositoryConfig } from "./repository-config.ts";

/** The folder whose name ends in `rules` and that holds a file, directly or one folder down. */
const rulesFolderOf = (file: string): string | undefined =>
  /^(.*\/)?[\w.-]*rules\/(?=[^/]+(\/[^/]+)?$)/.exec(file)?.[0];

const UNLOADABLE = Symbol("unloadable");

/** A phrase of fewer words, such as "instead of", is in too many rules to identify one. */
const DISTINCTIVE_WORDS = 5;

/** The rules among a module's exports, the default one first. */
export function rulesIn(exported: unknown): Rule.RuleModule[] {
  const table = Object(exported) as Record<string, unknown>;
  const isRule = (value: unknown): value is Rule.RuleModule =>
    typeof (value as Rule.RuleModule | undefined)?.create === "function";
  return [...new Set([table.default, exported, ...Object.values(table)].filter(isRule))];
}

/** Text that survives compiling and bundling, so that a loaded rule can be traced to its source. */
function marksOf(rule: Rule.RuleModule): string[] {
  const create = String(rule.create);
  const messages = Object.values(rule.meta?.messages ?? {});
  const texts =
    messages.length > 0 ? messages : (create.match(/(?<=["'`])[^"'`\n]+ [^"'`\n]+(?=["'`])/g) ?? []);
  const phrases = texts
    .flatMap((text) => text.match(/\w[\w ,.]{5,}/g) ?? [])
    .sort((a, b) => b.length - a.length);
  return phrases.length > 0 ? phrases.slice(0, 3) : [create];
}

/** The rules whose source is among `candidates`: those that the config loads, then those that it does not. */
export async function findOwnRules(
  repository: RepositoryConfig,
  { candidates, sources }: Pick<Job, "candidates" | "sources">,
  /** Where only one rule is wanted, its name spares importing the others. */
  wanted?: string,
): Promise<OwnRule[]> {
  const texts = new Map<string, string>();
  for (const file of candidates)
    texts.set(file, (await readTextIfPresent(path.join(repository.root, file))) ?? "");

  const traced: OwnRule[] = [];
  const pluginRules = await repository.pluginRules();
  for (const [rule, definition] of pluginRules) {
    const { name } = splitRuleId(rule);
    const marks = marksOf(definition);
    const isDistinctive = marks.some((mark) => mark.split(" ").length >= DISTINCTIVE_WORDS);
    // One word proves nothing: another plugin's rule of the same name will use it too.
    const phrases = marks.filter((mark) => /\w \w/.test(mark));
    const holders = [...texts].filter(
      ([, text]) =>
        phrases.some((phrase) => text.includes(phrase)) || marks.every((mark) => text.includes(mark)),
    );
    const [file] =
      holders.find(([each]) => ruleNameOf(each) === name) ??
      holders.find(([, text]) => text.includes(String(definition.create))) ??
      holders.find(
        ([, text]) => marks.every((mark) => text.includes(mark)) && (text.includes(name) || isDistinctive),
      ) ??
      [];
    // One plugin may be loaded under two names.
    if (file && !traced.some((other) => other.ruleFile === file && splitRuleId(other.rule).name === name))
      traced.push({ rule, ruleFile: file });
  }
  // A rule that was copied from another plugin has its words too. Its folder gives it a name of its own below.
  const isOfOtherPlugin = ({ rule, ruleFile }: OwnRule): boolean => {
    if (texts.get(ruleFile)?.includes(String(pluginRules.get(rule)?.create))) return false;
    const isSibling = (id: string): boolean => splitRuleId(id).plugin === splitRuleId(rule).plugin;
    return (
      traced.filter((each) => isSibling(each.rule)).length * 2 <
      [...pluginRules.keys()].filter(isSibling).length
    );
  };
  const own = traced.filter((each) => !(rulesFolderOf(each.ruleFile) && isOfOtherPlugin(each)));

  const modules = new Modules();
  const found = new Set<Rule.RuleModule>();
  const add = async (file: string, isTested: boolean): Promise<void> => {
    if (own.some(({ ruleFile }) => ruleFile === file) || (wanted ?? ruleNameOf(file)) !== ruleNameOf(file))
      return;
    const exported = await modules.import(path.join(repository.root, file)).catch(() => UNLOADABLE);
    const [rule] = rulesIn(exported);
    // A tested rule that does not load is listed, so that its examination says why.
    if (rule ? !(rule.meta || isTested) || found.has(rule) : !(isTested && exported === UNLOADABLE)) return;
    // An index passes on rules that the config has already named.
    const holds = ({ ruleFile }: OwnRule): boolean =>
      rulesIn(modules.loaded.get(path.join(repository.root, ruleFile))?.exports).some(
        (each) => each === rule,
      );
    if (own.some(holds)) return;
    if (rule) found.add(rule);
    own.push({ rule: `local/${ruleNameOf(file)}`, ruleFile: file, module: file });
  };
  const hasTester = async (file: string): Promise<boolean> => {
    const tests = companionsOf(sources, ruleNameOf(file), file);
    const testTexts = await Promise.all(
      tests.map((each) => readTextIfPresent(path.join(repository.root, each))),
    );
    return testTexts.some((text) => /rule-?tester/i.test(text ?? ""));
  };
  // Importing a file runs it, so it must lie in a rules folder, or have a test that starts a tester.
  for (const file of candidates) {
    const isTested = await hasTester(file);
    if (isTested || rulesFolderOf(file)) await add(file, isTested);
  }
  // A rule that a helper makes does not look like one, but lies beside those that do.
  const folders = new Set(
    (wanted ? candidates : own.map(({ ruleFile }) => ruleFile)).flatMap((file) => rulesFolderOf(file) ?? []),
  );
  for (const file of sources) {
    const isBeside = folders.has(rulesFolderOf(file) ?? "") && !candidates.includes(file);
    if (isBeside && !isTestFile(file)) await add(file, await hasTester(file));
  }
  return own;
}
