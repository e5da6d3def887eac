import path from "node:path";
import type { Repository } from "../../../checkout/repository.ts";
import type { Diagnostic } from "../../../checkout/scan/result.ts";
import { patchOf } from "../../../checkout/scratch.ts";
import { limits, type IntentOf } from "../../../plans/intents.ts";
import { permalink, shorten } from "../../../prompts/markdown.ts";
import { render } from "../../../prompts/render.ts";
import type { MissionContext } from "../../mission.ts";
import type { MinedRule } from "../mine.ts";
import type { RuleData } from "../proposals.ts";
import { applyFix, fixIn, lint, loadRule } from "../rule/run.ts";
import { ruleSource } from "../rule/source.ts";
import { summarise } from "../summary.ts";
import type { Files } from "../tree/files.ts";
import type { StagedRule } from "./write.ts";

const MOST_COMMITS = 8;
const MOST_VIOLATIONS = 25;

export interface GatedRule {
  mined: MinedRule;
  staged: StagedRule;
  violations: Diagnostic[];
  linted: number;
}

export async function pullRequestFor(
  { mined, staged, violations, linted }: GatedRule,
  copy: Repository,
  files: Files,
  { commit, webUrl }: Pick<MissionContext, "commit" | "webUrl">,
): Promise<IntentOf<"create_pull_request">> {
  const summary = summarise(mined);
  const { ruleId, written } = staged.rule;
  const { commits, definition } = summary.evidence;
  const placed = ({ file, line }: { file: string; line: number }): object => ({
    place: `${file}:${line}`,
    url: webUrl && permalink(webUrl, commit, file, line),
    source: shorten(files.get(file)?.split("\n")[line - 1]?.trim() ?? "", 100),
  });
  const isLegacy = !/eslint\.config\./.test(staged.config);
  const body = render("miner/pull-request", {
    ...summary,
    ruleId,
    written,
    linted,
    silenced: staged.silenced,
    commits: commits.slice(0, MOST_COMMITS).map((one) => ({
      ...one,
      short: one.hash.slice(0, 8),
      subject: shorten(one.subject, 100),
      url: webUrl && `${webUrl}/commit/${one.hash}`,
    })),
    moreCommits: Math.max(0, commits.length - MOST_COMMITS),
    definition: definition && placed(definition),
    count: violations.length,
    sites: violations.slice(0, MOST_VIOLATIONS).map(placed),
    moreSites: Math.max(0, violations.length - MOST_VIOLATIONS),
    exempt: summary.exempt.slice(0, MOST_VIOLATIONS),
    ...exampleFix(mined, copy.root, files),
    manual: !staged.registration.edited && {
      config: staged.config,
      lines: staged.registration.lines,
      rulesdir: isLegacy && written && `--rulesdir ${path.posix.dirname(written.ruleFile)}`,
    },
    strictPlace: violations.length > 0 && warningLimitIn(files),
  });
  return {
    type: "create_pull_request",
    title: shorten(`${written ? "Add" : "Enable"} the ESLint rule ${mined.name}`, limits.title),
    body,
    branch: `rule-${mined.name}`.slice(0, 100),
    key: mined.key,
    data: {
      version: 1,
      rule: ruleId,
      name: mined.name,
      files: mined.scope.files.slice(0, 20),
    } satisfies RuleData,
    base_commit: commit,
    patch: await patchOf(copy, staged.paths),
  };
}

/** The file whose ESLint command fails on warnings, if any does. */
function warningLimitIn(files: Files): string | undefined {
  const couldRunLint = (file: string): boolean =>
    file.endsWith("package.json") || file.startsWith(".github/");
  return [...files].find(([file, text]) => couldRunLint(file) && /--max-warnings[ =]+\d/.test(text))?.[0];
}

/** The rule's own fix on a real violation or, failing that, an example, as a diff. */
function exampleFix(mined: MinedRule, root: string, files: Files): { diff: string; fixKind?: string } {
  const file = mined.violations[0]?.file;
  const text = files.get(file ?? "") ?? "";
  const report =
    file && !mined.stockRule
      ? lint(root, file, text, loadRule(ruleSource(mined, mined.scope, "commonjs")))?.[0]
      : undefined;
  const fix = fixIn(report);
  const { before = "", after = "" } = fix
    ? { before: text, after: applyFix(text, fix) }
    : (mined.examples[0] ?? {});
  const [old, now] = [before.split(/\r?\n/), after.split(/\r?\n/)];
  const only = (lines: string[], others: string[], sign: string): string[] => {
    const unmatched = [...others];
    return lines
      .filter(
        (line) => !unmatched.includes(line) || unmatched.splice(unmatched.indexOf(line), 1).length === 0,
      )
      .filter((line) => line.trim())
      .slice(0, 10)
      .map((line) => `${sign} ${shorten(line.trim(), 200)}`);
  };
  return {
    diff: [...only(old, now, "-"), ...only(now, old, "+")].join("\n"),
    fixKind:
      fix &&
      (report?.fix
        ? "`eslint --fix` makes this change."
        : "Your editor offers this as a suggestion. It is no autofix, since it may change behaviour."),
  };
}
