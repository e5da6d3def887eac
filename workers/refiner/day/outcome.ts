import type { Scan } from "../../../checkout/scan/result.ts";
import { settingsPath } from "../../../checkout/settings.ts";
import { allowance } from "../../../plans/contract.ts";
import { groupBy } from "../../../plans/group-by.ts";
import type { Intent, MemoryIntent } from "../../../plans/intents.ts";
import { plural, shorten } from "../../../prompts/markdown.ts";
import type { MissionContext, MissionOutcome } from "../../mission.ts";
import type { RefinerEvidence } from "../evidence.ts";
import { isSerious, type RuleFinding } from "../finding.ts";
import type { Examinations } from "../refine.ts";
import { discussionFor } from "./discussion.ts";
import type { Rechecked } from "./filed.ts";
import { disableClusters } from "./from-scan.ts";
import { issueFor, keyOf, triage } from "./issues.ts";
import type { CommitRules, HashedRule } from "./survey.ts";
import {
  asActions,
  asFixedAction,
  FAILED,
  failedAt,
  fixedIssuesIn,
  hasFailed,
  type Visit,
} from "./visits.ts";

/** The memory snapshot's schema sets both limits. */
const MOST_ISSUES = 3;
const MOST_REMEMBERED = 64;

interface Day extends Examinations {
  scan: Scan;
  survey: CommitRules;
  filed: Rechecked[];
  visits: Visit[];
  due: HashedRule[];
}

/** Turns what a day learnt into intents. It touches nothing. */
export function conclude(
  context: MissionContext,
  { scan, survey, filed, visits, due, examinations, failures }: Day,
): MissionOutcome {
  const { capabilities, contract, commit, date } = context;
  const all = [...examinations, ...survey.thirdParty];
  const findings = all.flatMap((examination) => examination.findings);
  const room = capabilities.issues ? Math.min(allowance(contract, "create_issue"), MOST_ISSUES) : 0;
  const { toFile, waiting, unfiled } = triage(
    findings,
    filed,
    new Set(context.items.map(({ key }) => key)),
    room,
  );

  const intents: Intent[] = toFile.map((finding) => {
    const enabled = all.some((each) => each.rule === finding.rule && each.enabled);
    return issueFor(context, finding, {
      enabled,
      file: survey.rules.find(({ rule }) => rule === finding.rule)?.ruleFile,
    });
  });
  const stillStands = (rule: string): boolean =>
    survey.rules.some((each) => each.rule === rule) && !all.some((each) => each.rule === rule);
  const discussion =
    capabilities.discussions && allowance(contract, "create_discussion") > 0
      ? discussionFor(context, { unfiled, stillStands, clusters: disableClusters(scan), filed })
      : undefined;
  if (discussion) intents.push(discussion);

  const evidence = evidenceOf(commit, filed, toFile);
  const fixed = filed.filter(({ status }) => status === "fixed").length;
  const history = filed.length > 0 ? ` Fixed so far: ${fixed} of ${plural(filed.length, "finding")}.` : "";
  const onceFixed = fixedIssuesIn(context.memory);
  const newlyFixed = filed.filter(
    ({ item, status }) => status === "fixed" && !onceFixed.includes(item.number),
  );
  const hasNews = intents.length + newlyFixed.length > 0;
  if (!hasNews && due.length === 0) {
    const why =
      survey.rules.length > 0
        ? "No rule has changed since it was last examined."
        : "This repository has no rules of its own, and no other rule was seen to hurt it.";
    const failed = visits.filter(hasFailed).length;
    const rest =
      failed > 0 ? ` ${plural(failed, "rule")} could not be examined; eslint-factory refine says why.` : "";
    return { kind: "nothing_to_do", summary: why + rest + history, evidence };
  }

  // A failed run is not remembered, so a rule that cannot be examined would fail every day's run.
  const notExamined = [...groupBy(failures, ({ message }) => message)].map(
    ([message, same]) => `Not examined: ${same.map(({ rule }) => rule).join(", ")}. ${message}`,
  );
  if (failures.length > 0)
    notExamined.push(`To leave a rule out, list it under "refiner.ignore-rules" in ${settingsPath}.`);
  const failureOf = (rule: string): string =>
    visits.some((visit) => visit.rule === rule && hasFailed(visit)) ? failedAt(commit) : FAILED;
  const visited = due.map(({ rule, digest }) => ({
    rule,
    digest: failures.some((failure) => failure.rule === rule) ? failureOf(rule) : digest,
    date,
    waiting: waiting.filter((finding) => finding.rule === rule).length,
  }));
  const minor = findings.filter((finding) => !isSerious(finding)).length;
  const summary = [
    `Examined ${plural(all.length, "rule")}: ${plural(findings.length, "finding")}, ${plural(toFile.length, "new issue")}.${history}`,
    ...(waiting.length > 0
      ? [`${waiting.length} more will be filed as issues close; eslint-factory refine shows them now.`]
      : []),
    ...(minor > 0 ? [`eslint-factory refine --minor shows the ${plural(minor, "minor one")}.`] : []),
    ...notExamined,
  ].join(" ");
  const allVisits = [...visited, ...visits.filter(({ rule }) => !due.some((each) => each.rule === rule))];
  // A bug that came back makes its rule due until an examination has filed what it finds.
  const dealtWith = filed.filter(
    ({ cameBack, reproducer }) =>
      cameBack &&
      visited.some((visit) => visit.rule === reproducer.rule && !hasFailed(visit) && visit.waiting === 0),
  );
  const fixedIssues = [...onceFixed, ...newlyFixed.map(({ item }) => item.number)].filter(
    (number) => !dealtWith.some(({ item }) => item.number === number),
  );
  const actions = [
    ...asActions(allVisits),
    ...(onceFixed.length + newlyFixed.length > 0 ? [asFixedAction(fixedIssues)] : []),
  ];
  const reviewed = all.reduce((sum, { examples, variants }) => sum + examples + variants, 0);
  return {
    kind: "completed",
    summary,
    evidence,
    intents: [
      ...intents,
      ...memoryOf(context, summary, findings, actions, {
        diagnostics_reviewed: reviewed,
        issues_created: toFile.length,
      }),
    ],
  };
}

function memoryOf(
  { declaration, claim }: MissionContext,
  strategy: string,
  findings: RuleFinding[],
  actions: string[],
  metrics: Record<string, number>,
): MemoryIntent[] {
  const memory = {
    work_id: claim.work_id,
    strategy: shorten(strategy, 8192),
    findings: findings
      .slice(0, MOST_REMEMBERED)
      .map(({ rule, kind, code }) => shorten(`${rule} ${kind}: ${code}`, 300)),
    metrics,
    next_actions: actions,
  };
  return declaration.memory ? [{ type: declaration.memory.name, memory }] : [];
}

export function evidenceOf(commit: string, earlier: Rechecked[], today: RuleFinding[]): RefinerEvidence {
  const findings = [
    ...earlier
      .filter(({ item }) => !today.some((finding) => keyOf(finding) === item.key))
      .map(({ item, reproducer: { rule, kind }, status }) => ({ key: item.key, rule, kind, status })),
    ...today.map((finding) => ({
      key: keyOf(finding),
      rule: finding.rule,
      kind: finding.kind,
      status: "open" as const,
    })),
  ];
  return { commit, filed: today.map(keyOf), findings };
}
