import { gitRecords } from "../../checkout/git.ts";
import { readOwners } from "../../checkout/owners.ts";
import type { Scan } from "../../checkout/scan/result.ts";
import { scanCommit } from "../../checkout/scan/scan-commit.ts";
import { isLasting } from "../../plans/errors.ts";
import type { OutputIntent } from "../../plans/intents.ts";
import { plural } from "../../prompts/markdown.ts";
import type { Mission, MissionContext, MissionOutcome } from "../mission.ts";
import { openItems, readBacklog } from "./backlog.ts";
import { arrangeDebt } from "./debt.ts";
import { planDiscussion } from "./discussion.ts";
import { debtRows, outcomesOf, type MonsterEvidence } from "./evidence.ts";
import { proposeFix, type FixOutcome } from "./fix/propose.ts";
import { planIssues } from "./issues.ts";

export const monsterMission: Mission = async (context) => {
  const { source, commit, settings, checkout } = context;
  context.progress("Running ESLint");
  return remediate(context, await scanCommit(source, commit, settings.scan, checkout));
};

/** Turns the scan of the context's commit into the day's issues, fix and discussion. */
export async function remediate(context: MissionContext, scan: Scan): Promise<MissionOutcome> {
  const { source, commit, items } = context;
  const debt = arrangeDebt(scan, await readOwners(source.root, commit));
  const backlog = await readBacklog(context, debt);
  const outcomes = outcomesOf(backlog);

  const fix = await proposeFix(context, debt, backlog);
  const proposed = fix.kind === "proposed" ? [fix] : [];
  const fixKeys = [...openItems(items, "pull_request"), ...proposed.map(({ intent }) => intent)].map(
    ({ key = "" }) => key,
  );
  const issueContext = { ...context, launcher: await launcherOf(source.root, commit) };
  const issues = planIssues({ context: issueContext, debt, backlog, fixKeys });
  const discussion = planDiscussion(issueContext, debt, backlog, outcomes.silenced.length);

  const intents = [...proposed.map(({ intent }) => intent), ...issues.intents, ...discussion];
  const evidence: MonsterEvidence = {
    commit,
    verdict: scan.verdict,
    debt: debtRows(debt),
    assigned: [
      ...proposed.map(({ intent, assigned }) => ({
        item: intent.key ?? intent.title,
        fingerprints: assigned,
      })),
      ...issues.assigned,
    ],
    ...outcomes,
  };
  const summary = summarise(scan, intents, fix);
  if (intents.length > 0) return { kind: "completed", intents, summary, evidence };
  const lasting = scan.failures.every(isLasting);
  if (scan.verdict === "failed") return { kind: "failed", reason: "scan_failed", lasting, summary, evidence };
  return { kind: "nothing_to_do", summary, evidence };
}

const launchers = { "pnpm-lock.yaml": "pnpm exec eslint", "yarn.lock": "yarn run eslint" };

async function launcherOf(root: string, commit: string): Promise<string> {
  const present = await gitRecords(root, [
    "ls-tree",
    "-z",
    "--name-only",
    commit,
    "--",
    ...Object.keys(launchers),
  ]);
  return Object.entries(launchers).find(([lockfile]) => present.includes(lockfile))?.[1] ?? "npx eslint";
}

function summarise(scan: Scan, intents: readonly OutputIntent[], fix: FixOutcome): string {
  const found = `${plural(scan.errors, "error")} and ${plural(scan.warnings, "warning")}`;
  const sentences = {
    clean: ["ESLint reports nothing."],
    findings: [
      `ESLint reports ${found}.`,
      intents.length === 0 && "All of it is filed, declined or waiting for room under the caps.",
    ],
    failed: [`The scan failed, so nothing was closed. ${scan.cause?.replace(/\s*\n\s*/g, " ")}`],
  }[scan.verdict];
  const scope = !scan.cause?.includes(scan.scope) && scan.scope;
  return [scope, ...sentences, fix.kind === "refused" && `No fix today: ${fix.reason}.`]
    .filter(Boolean)
    .join(" ");
}
