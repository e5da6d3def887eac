import path from "node:path";
import { patchOf } from "../../../checkout/scratch.ts";
import { isTestFile } from "../../../checkout/test-files.ts";
import { limits, type IntentOf } from "../../../plans/intents.ts";
import { permalink, plural, shorten } from "../../../prompts/markdown.ts";
import { render } from "../../../prompts/render.ts";
import type { MinedRule } from "../mine.ts";
import type { RuleData } from "../proposals.ts";
import { spoken } from "../rule/names.ts";
import { stockCatalogue } from "../sources/stock-rules.ts";
import { summarise } from "../summary.ts";
import type { Violation } from "../tree/tree.ts";
import type { PreparedRule } from "./prepare.ts";
import type { Workspace } from "./write.ts";

const MOST_COMMITS = 8;
const MOST_VIOLATIONS = 25;
const EXCERPT_LINES = 6;

export async function pullRequestFor(
  mined: MinedRule,
  prepared: PreparedRule,
  { copy, commit, files }: Workspace,
  webUrl: string | undefined,
): Promise<IntentOf<"create_pull_request">> {
  const summary = summarise(mined);
  const { ruleIds, fixed, rest, paths } = prepared;
  const { commits, definition } = summary.evidence;
  const placed = ({ file, line, endLine = line }: Violation & { endLine?: number }): object => {
    const lines =
      files
        .get(file)
        ?.split(/\r?\n/)
        .slice(line - 1, Math.min(endLine, line + EXCERPT_LINES - 1)) ?? [];
    const indent = lines[0]?.search(/\S/) ?? 0;
    return {
      place: `${file}:${line}`,
      url: webUrl && permalink(webUrl, commit, file, line),
      source: shorten(lines[0]?.trim() ?? "", 100),
      excerpt: lines
        .map((text) => shorten(text.slice(Math.min(indent, text.search(/\S|$/))), 160))
        .join("\n"),
      language: path.posix
        .extname(file)
        .replace(/^\.(vue|svelte)$/, ".ts")
        .slice(1),
    };
  };
  const isGroup = ruleIds.length > 1;
  // What ships matters more than what tests it.
  const violations = prepared.violations.toSorted(
    (a, b) => Number(isTestFile(a.file)) - Number(isTestFile(b.file)),
  );
  const lines = [...new Map(violations.map((one) => [`${one.line} ${one.file}`, one])).values()];
  const body = render("miner/pull-request", {
    ...summary,
    ...prepared,
    ruleId: ruleIds[0],
    isEntry: summary.form === "config",
    group: isGroup && stockCatalogue.filter(({ id }) => ruleIds.includes(id)),
    // A wrapper's new form is only the path of its file, which the message names.
    changes:
      mined.source !== "wrapper" &&
      summary.after &&
      [summary, ...summary.variants].map(({ before, after }) => ({
        before: spoken(before),
        after: spoken(after),
      })),
    commits: commits.slice(0, MOST_COMMITS).map((one) => ({
      ...one,
      short: one.hash.slice(0, 8),
      subject: shorten(one.subject, 100),
      url: webUrl && `${webUrl}/commit/${one.hash}`,
    })),
    moreCommits: Math.max(0, commits.length - MOST_COMMITS),
    definition: definition && placed(definition),
    count: violations.length,
    left: violations.length > fixed.count && { [rest]: true },
    sites: lines.slice(0, MOST_VIOLATIONS).map(placed),
    moreSites: Math.max(0, lines.length - MOST_VIOLATIONS),
    exempt: summary.exempt.slice(0, MOST_VIOLATIONS),
  });
  const found =
    mined.showsBugs && violations.length > 0
      ? `, which finds ${plural(violations.length, "likely bug")}`
      : "";
  const favoured = mined.source === "wrapper" && definition ? `, in favour of ${definition.file}` : "";
  const title = isGroup
    ? `Enable ${ruleIds.length} ESLint rules that find bugs`
    : `${summary.form === "stock" ? "Enable" : "Add"} the ESLint rule ${mined.name}${found}${favoured}`;
  const { message: _, ...entry } =
    mined.form.kind === "config" ? (mined.form.entries[0] ?? { message: "" }) : { message: "" };
  const data: RuleData = {
    version: 1,
    rule: ruleIds[0] ?? mined.name,
    name: mined.name,
    files: mined.scope.files.slice(0, 20),
    keys: mined.keys.slice(0, 15),
    ...(isGroup && { rules: ruleIds }),
    ...(summary.form === "config" && { entry: Object.values<string>(entry) }),
  };
  return {
    type: "create_pull_request",
    title: shorten(title, limits.title),
    body,
    branch: `rule-${mined.name.replace(/[^\w-]+/g, "-")}`.replace("--", "-").slice(0, 100),
    key: mined.keys[0],
    data,
    base_commit: commit,
    patch: await patchOf(copy, paths, commit),
  };
}
