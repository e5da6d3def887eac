import { isBuiltin } from "node:module";
import { isTestFile } from "../../../checkout/test-files.ts";
import { groupBy } from "../../../plans/group-by.ts";
import { distinct } from "../../tally.ts";
import { areaOf } from "../filters/scope.ts";
import { importEntries } from "../forms/pattern-entry.ts";
import { selectorRule } from "../forms/selector-rule.ts";
import { ANY_BUILTIN } from "../rule/detector.ts";
import { evidenceOf, type Finding, type MiningContext } from "./source.ts";

/** A folder keeps the habit with this share, and all such folders together need this many imports. */
const LEAST = { share: 0.85, imports: 20 };
const MOST_SLIPS = 10;

const hasPrefix = ({ specifier }: { specifier: string }): boolean => specifier.startsWith("node:");

/** Node's modules are nearly always imported with `node:`, and somewhere are not. */
export function nodeProtocol({ tree, modules, config }: MiningContext): Finding[] {
  const imports = tree.own.flatMap((file) =>
    distinct(modules.facts(file).imports.map(({ source }) => source))
      // A package of the same name, such as `buffer`, stands in for the module in a browser.
      .filter(
        (specifier) => isBuiltin(specifier) && config.majorOf(specifier.replace(/^node:/, "")) === undefined,
      )
      .map((specifier) => ({ file, specifier })),
  );
  const areas = [...groupBy(imports, ({ file }) => areaOf(file))].filter(
    ([, all]) => all.filter(hasPrefix).length >= LEAST.share * all.length,
  );
  const covered = areas.flatMap(([, all]) => all);
  const kept = covered.filter(hasPrefix).length;
  if (kept < LEAST.imports || kept === covered.length) return [];

  const forms = { before: `'${ANY_BUILTIN}'`, after: `'node:${ANY_BUILTIN}'` };
  const message = "Import Node's modules with the node: prefix, as the rest of this code does.";
  if (config.sets("prefer-node-protocol") || /unicorn|antfu|node: prefix/.test(config.text))
    return [{ ...forms, filter: "the config has a setting for it already" }];
  const names = distinct(covered.map(({ specifier }) => specifier.replace(/^node:/, ""))).filter(isBuiltin);
  const [, { selector, form }] = importEntries(names.sort(), message);
  const named = new RegExp(`["'](${names.join("|")})["']`);
  const rule = selectorRule(
    tree,
    { selectors: [selector], form, message, mayMatch: (file) => named.test(tree.text(file)) },
    { folders: areas.map(([area]) => area), coversTests: true },
  );
  const slips = rule.violations.length;
  if (rule.violations.every(({ file }) => tree.toolingAt(file) || isTestFile(file))) return [];
  if (slips > MOST_SLIPS) return [{ ...forms, filter: `${slips} imports are too many to be slips` }];
  return [
    {
      ...rule,
      ...forms,
      keys: [`specifier:${ANY_BUILTIN}`],
      names: ["prefer-node-protocol"],
      evidence: evidenceOf(`${kept} of ${kept + slips} imports of Node's modules have the prefix.`, kept),
      showsBugs: false,
      examples: [],
      score: 7.5,
    },
  ];
}
