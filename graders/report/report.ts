import type { Observed } from "../contract.ts";
import { identityOf } from "../observations.ts";
import type { Records } from "../records.ts";
import { replayAll } from "../replay.ts";
import { seriesOf, targetOf, type Series } from "../series.ts";
import { timestamp } from "../../plans/date.ts";
import { FactoryError } from "../../plans/errors.ts";
import { MinerEvidence, MonsterEvidence, RefinerEvidence } from "../../plans/evidence.ts";
import { debtHistory, type DebtHistory } from "./debt-history.ts";
import { findings, minedRules, withDismissals, type Finding, type MinedRule } from "./proposals.ts";
import { queueHealth, type QueueHealth } from "./queue-health.ts";
import { sightingsOf } from "./sightings.ts";

export interface Report {
  version: 1;
  repository: string;
  /** The repositories that have been worked on. */
  targets: string[];
  evidenceAt: string;
  workers: Series[];
  debt: DebtHistory;
  rules: MinedRule[];
  findings: Finding[];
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
  const filed = findings(sightingsOf(covered, "eslint-refiner", RefinerEvidence));
  const items = filed.some(({ fate }) => fate === "open") ? await records.host.tracker.list() : [];
  return {
    version: 1,
    repository: target ?? records.host.repository.repository,
    targets: [...new Set(covered.attempts.map((attempt) => attempt.target))].sort(),
    evidenceAt: timestamp(records.evidenceAt),
    workers: grades.map(seriesOf),
    debt: debtHistory(sightingsOf(covered, "eslint-monster", MonsterEvidence)),
    rules: minedRules(sightingsOf(covered, "eslint-miner", MinerEvidence)),
    findings: withDismissals(filed, items),
    queue: queueHealth(covered),
    observations: grades
      .flatMap(({ observations }) => observations)
      .map((observed) => ({ identity: identityOf(observed), ...observed })),
  };
}
