import type { History } from "../../factory/queue/history.ts";
import type { ClaimFile } from "../../factory/queue/format.ts";
import { DAY_MS, startOfDay, timestamp } from "../../plans/date.ts";
import { sha256 } from "../../plans/hash.ts";
import { timelineOf, type Attempt } from "../attempts.ts";
import type { Grade, GradeRequest, Source } from "../contract.ts";
import { deliveredItems } from "../../factory/delivery/delivered.ts";
import { groupBy } from "../../plans/group-by.ts";
import type { Reading, Standing } from "../../plans/reading.ts";
import { metric, tally } from "./metric.ts";
import type { Terms } from "./terms.ts";

/** What may be looked at for one request. */
interface Window {
  request: GradeRequest;
  maturesAt: number;
  cutoff: number;
  own: Attempt[];
  /** Later attempts by the same worker on the same repository, which ended by the cutoff. */
  later: Attempt[];
}

interface Report {
  file: ClaimFile;
  reading: Reading;
}

/** One grade per request. The ledger is read once, however many there are. */
export async function gradeRuns(
  terms: Terms,
  history: History,
  requests: readonly GradeRequest[],
): Promise<Grade[]> {
  const attempts = timelineOf(history.commits).attempts.filter(({ profile }) => profile === terms.worker);
  const byRun = groupBy(attempts, ({ runId }) => runId);
  const byTarget = groupBy(attempts, ({ targetId }) => targetId);

  const windows = requests.map((request): Window => {
    const claims = byRun.get(request.run.id) ?? [];
    const own = claims.filter(({ targetId }) => targetId === claims[0]?.targetId);
    const times = timesOf(terms, request, own[0]?.startedAt);
    const onTarget = byTarget.get(own[0]?.targetId ?? "") ?? [];
    return { request, ...times, own, later: laterAttempts(onTarget, own, times.cutoff) };
  });

  const wanted = new Set(
    windows.flatMap(({ own, later }) => [...own, ...later].map(({ claimId }) => claimId)),
  );
  // The bundler expands this pattern to every worker's reading.ts. The registry would bring in their engines too.
  const { readEvidence } = await import(`../../workers/${terms.worker.replace("eslint-", "")}/reading.ts`);
  const reports = new Map<string, Report>();
  for (const [claimId, file] of await history.claimFiles([...wanted])) {
    try {
      reports.set(claimId, { file, reading: readEvidence(file.evidence) });
    } catch (error) {
      // The evidence is absent or has the wrong shape. The script has no room for a validator.
      if (!(error instanceof TypeError)) throw error;
    }
  }
  return windows.map((window) => judge(terms, window, reports));
}

/** The grade of a run about which nothing is known. */
export function ungraded(terms: Terms, request: GradeRequest, message: string): Grade {
  return { ...blank(terms, { request, ...timesOf(terms, request), own: [], later: [] }), message };
}

/** Maturation falls at midnight, so the last day's run counts whatever the hour. */
function timesOf(
  { maturationDays }: Terms,
  { run, evidenceAt }: GradeRequest,
  startedAt?: number,
): Pick<Window, "maturesAt" | "cutoff"> {
  const asked = Date.parse(evidenceAt);
  const start = startedAt ?? (Date.parse(run.createdAt ?? "") || asked);
  const maturesAt = startOfDay(start) + (maturationDays + 1) * DAY_MS;
  return { maturesAt, cutoff: Math.min(asked, maturesAt) };
}

/** Stops at the first attempt past the cutoff, so that a day backdated afterwards cannot change the grade. */
function laterAttempts(onTarget: readonly Attempt[], own: readonly Attempt[], cutoff: number): Attempt[] {
  const after = onTarget.slice(onTarget.findLastIndex((attempt) => own.includes(attempt)) + 1);
  const end = after.findIndex(({ startedAt }) => startedAt > cutoff);
  return after.slice(0, end < 0 ? undefined : end).filter(({ endedAt = Infinity }) => endedAt <= cutoff);
}

function blank({ worker }: Terms, { request: { run }, own, maturesAt, cutoff }: Window): Grade {
  const targetRepo = own[0]?.target ?? run.repository;
  return {
    value: null,
    opportunityKey: `${worker}:${targetRepo}:run:${run.id}`,
    case: { targetRepo, workIds: own.map(({ workId }) => workId) },
    maturesAt: timestamp(maturesAt),
    evidenceCutoff: timestamp(cutoff),
    provenance: [],
  };
}

function judge(terms: Terms, window: Window, reports: ReadonlyMap<string, Report>): Grade {
  const { request, own, later, cutoff } = window;
  const grade = blank(terms, window);
  const target = own[0]?.target;
  if (!target) return { ...grade, message: `The ledger has no ${terms.worker} run ${request.run.id}.` };
  if (request.run.attempt > 1)
    return { ...grade, message: "Only a run's first attempt can deliver anything." };

  const assignments = own.flatMap((attempt) => assignmentsOf(attempt, reports.get(attempt.claimId), cutoff));
  const subjects = [...new Set(assignments.flatMap(({ subjects }) => subjects))].sort();
  if (subjects.length === 0)
    return { ...grade, message: "This run delivered nothing whose outcome is measured." };

  const observers = later.flatMap(({ claimId }) => {
    const reading = reports.get(claimId)?.reading;
    return reading ? [{ claimId, reading }] : [];
  });
  const cited = new Set<(typeof observers)[number]>();
  const standings = subjects.map((subject): Standing => {
    const observer = observers.findLast(({ reading }) => reading.standingOf(subject) !== "unknown");
    if (observer) cited.add(observer);
    return observer?.reading.standingOf(subject) ?? "unknown";
  });

  const value = metric({ standings });
  const counts = tally(standings);
  const { repository } = request.run;
  const inLedger = (ref: string): Source => ({ repository, kind: "ledger-claim", ref });
  return {
    ...grade,
    value,
    opportunityKey: `${terms.worker}:${target}:${sha256(subjects.join("\n")).slice(0, 16)}`,
    provenance: [
      ...own.map(({ claimId }) => inLedger(claimId)),
      ...assignments.map(({ output }) => ({ repository: target, kind: output.type, ref: output.id })),
      ...[...cited].flatMap(({ claimId, reading }) => [
        inLedger(claimId),
        { repository: target, kind: "commit", ref: String(reading.commit) },
      ]),
    ],
    diagnostics: { assigned: subjects.length, ...counts },
    message:
      value === null
        ? "No later run has shown how this stands."
        : `${counts.attained} of ${subjects.length} attained.`,
  };
}

/** What an attempt assigned, as far as its Result shows it delivered by the cutoff. */
function assignmentsOf({ result }: Attempt, report: Report | undefined, cutoff: number) {
  if (!result || result.at > cutoff || !report) return [];
  const delivered = deliveredItems(report.file.intents, result.outputs);
  return report.reading.assigned.flatMap(({ item, subjects }) => {
    const output = delivered.get(item);
    return output ? [{ output, subjects }] : [];
  });
}
