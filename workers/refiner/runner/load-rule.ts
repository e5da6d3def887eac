import { existsSync } from "node:fs";
import path from "node:path";
import type { Rule } from "eslint";
import { requireFromLintRoot } from "../../../checkout/scan/installation.ts";
import type { RuleRef } from "../protocol.ts";
import { ruleNameOf, splitRuleId } from "../rule-id.ts";
import { Modules } from "./modules.ts";
import { rulesIn } from "./own-rules.ts";
import { wrappedRule } from "./published-rule.ts";
import type { RepositoryConfig } from "./repository-config.ts";

export interface LoadedRule {
  rule: Rule.RuleModule;
  /** The absolute paths of its source and of the repository's files that it imports. */
  files: string[];
}

/**
 * Loads a rule afresh, from its source where that is known, so that its branches are counted and
 * no earlier examination has left anything in its caches. `texts` replace those on disk.
 */
export async function loadRule(
  repository: RepositoryConfig,
  { rule: id, module, ruleFile }: RuleRef,
  texts?: ReadonlyMap<string, string>,
): Promise<LoadedRule | undefined> {
  const { plugin, name } = splitRuleId(id);
  const core = (): string =>
    path.join(requireFromLintRoot().resolve("eslint/package.json"), `../lib/rules/${name}.js`);
  const own = module ?? ruleFile;
  const file = own ? path.resolve(repository.root, own) : plugin ? undefined : core();
  // A file that is not named after its rule may hold several, and only the config says which is which.
  if (file && existsSync(file) && (module || !own || ruleNameOf(own) === name)) {
    const modules = new Modules({ countsBranchesIn: () => true, texts });
    const loading = modules.import(file);
    const [rule, ...others] = rulesIn(await (module ? loading : loading.catch(() => undefined)));
    if (rule && (module || others.length === 0)) {
      const options = { countsBranchesIn: (each: string) => modules.loaded.has(each), texts };
      const wrapped = own ? await wrappedRule(repository.root, file, name, options) : undefined;
      return { rule: wrapped ?? rule, files: [...modules.loaded.keys()] };
    }
  }
  const rule = module || texts ? undefined : await repository.findRule(id);
  return rule && { rule, files: [] };
}
