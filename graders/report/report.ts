import type { Observed } from "../contract.ts";
import { identityOf } from "../observations.ts";
import type { Records } from "../records.ts";
import { replayAll } from "../replay.ts";
import { seriesOf, targetOf, type Series } from "../series.ts";
import { timestamp } from "../../plans/date.ts";
import { FactoryError } from "../../plans/errors.ts";
import { MinerEvidence } from "../../workers/miner/evidence.ts";
import { MonsterEvidence } from "../../workers/monster/evidence.ts";
import { RefinerEvidence } from "../../workers/refiner/evidence.ts";
import { loadWorker } from "../../workers/registry.ts";
import { debtHistory, type DebtHistory } from "./debt-history.ts";
import { findings, minedRules, withDismissals, type FiledFinding, type MinedRule } from "./items.ts";
import { queueHealth, type QueueHealth } from "./queue-health.ts";
import { evidenceOf } from "./run-evidence.ts";

export interface Report {
  version: 1;
  repository: string;
  /** The repositories that have been worked on. */
  targets: string[];
  evidenceAt: string;
  workers: (Series & { meaning: string })[];
  debt: DebtHistory;
  rules: MinedRule[];
  findings: FiledFinding[];
  queue: QueueHealth;
  /** Of every attempt and evaluator generation. */
  observations: ({ identity: string } & Observed)[];
}

/** Covers all that the ledger serves, or one target of a fleet. */
export async function buildReport(records: Records, target?: string): Promise<Report> {
  const isCovered = (name: string): boolean =>
    target === undefined || name.toLowerCase() === target.toLowerCase();
  const attempts = records.attempts.filter((attempt) => isCovered(attempt.target));
  if (target !== undefined && attempts.length === 0) {
    throw new FactoryError(
      "no_target",
      `No worker has run on ${target}.`,
      "Leave out --target to see every repository.",
    );
  }

  // Backdated local days can leave earlier runs ahead of the clock, and those still belong in today's report.
  const horizon = records.evidenceAt === records.now ? Infinity : records.evidenceAt;
  const covered = { ...records, attempts: attempts.filter(({ startedAt }) => startedAt <= horizon) };
  const grades = (await replayAll(covered)).map((worker) => ({
    ...worker,
    observations: worker.observations.filter((observed) => isCovered(targetOf(observed))),
  }));
  const filed = findings(evidenceOf(covered, RefinerEvidence));
  const items = filed.some(({ fate }) => fate === "open") ? await records.host.tracker.list() : [];
  return {
    version: 1,
    repository: target ?? records.host.repository.repository,
    targets: [...new Set(covered.attempts.map((attempt) => attempt.target))].sort(),
    evidenceAt: timestamp(records.evidenceAt),
    workers: await Promise.all(grades.map(seriesOf).map(withMeaning)),
    debt: debtHistory(evidenceOf(covered, MonsterEvidence)),
    rules: minedRules(evidenceOf(covered, MinerEvidence)),
    findings: withDismissals(filed, items),
    queue: queueHealth(covered),
    observations: grades
      .flatMap(({ observations }) => observations)
      .map((observed) => ({ identity: identityOf(observed), ...observed })),
  };
}

async function withMeaning(series: Series): Promise<Report["workers"][number]> {
  const goal = (await loadWorker(series.worker))?.goal;
  return { ...series, meaning: goal ? `${goal.caption} ${goal.maturationDays} days` : "attained" };
}
