import path from "node:path";
import type { Rule } from "eslint";
import { readTextIfPresent } from "../../../checkout/text-file.ts";
import type { OwnRule } from "../protocol.ts";
import { ruleNameOf, splitRuleId } from "../rule-id.ts";
import { asModule, type RepositoryConfig } from "./repository-config.ts";

/** Importing a file runs it, so only files in a rules folder are imported to see whether they are rules. */
const inRulesFolder = /(^|\/)[\w.-]*rules\/[^/]+(\/index\.\w+)?$/;

/** A phrase of fewer words, such as "instead of", is in too many rules to identify one. */
const DISTINCTIVE_WORDS = 5;

/** The rule that a JavaScript or TypeScript module exports. */
export async function importRule(file: string): Promise<Rule.RuleModule | undefined> {
  const { createJiti } = await import("jiti");
  const exported = await createJiti(file, { fsCache: false }).import<Record<string, unknown>>(file);
  const isRule = (value: unknown): boolean =>
    typeof (value as Rule.RuleModule | undefined)?.create === "function";
  const rule = [exported.default, exported, ...Object.values(exported)].find(isRule);
  return rule ? asModule(rule) : undefined;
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
  candidates: readonly string[],
): Promise<OwnRule[]> {
  const texts = new Map<string, string>();
  for (const file of candidates)
    texts.set(file, (await readTextIfPresent(path.join(repository.root, file))) ?? "");

  const own: OwnRule[] = [];
  for (const [rule, definition] of await repository.pluginRules()) {
    const { name } = splitRuleId(rule);
    const marks = marksOf(definition);
    const isDistinctive = marks.some((mark) => mark.split(" ").length >= DISTINCTIVE_WORDS);
    const holders = [...texts].filter(([, text]) => marks.some((mark) => text.includes(mark)));
    const [file] =
      holders.find(([each]) => ruleNameOf(each) === name) ??
      holders.find(([, text]) => text.includes(String(definition.create))) ??
      holders.find(
        ([, text]) => marks.every((mark) => text.includes(mark)) && (text.includes(name) || isDistinctive),
      ) ??
      [];
    // One plugin may be loaded under two names.
    if (file && !own.some((other) => other.file === file && splitRuleId(other.rule).name === name))
      own.push({ rule, file });
  }

  for (const file of candidates.filter(
    (each) => inRulesFolder.test(each) && !own.some((rule) => rule.file === each),
  )) {
    const definition = await importRule(path.join(repository.root, file)).catch(() => undefined);
    if (definition?.meta) own.push({ rule: `local/${ruleNameOf(file)}`, file, module: file });
  }
  return own;
}
