import { Slot } from "../../checkout/scan/cache/store.ts";
import type { Scan } from "../../checkout/scan/result.ts";
import { scanCommit } from "../../checkout/scan/scan-commit.ts";
import { dayNumber } from "../../plans/date.ts";
import { FactoryError } from "../../plans/errors.ts";
import { sha256 } from "../../plans/hash.ts";
import { plural } from "../../prompts/markdown.ts";
import { failure, type Mission, type MissionContext, type MissionOutcome } from "../mission.ts";
import { dueRules } from "./day/due-rules.ts";
import { filedFindings, statusOf, type Filed, type Rechecked } from "./day/filed.ts";
import { filesReportedBy } from "./day/from-scan.ts";
import { keyOf } from "./day/issues.ts";
import { conclude, evidenceOf } from "./day/outcome.ts";
import { findCommitRules, type CommitRules, type HashedRule } from "./day/survey.ts";
import { fixedIssuesIn, visitsIn, type Visit } from "./day/visits.ts";
import type { Rerun } from "./protocol.ts";
import { effortFrom, examineAll, rerunFindings, type Examinations } from "./refine.ts";
import { openWorkspaces } from "./workspace.ts";

const DEFAULT_RULES_PER_DAY = 8;
const CACHE_VERSION = 3;

/** What was learnt about one commit, kept so that another day on it starts no process and makes no checkout. */
interface CommitCache extends CommitRules {
  basis: string;
  /** By the key of the finding's issue. */
  reruns: Record<string, Rerun>;
}

/** Graders need evidence from every run, so a failure is an outcome and not an exception. */
export const refinerMission: Mission = async (context) => {
  const earlier = filedFindings(context.items);
  try {
    return await workDay(context, earlier);
  } catch (error) {
    const unknown = earlier.map((each): Rechecked => ({ ...each, status: "unknown" }));
    return { ...failure(error), evidence: evidenceOf(context.commit, unknown, []) };
  }
};

async function workDay(context: MissionContext, earlier: Filed[]): Promise<MissionOutcome> {
  const { source, commit, settings } = context;
  const scan = await scanCommit(source, commit, settings.scan, context.checkout);
  // A rule that crashes also fails the scan, but the refiner must go on to report that crash.
  const eslintRan =
    Object.keys(scan.linted).length > 0 || scan.unknown.some(({ reason }) => reason !== "not_reached");
  const obstacle = eslintRan ? undefined : scan.failures[0];

  const slot = new Slot<CommitCache>(source, ["refiner"]);
  const basis = sha256(
    JSON.stringify([
      CACHE_VERSION,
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
  const known =
    cached?.basis === basis ? cached : { ...(await findCommitRules(context, scan)), basis, reruns: {} };
  // A plugin's config often needs a build, and its own rules run without it.
  if (obstacle && known.rules.length === 0)
    throw new FactoryError(obstacle.code, obstacle.message, obstacle.remedy);
  const filed = await recheck(context, earlier, known.reruns);

  const visits = visitsIn(context.memory).filter(({ rule }) =>
    known.rules.some((each) => each.rule === rule),
  );
  const most = settings.refiner?.["rules-per-day"] ?? DEFAULT_RULES_PER_DAY;
  const due = dueRules(known.rules, visits, filed, context).slice(0, most);
  const today = await examine(context, scan, due, visits);
  // What was just confirmed need not be run again at this commit.
  for (const { findings, enabled } of [...today.examinations, ...known.thirdParty]) {
    for (const finding of findings)
      known.reruns[keyOf(finding)] ??= { status: "reproduces", ...finding, enabled, rareSyntax: [] };
  }
  await slot.write(known);
  return conclude(context, { scan, survey: known, filed, visits, due, ...today });
}

async function recheck(
  { settings, memory, checkout, progress }: MissionContext,
  filed: Filed[],
  reruns: CommitCache["reruns"],
): Promise<Rechecked[]> {
  const unseen = filed.filter(({ item }) => (reruns[item.key]?.status ?? "unknown") === "unknown");
  if (unseen.length > 0) {
    progress(`Running ${plural(unseen.length, "earlier finding")} again`);
    const results = await rerunFindings(
      await checkout(),
      settings.scan,
      unseen.map(({ reproducer }) => reproducer),
    );
    for (const [index, result] of results.entries()) reruns[unseen[index]?.item.key ?? ""] = result;
  }
  const onceFixed = fixedIssuesIn(memory);
  return filed.map((each) => {
    const { key, state, number } = each.item;
    const status = statusOf(each, reruns[key]);
    return {
      ...each,
      status,
      cameBack: status === "open" && state === "completed" && onceFixed.includes(number),
    };
  });
}

async function examine(
  { settings, date, checkout, progress }: MissionContext,
  scan: Scan,
  due: HashedRule[],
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
  const workspaces = await openWorkspaces(await checkout(), settings.scan);
  return examineAll(workspaces, targets, effortFrom(settings.refiner));
}
