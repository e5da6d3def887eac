import { isDeclarationFile, isTypeScriptFile } from "../../../checkout/source-files.ts";
import { isTestFile } from "../../../checkout/test-files.ts";
import { plural } from "../../../prompts/markdown.ts";
import { distinct } from "../../tally.ts";
import { scopeOf } from "../forms/selector-rule.ts";
import { lint } from "../rule/run.ts";
import { compareVersions, oldestEslint } from "../tree/eslint-version.ts";
import type { LintConfig } from "../tree/lint-config.ts";
import type { Violation } from "../tree/tree.ts";
import { runOxlint, type Reports } from "./oxlint.ts";
import { isInPreset, loadsReact, mayBeShared, recommendedPreset } from "./presets.ts";
import { evidenceOf, type Finding, type MiningContext, type Proposal, type Source } from "./source.ts";
import { stockCatalogue, type StockRule } from "./stock-rules.ts";

/** With more violations than this, the code does not nearly obey a rule. */
const MOST_VIOLATIONS = 10;
/** Less code than this obeys every rule by chance. */
const ENOUGH_CODE = { files: 10, characters: 20_000 };
const LEAST_IN_GROUP = 2;

/** Rules that find bugs, that are off, and that this code nearly or wholly obeys. */
export const stockRules: Source = {
  name: "stock",
  async find(context) {
    const { tree, config } = context;
    const files = tree.own.filter((file) => !isDeclarationFile(file));
    const reports = await tree.askAll(files, "oxlint", (texts) => runOxlint(texts, stockCatalogue));
    const findings: Finding[] = [];
    const obeyed: StockRule[] = [];
    const eslint = oldestEslint(context.root, tree.files);
    const exists = ({ since }: StockRule): boolean =>
      !since || !eslint || compareVersions(since, eslint) <= 0;
    for (const rule of stockCatalogue.filter((one) => exists(one) && isAvailable(one, config))) {
      const reported = files.filter((file) => reports.get(file)?.some(([id]) => id === rule.id));
      const miss = (filter: string): number => findings.push({ before: rule.id, after: "", filter });
      if (isInPreset(rule, config)) continue;
      if (config.sets(rule.id)) {
        if (reported.length > 0) miss("the config sets this rule already");
      } else if (reported.length === 0) obeyed.push(rule);
      else if (rule.guardsOnly) miss("its violations are often deliberate");
      else if (reported.every(isTestFile) && !/^(jest|vitest)\//.test(rule.id))
        miss("only tests break it, which they may do on purpose");
      else if (reported.some((file) => buildCondition.test(context.tree.text(file))))
        miss("a build leaves out parts of the files that break it");
      else if (reported.length > MOST_VIOLATIONS) miss("the code does not nearly obey it");
      else {
        const violations = reported.flatMap((file) =>
          violationsIn(file, rule, reports.get(file) ?? [], context),
        );
        if (violations.length > MOST_VIOLATIONS) miss("the code does not nearly obey it");
        else if (violations.some((one) => rule.mistaken?.test(lineAt(one, context))))
          miss("it is wrong about some of this code");
        else if (harmfulOf(violations, rule, context) < violations.length / 2)
          miss("most of its violations do no harm");
        else if (violations.length > 0) findings.push(proposalFor(rule, violations, context));
      }
    }
    return [...findings, ...groupOf(obeyed, files, context)];
  },
};

/** A preprocessor's comment, such as `// #ifdef WEB`. ESLint reads all of its branches as one program. */
const buildCondition = /^\s*\/[/*]+\s*[#@](v-)?if(n?def)?\b/m;

const lineAt = ({ file, line }: Violation, { tree }: MiningContext): string =>
  tree.text(file).split("\n")[line - 1] ?? "";

const isAvailable = ({ plugin, id }: StockRule, config: LintConfig): boolean =>
  !plugin ||
  (config.majorOf(plugin) !== undefined && config.text.includes(id.replace(/^@|\/.*/g, ""))) ||
  (plugin === "eslint-plugin-react" && loadsReact.test(config.text));

function harmfulOf(
  violations: Violation[],
  { id, harmful, deliberate }: StockRule,
  context: MiningContext,
): number {
  const files = distinct(violations.map(({ file }) => file));
  return harmful
    ? files.flatMap((file) => context.tree.select(file, harmful, id)).length
    : violations.filter((one) => !deliberate?.test(lineAt(one, context))).length;
}

/** ESLint has the last word on its own rules. */
function violationsIn(
  file: string,
  rule: StockRule,
  reports: Reports,
  { root, tree }: MiningContext,
): Violation[] {
  const ported = reports.flatMap(([id, line]) => (id === rule.id ? line : []));
  const lines = rule.plugin
    ? ported
    : tree.ask(file, rule.id, () => {
        const messages = lint(root, file, tree.text(file), { [rule.id]: rule.options ?? [] });
        return messages?.map(({ line }) => line) ?? [];
      });
  return lines.map((line) => ({ file, line }));
}

function formOf(
  rules: StockRule[],
  { tree }: MiningContext,
): Pick<Proposal, "form" | "scope" | "examples" | "after"> {
  return {
    form: { kind: "stock", rules: Object.fromEntries(rules.map(({ id, options = [] }) => [id, options])) },
    scope: scopeOf(tree, { coversTests: true }, () => false),
    examples: [],
    after: "",
  };
}

function proposalFor(rule: StockRule, violations: Violation[], context: MiningContext): Proposal {
  const { id, catches, before, plugin } = rule;
  const summary = `It is off, and the code obeys it in all but ${plural(violations.length, "place")}.`;
  return {
    ...formOf([rule], context),
    keys: [`stock:${id}`],
    names: [id],
    before,
    message: `Reports ${catches}.`,
    evidence: evidenceOf(summary, 0, {
      url: plugin ? undefined : `https://eslint.org/docs/latest/rules/${id}`,
    }),
    violations,
    showsBugs: true,
    exampleFile: violations[0]?.file ?? "",
    // Above a hazard that reports the same places, since a stock rule is less to own.
    score: 28 - violations.length / 5,
  };
}

/** Rules with no violation are worth one pull request together. */
function groupOf(obeyed: StockRule[], files: string[], context: MiningContext): Proposal[] {
  const { tree, config } = context;
  const size = files.reduce((sum, file) => sum + tree.text(file).length, 0);
  if (files.length < ENOUGH_CODE.files || size < ENOUGH_CODE.characters) return [];
  if (config.text === "") return [];
  const isCompiled = files.filter(isTypeScriptFile).length > files.length / 2;
  const rules = obeyed.filter(
    (rule) => !rule.plugin && !(rule.compilerChecks && isCompiled) && !mayBeShared(rule, config),
  );
  if (rules.length < LEAST_IN_GROUP) return [];
  const summary = `These ${rules.length} rules are off, and all ${plural(files.length, "file")} obey them.`;
  return [
    {
      ...formOf(rules, context),
      keys: ["stock:obeyed"],
      names: ["bug-finding-rules"],
      before: rules[0]?.before ?? "",
      message: `Reports ${rules.map(({ catches }) => catches).join("; ")}.`,
      evidence: evidenceOf(summary, 0, { url: "https://eslint.org/docs/latest/rules/" }),
      violations: [],
      showsBugs: false,
      exampleFile: files[0] ?? "",
      score: 9.5,
      isMinor: config.isNeverRun || config.sharedConfigs.length > 0 || recommendedPreset.test(config.text),
    },
  ];
}
