import { parseTime, readRecords, type Records } from "../../graders/records.ts";
import type { Invocation } from "../command.ts";
import { openQueue, type HostOptions } from "../open-factory.ts";

export interface GradingOptions extends HostOptions {
  evidenceAt?: string;
}

export async function openRecords(invocation: Invocation<GradingOptions>): Promise<Records> {
  const { options } = invocation;
  const evidenceAt = options.evidenceAt === undefined ? undefined : parseTime(options.evidenceAt);
  return readRecords(await invocation.repository(), await openQueue(invocation, options), evidenceAt);
}
