import { isTestFile } from "../../../checkout/test-files.ts";
import { plural } from "../../../prompts/markdown.ts";
import { distinct } from "../../tally.ts";
import { fixLike } from "../filters/rank.ts";
import { selectorRule } from "../forms/selector-rule.ts";
import type { Node } from "../rule/helpers.ts";
import { wordsOf, type ParsedFile } from "../syntax/parse.ts";
import { select } from "../syntax/selector.ts";
import { isMissed } from "./dropped-promises.ts";
import { hazardCatalogue } from "./hazards/catalogue.ts";
import type { Hazard } from "./hazards/hazard.ts";
import { mayBeOwnMember } from "./hazards/own-members.ts";
import { isSet } from "./presets.ts";
import { evidenceOf, type Finding, type MiningContext, type Source } from "./source.ts";

/** By hazard: how often a file has the unsafe form, and how often the safe one. */
type Counts = Record<string, [unsafe: number, safe: number]>;

/** Without a fix commit, the code itself must show that the team avoids a hazard. */
const CARE = { bug: { sites: 1, share: 0.5 }, risk: { sites: 10, share: 0.9 } };
/** More places that run a risk are no oversights. */
const MOST_RISKS = 10;

/** Known misuses of APIs, where this repository's code or fix commits show that the team cares. */
export const hazards: Source<Counts> = {
  name: "hazard",
  read(file) {
    const counts: Counts = {};
    for (const { name, mentions, unsafe, safe } of hazardCatalogue) {
      if (mentions.test(file.text)) counts[name] = [select(file, unsafe).length, select(file, safe).length];
    }
    const found = Object.entries(counts).filter(([, [unsafe, safe]]) => unsafe + safe > 0);
    return found.length > 0 ? Object.fromEntries(found) : undefined;
  },
  find: (context, readings) => hazardCatalogue.flatMap((hazard) => judge(hazard, context, readings) ?? []),
};

function judge(
  hazard: Hazard,
  context: MiningContext,
  readings: ReadonlyMap<string, Counts>,
): Finding | undefined {
  const { tree, history, config } = context;
  const { name, kind, before, message, url, inTests = false } = hazard;
  const counts = [...readings].flatMap(([file, all]) =>
    all[name] && isTestFile(file) === inTests ? [all[name]] : [],
  );
  const total = (side: 0 | 1): number => counts.reduce((sum, count) => sum + count[side], 0);
  const [unsafe, safe] = [total(0), total(1)];
  if (unsafe === 0) return undefined;

  const miss = (filter: string): Finding => ({ before, after: "", filter });
  // A rewrite takes the unsafe form away by chance, so the commit must call itself a fix.
  const fixes = (history.fixes.get(name) ?? []).filter(({ subject }) => fixLike.test(subject));
  const share = safe / (safe + unsafe);
  const isUsual = safe >= CARE[kind].sites && share >= CARE[kind].share;
  if (!isUsual && !(fixes.length > 0 && share >= CARE[kind].share / 2))
    return miss(`nothing shows that the team cares: ${safe} of ${safe + unsafe} places are safe`);
  if (kind === "risk" && unsafe > Math.max(MOST_RISKS, fixes.length > 0 ? safe / 4 : 0))
    return miss(`${unsafe} places are too many to be oversights`);
  // A disable comment shows that a preset has the rule.
  const isOn = (rule: string): boolean =>
    isSet(rule, config) ||
    [...readings].some(([file, all]) => all[name]?.[0] && tree.text(file).includes(`/${rule}`));
  const stockRule = hazard.stockRules?.find(isOn);
  if (stockRule) return miss(`the config sets ${stockRule}`);
  if (config.text.includes(message.slice(0, 30)) || config.restricts(wordsOf(hazard.unsafe)))
    return miss("the config has this entry already");

  const reported = [...readings].flatMap(([file, all]) => (all[name]?.[0] ? [file] : []));
  const rule = selectorRule(
    tree,
    {
      selectors: [hazard.unsafe],
      message,
      mayMatch: (file) =>
        readings.has(file)
          ? reported.includes(file)
          : !tree.isOwn(file) && hazard.mentions.test(tree.text(file)),
    },
    { coversTests: inTests },
  );
  if (rule.violations.length === 0) return miss("disable comments cover all that it reports");
  const reportsAny = (test: (node: Node, file: ParsedFile) => boolean): boolean =>
    distinct(rule.violations.map(({ file }) => file)).some((path) => {
      const file = tree.parse(path);
      return file !== undefined && select(file, hazard.unsafe).some((node) => test(node, file));
    });
  const namesReceiver = hazard.unsafe.includes("callee.object");
  if (!namesReceiver && reportsAny((node) => mayBeOwnMember(node, tree)))
    return miss("the repository has a method of its own by that name");
  if (hazard.dropsPromises && !reportsAny((node, file) => isMissed(node, file, context)))
    return miss("nothing relies on the work, or on catching its failure");
  const isInScripts = rule.violations.every(({ file }) => tree.toolingAt(file));
  if (kind === "risk" && isInScripts) return miss("only scripts run this risk");
  const fixed = fixes.length > 0 ? `, and ${plural(fixes.length, "commit")} fixed the same fault` : "";
  const summary = `${safe} of ${safe + unsafe} places do this safely${fixed}.`;
  const commits = fixes.map(({ hash, subject }) => ({ hash, subject, edits: 1 }));
  return {
    ...rule,
    keys: [`hazard:${name}`],
    names: [name],
    before,
    after: "",
    evidence: evidenceOf(summary, safe, { url, commits, edits: commits.length }),
    showsBugs: kind === "bug",
    examples: [],
    isMinor: isInScripts,
    score:
      { bug: 23, risk: 7.5 }[kind] +
      3 * share +
      3 * Math.log2(1 + Math.min(3, fixes.length)) -
      Math.log2(unsafe) / 2,
  };
}
