import type { DayRequest } from "../factory/control/day-plan.ts";
import type { FleetRequest } from "../factory/control/orchestrator.ts";
import { checkDate, utcDate } from "../plans/date.ts";
import { checkCount } from "../plans/options.ts";
import { checkMode } from "../plans/repository.ts";

export interface DayOptions {
  date?: string;
  mode?: string;
}

/** The day is that of the run's creation, so a run that passes midnight keeps its date. */
export function dayRequest(options: DayOptions, createdAt: number): DayRequest {
  const mode = options.mode === undefined ? undefined : checkMode(options.mode);
  return { date: checkDate(options.date ?? utcDate(createdAt)), mode };
}

export interface FleetOptions extends DayOptions {
  dryRun?: boolean;
  target?: string;
  maxRepos?: number;
}

export function fleetRequest(options: FleetOptions, createdAt: number): FleetRequest {
  const { dryRun, target, maxRepos } = options;
  checkCount("--max-repos", maxRepos);
  return {
    ...dayRequest(options, createdAt),
    dryRun,
    target,
    maxRepositories: maxRepos,
  };
}
