import { readFileSync } from "node:fs";
import path from "node:path";
import type { ESLint, Rule } from "eslint";
import { globSync } from "tinyglobby";
import { Modules, type LoadOptions } from "./modules.ts";
import { rulesIn } from "./own-rules.ts";
import { readOnly } from "./read-only.ts";

// A plugin's index may wrap each rule, whose own file then exports something that ESLint cannot run.

const shared = new Modules();
const indexes = new Map<string, string | undefined>();

/** Importing a file runs it, so its folder or its package must be named as a linter's. */
function indexBeside(root: string, ruleFile: string): string | undefined {
  const folder = /^(.*)[\\/][\w.-]*rules[\\/]/.exec(ruleFile)?.[1];
  if (!folder?.startsWith(root)) return undefined;
  if (!indexes.has(folder)) {
    const inFolder = (pattern: string): string[] => globSync(pattern, { cwd: folder, absolute: true }).sort();
    const [manifest] = [...inFolder("package.json"), ...inFolder("../package.json")];
    const isPlugin =
      /eslint/i.test(path.relative(root, folder)) ||
      (manifest && /"name":\s*"[^"]*eslint-plugin/.test(readFileSync(manifest, "utf8")));
    indexes.set(folder, isPlugin ? inFolder("index.{js,cjs,mjs,ts,cts,mts}")[0] : undefined);
  }
  return indexes.get(folder);
}

async function ruleInIndex(
  modules: Modules,
  index: string,
  name: string,
): Promise<Rule.RuleModule | undefined> {
  // An index may read its rules only when they are asked for.
  const read = async (): Promise<unknown> => {
    const exported = (await modules.import(index)) as ESLint.Plugin & { default?: ESLint.Plugin };
    return (exported.default?.rules ?? exported.rules)?.[name];
  };
  return rulesIn(await readOnly(read).catch(() => undefined))[0];
}

/** The rule as its plugin gives it out, loaded afresh. Undefined unless that differs from what its file exports. */
export async function wrappedRule(
  root: string,
  ruleFile: string,
  name: string,
  options: LoadOptions,
): Promise<Rule.RuleModule | undefined> {
  const index = indexBeside(root, ruleFile);
  const published = index && (await ruleInIndex(shared, index, name));
  const [bare] = rulesIn(shared.loaded.get(ruleFile)?.exports);
  if (!published || !bare) return undefined;
  // What some file exports as it is has no wrapper, and may be another rule of the same name.
  const exported = [...shared.loaded.values()].flatMap(({ exports }) => rulesIn(exports));
  if (exported.some(({ create }) => create === published.create)) return undefined;
  return ruleInIndex(new Modules(options), index, name);
}
