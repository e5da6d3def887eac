import { Slot } from "../../checkout/scan/cache/store.ts";
import type { Scan } from "../../checkout/scan/result.ts";
import { scanCommit } from "../../checkout/scan/scan-commit.ts";
import { allowance } from "../../plans/contract.ts";
import type { RefinerEvidence } from "../../plans/evidence.ts";
import { sha256 } from "../../plans/hash.ts";
import type { Intent, MemoryIntent } from "../../plans/intents.ts";
import { plural, shorten } from "../../prompts/markdown.ts";
import type { Mission, MissionContext, MissionOutcome } from "../mission.ts";
import { dayNumber, dueRules } from "./day/agenda.ts";
import { discussionFor } from "./day/discussion.ts";
import { filedFindings, statusOf, type Filed, type Rechecked } from "./day/filed.ts";
import { issueFor, keyOf, triage } from "./day/issues.ts";
import { disableClusters, filesReportedBy } from "./day/scan-clues.ts";
import { surveyCommit, type Survey, type SurveyedRule } from "./day/survey.ts";
import { asActions, visitsIn, type Visit } from "./day/visits.ts";
import type { Finding } from "./finding.ts";
import { openLaboratories } from "./laboratory.ts";
import type { Rerun } from "./protocol.ts";
import { examineAll, rerunFindings, type Examinations } from "./refine.ts";

const DEFAULT_RULES_PER_DAY = 8;

/** What was learnt about one commit, kept so that another day on it starts no process and makes no checkout. */
interface Study extends Survey {
  basis: string;
  /** By the key of the finding's issue. */
  reruns: Record<string, Rerun>;
}

export const refinerMission: Mission = async (context) => {
  const { source, commit, settings, items } = context;
  const earlier = filedFindings(items);
  const scan = await scanCommit(source, commit, settings.scan, context.checkout);
  const obstacle = scan.failures[0];
  // A rule that crashes also fails the scan, and that is the refiner's business.
  if (
    obstacle &&
    Object.keys(scan.linted).length === 0 &&
    !scan.unknown.some(({ reason }) => reason !== "not_reached")
  ) {
    const unknown = earlier.map((each): Rechecked => ({ ...each, status: "unknown" }));
    const summary = `${obstacle.message} ${obstacle.remedy}`;
    return {
      kind: "failed",
      reason: obstacle.code,
      lasting: true,
      summary,
      evidence: evidenceOf(commit, unknown, []),
    };
  }

  const slot = new Slot<Study>(source, ["refiner"]);
  const basis = sha256(
    JSON.stringify([
      commit,
      settings.scan,
      settings.refiner,
      scan.roots,
      scan.ruleSets,
      scan.errors,
      scan.warnings,
    ]),
  );
  const cached = await slot.read();
  const study =
    cached?.basis === basis ? cached : { ...(await surveyCommit(context, scan)), basis, reruns: {} };
  const filed = await recheck(context, earlier, study.reruns);

  const visits = visitsIn(context.memory).filter(({ rule }) =>
    study.rules.some((each) => each.rule === rule),
  );
  const due = dueRules(study.rules, visits, filed, context.date).slice(
    0,
    settings.refiner?.["rules-per-day"] ?? DEFAULT_RULES_PER_DAY,
  );
  const today = await examine(context, scan, due, visits);
  const outcome = conclude(context, { scan, study, filed, visits, due, ...today });
  await slot.write(study);
  return outcome;
};

async function recheck(
  { settings, checkout, progress }: MissionContext,
  filed: Filed[],
  reruns: Study["reruns"],
): Promise<Rechecked[]> {
  const unseen = filed.filter(({ item }) => !reruns[item.key]);
  if (unseen.length > 0) {
    progress(`Running ${plural(unseen.length, "earlier finding")} again`);
    const results = await rerunFindings(
      await checkout(),
      settings.scan,
      unseen.map(({ reproducer }) => reproducer),
    );
    for (const [index, result] of results.entries()) reruns[unseen[index]?.item.key ?? ""] = result;
  }
  return filed.map((each) => ({ ...each, status: statusOf(each, reruns[each.item.key]) }));
}

async function examine(
  { settings, date, checkout, progress }: MissionContext,
  scan: Scan,
  due: SurveyedRule[],
  visits: Visit[],
): Promise<Examinations> {
  if (due.length === 0) return { examinations: [], failures: [] };
  progress(`Examining ${plural(due.length, "rule")}`);
  const targets = due.map((rule) => {
    // Only another seed can find more in a rule that has not changed.
    const isRevisit = visits.some((visit) => visit.digest === rule.digest && visit.waiting === 0);
    return {
      ...rule,
      reportedFiles: filesReportedBy(scan, rule.rule),
      ...(isRevisit && { seed: dayNumber(date) }),
    };
  });
  const laboratories = await openLaboratories(await checkout(), settings.scan);
  return examineAll(laboratories, targets, { seconds: settings.refiner?.["seconds-per-rule"] });
}

interface Day extends Examinations {
  scan: Scan;
  study: Study;
  filed: Rechecked[];
  visits: Visit[];
  due: SurveyedRule[];
}

function conclude(
  context: MissionContext,
  { scan, study, filed, visits, due, examinations, failures }: Day,
): MissionOutcome {
  const { capabilities, contract, commit, date } = context;
  const all = [...examinations, ...study.thirdParty];
  const findings = all.flatMap((examination) => examination.findings);
  const room = capabilities.issues ? Math.min(allowance(contract, "create_issue"), 3) : 0;
  const { toFile, waiting, minor } = triage(
    findings,
    filed,
    new Set(context.items.map(({ key }) => key)),
    room,
  );

  const intents: Intent[] = toFile.map((finding) => {
    const enabled = all.some((each) => each.rule === finding.rule && each.enabled);
    study.reruns[keyOf(finding)] = { status: "reproduces", ...finding, enabled };
    return issueFor(context, finding, {
      enabled,
      file: study.rules.find(({ rule }) => rule === finding.rule)?.file,
    });
  });
  const stillStands = (rule: string): boolean =>
    study.rules.some((each) => each.rule === rule) && !all.some((each) => each.rule === rule);
  const discussion =
    capabilities.discussions && allowance(contract, "create_discussion") > 0
      ? discussionFor(context, { minor, stillStands, clusters: disableClusters(scan), filed })
      : undefined;
  if (discussion) intents.push(discussion);

  const evidence = evidenceOf(commit, filed, toFile);
  const fixed = filed.filter(({ status }) => status === "fixed").length;
  const history = filed.length > 0 ? ` Fixed so far: ${fixed} of ${plural(filed.length, "finding")}.` : "";
  if (intents.length + due.length === 0) {
    const why =
      study.rules.length > 0
        ? "No rule has changed since it was last examined."
        : "This repository has no rules of its own, and no other rule was seen to hurt it.";
    return { kind: "nothing_to_do", summary: why + history, evidence };
  }

  const visited = due.map(({ rule, digest }) => ({
    rule,
    digest,
    date,
    waiting: waiting.filter((finding) => finding.rule === rule).length,
  }));
  const summary = [
    `Examined ${plural(all.length, "rule")}: ${plural(findings.length, "finding")}, ${plural(toFile.length, "new issue")}.${history}`,
    ...(waiting.length > 0
      ? [`${waiting.length} more will be filed as issues close; eslint-factory refine shows them now.`]
      : []),
    ...failures.map(({ rule, message }) => `${rule} was not examined. ${message}`),
  ].join(" ");
  const allVisits = [...visited, ...visits.filter(({ rule }) => !due.some((each) => each.rule === rule))];
  const reviewed = all.reduce((sum, { examples, variants }) => sum + examples + variants, 0);
  return {
    kind: "completed",
    summary,
    evidence,
    intents: [
      ...intents,
      ...memoryOf(context, summary, findings, allVisits, {
        diagnostics_reviewed: reviewed,
        issues_created: toFile.length,
      }),
    ],
  };
}

function memoryOf(
  { declaration, claim }: MissionContext,
  strategy: string,
  findings: Finding[],
  visits: Visit[],
  metrics: Record<string, number>,
): MemoryIntent[] {
  const memory = {
    work_id: claim.work_id,
    strategy: shorten(strategy, 8192),
    findings: findings.slice(0, 64).map(({ rule, kind, code }) => shorten(`${rule} ${kind}: ${code}`, 300)),
    metrics,
    next_actions: asActions(visits),
  };
  return declaration.memory ? [{ type: declaration.memory.name, memory }] : [];
}

function evidenceOf(commit: string, earlier: Rechecked[], today: Finding[]): RefinerEvidence {
  const findings = [
    ...earlier.map(({ item, reproducer: { rule, kind }, status }) => ({ key: item.key, rule, kind, status })),
    ...today.map((finding) => ({
      key: keyOf(finding),
      rule: finding.rule,
      kind: finding.kind,
      status: "open" as const,
    })),
  ];
  return { commit, filed: today.map(keyOf), findings };
}
