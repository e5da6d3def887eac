import type { DayRequest } from "../factory/control/day-plan.ts";
import type { FleetRequest } from "../factory/control/orchestrator.ts";
import { checkDate, utcDate } from "../plans/date.ts";
import { FactoryError } from "../plans/errors.ts";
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
  maxRepos?: string;
}

export function fleetRequest(options: FleetOptions, createdAt: number): FleetRequest {
  const { dryRun, target, maxRepos } = options;
  if (maxRepos !== undefined && !/^[1-9]\d*$/.test(maxRepos)) {
    throw new FactoryError(
      "bad_option",
      `--max-repos cannot be "${maxRepos}".`,
      "Give a whole number, 1 or more.",
    );
  }
  return {
    ...dayRequest(options, createdAt),
    dryRun,
    target,
    maxRepositories: Number(maxRepos) || undefined,
  };
}
