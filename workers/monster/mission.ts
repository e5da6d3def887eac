import { gitRecords } from "../../checkout/git.ts";
import { readOwners } from "../../checkout/owners.ts";
import type { Diagnostic, Scan } from "../../checkout/scan/result.ts";
import { isPluginWithoutConfig } from "../../checkout/scan/roots.ts";
import { scanCommit } from "../../checkout/scan/scan-commit.ts";
import { isLasting } from "../../plans/errors.ts";
import type { OutputIntent } from "../../plans/intents.ts";
import { plural } from "../../prompts/markdown.ts";
import type { Mission, MissionContext, MissionOutcome } from "../mission.ts";
import { openItems, readBacklog, rulesFixedIn } from "./backlog.ts";
import { followEarlierDebt } from "./changes.ts";
import { ConfigProposals } from "./config/proposals.ts";
import { TriedFixes } from "./daily-fix/tried-fixes.ts";
import { planDashboard, roomForDashboard } from "./dashboard.ts";
import { arrangeDebt, isCountable, isDecided, type Debt } from "./debt.ts";
import { planDiscussion } from "./discussion.ts";
import { debtRows, outcomesOf, withDetails, type MonsterEvidence, type Prospect } from "./evidence.ts";
import { withdrawObsoleteFixes } from "./fix-items.ts";
import { findHarmless } from "./harmless/harmless.ts";
import type { IssueContext } from "./issue-intents.ts";
import { planIssues } from "./issues.ts";
import { planPullRequest } from "./pull-request.ts";
import { readChurn } from "./ranking.ts";
import { describeNext } from "./steering.ts";
import { describeWaiting } from "./waiting.ts";

export const monsterMission: Mission = async (context) => {
  const { source, commit, settings, checkout } = context;
  context.progress("Running ESLint");
  const scan = await scanCommit(source, commit, settings.scan, checkout);
  const lacksConfig = scan.failures.some(({ code }) => code === "no_config");
  if (
    lacksConfig &&
    context.items.length === 0 &&
    (await isPluginWithoutConfig(await checkout(), settings.scan))
  )
    return { kind: "nothing_to_do", summary: "This plugin does not lint itself with ESLint." };
  return remediate(context, scan);
};

/** Turns the scan of the context's commit into the day's issues, fix and discussion. */
export async function remediate(given: MissionContext, scan: Scan): Promise<MissionOutcome> {
  const { source, commit } = given;
  const debt = arrangeDebt(scan, await readOwners(source.root, commit), await readChurn(source.root, commit));
  const earlier = await followEarlierDebt(given, debt);
  const backlog = await readBacklog(given, debt, earlier.followed);
  const outcomes = outcomesOf(backlog);
  const { changes, fixedRules } = await earlier.conclude();
  const config = await ConfigProposals.find(given, debt, backlog, [...fixedRules, ...rulesFixedIn(backlog)]);
  const { withdrawals, items } = withdrawObsoleteFixes(given, backlog, config.withdrawals());
  const context = { ...given, items, launcher: await launcherOf(source.root, commit) };

  const tried = await TriedFixes.open(context, debt);
  const { intent, assigned, removed, grounds, refusal, ...awaiting } = await planPullRequest(
    context,
    debt,
    backlog,
    {
      config,
      tried,
    },
  );
  const proposed = intent ? [intent] : [];
  const fixKeys = [...openItems(items, "pull_request"), ...proposed].map(({ key = "" }) => key);
  const harmless = await findHarmless(context, debt, backlog.steering.next);
  const day = { context, debt, backlog, fixKeys, harmless, ...awaiting };
  const issues = await planIssues(day, [...withdrawals, ...roomForDashboard(context)]);
  const prospectOf = (finding: Diagnostic): Prospect =>
    removed?.has(finding) ? "fixable" : tried.prospectOf(finding);
  const planOverview = (shown: IssueContext): OutputIntent[] =>
    planDiscussion({ ...day, context: shown }, outcomes.silenced.length, prospectOf);

  // Withdrawals go first, because delivery files no fix while another with its key is open.
  const intents = [...withdrawals, ...proposed, ...issues.intents];
  intents.push(...planOverview(context), ...planDashboard(day, intents, planOverview));
  const observed: MonsterEvidence = {
    commit,
    verdict: scan.verdict,
    ...debtRows(debt, prospectOf),
    decided: scan.suppressedDiagnostics.filter(isDecided).length,
    ...(changes && { changes }),
    ...(scan.verdict === "failed" && isCountable(scan) && { countable: true }),
    assigned: [
      ...(assigned.length > 0 ? [{ item: intent?.key ?? "", fingerprints: assigned }] : []),
      ...issues.assigned,
    ],
    ...outcomes,
  };
  const evidence = withDetails(observed, debt, prospectOf, grounds);
  const isQuiet =
    !intent && evidence.assigned.length === 0 && issues.intents.every(({ type }) => type === "update_issue");
  const summary =
    `${summarise(debt, isQuiet ? describeWaiting(day) : "", refusal)} ${describeNext(debt, backlog)}`.trim();
  if (intents.length > 0) return { kind: "completed", intents, summary, evidence };
  // A cause that may pass gives its own name, which tells the dispatcher whether waiting can help.
  const passing = scan.failures.find((failure) => !isLasting(failure));
  // Files that cannot be parsed are debt with an issue of its own, and the rest of the work went on.
  const didItsWork =
    scan.failures.every(({ code }) => code === "parse_error") && Object.keys(scan.linted).length > 0;
  if (scan.verdict === "failed" && !didItsWork)
    return { kind: "failed", reason: passing?.code ?? "scan_failed", lasting: !passing, summary, evidence };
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

function summarise({ scan, findings }: Debt, waiting: string, refusal: string | undefined): string {
  const suppressed = findings.length - scan.diagnostics.length;
  const open =
    scan.diagnostics.length > 0
      ? `${plural(scan.errors, "error")} and ${plural(scan.warnings, "warning")}`
      : "nothing";
  const found =
    suppressed > 0 ? `${open}, with ${plural(suppressed, "suppressed finding")} still to fix` : open;
  const cause = scan.cause?.replace(/\s*\n\s*/g, " ");
  const reported = findings.length > 0 && `ESLint reports ${found}${waiting && `: ${waiting}`}.`;
  const sentences = {
    clean: [reported || "ESLint reports nothing."],
    findings: [reported],
    failed: [`The scan failed, so nothing was closed in the files that it missed. ${cause}`, reported],
  }[scan.verdict];
  const scope = !scan.cause?.includes(scan.scope) && scan.scope;
  return [scope, ...sentences, refusal && `No fix today: ${refusal}.`].filter(Boolean).join(" ");
}
