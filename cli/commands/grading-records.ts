import { readRecords, type Records } from "../../graders/records.ts";
import { checkDate } from "../../plans/date.ts";
import { FactoryError } from "../../plans/errors.ts";
import type { Invocation } from "../command.ts";
import { openQueue, type QueueOptions } from "./queue-common.ts";

export interface GradingOptions extends QueueOptions {
  evidenceAt?: string;
}

export async function openRecords(invocation: Invocation<GradingOptions>): Promise<Records> {
  const { evidenceAt } = invocation.options;
  const asked = evidenceAt === undefined ? undefined : parseTime(evidenceAt);
  const repository = await invocation.repository();
  const { host, settings } = await openQueue(invocation);
  const records = await readRecords(repository, host, settings.ledger?.branch);
  return { ...records, evidenceAt: asked ?? records.evidenceAt };
}

/** A time without a zone is refused, since it would give another grade on another machine. */
function parseTime(text: string): number {
  const date = /^(\d{4}-\d\d-\d\d)(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d))?$/.exec(text)?.[1];
  const instant = Date.parse(text);
  if (date && checkDate(date) && !Number.isNaN(instant)) return instant;
  throw new FactoryError(
    "bad_time",
    `"${text}" is not a time.`,
    "Write it as 2027-03-01T00:00:00Z, or as a UTC date.",
  );
}
