import type { DayRequest } from "../factory/control/day-plan.ts";
import { checkDate, utcDate } from "../plans/date.ts";
import { FactoryError } from "../plans/errors.ts";
import { modes } from "../plans/repository.ts";

export interface DayOptions {
  date?: string;
  mode?: string;
}

/** The day is that of the run's creation, so a run that passes midnight keeps its date. */
export function dayRequest(options: DayOptions, createdAt: number): DayRequest {
  const mode = modes.find((known) => known === options.mode);
  if (options.mode !== undefined && !mode)
    throw new FactoryError("bad_mode", `"${options.mode}" is not a mode.`, "Use review or live.");
  return { date: checkDate(options.date ?? utcDate(createdAt)), mode };
}
