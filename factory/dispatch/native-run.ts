import type { Host } from "../hosts/host.ts";
import type { NativeRun, WorkerRoute } from "../hosts/runs.ts";
import type { RunRef } from "../queue/fields.ts";

export type RunEnd = NonNullable<NativeRun["ended"]>;

/** How one attempt of a run ended, or undefined while it can still act. */
export async function endOf(
  { runs, clock }: Host,
  { run_id, run_attempt }: RunRef,
): Promise<RunEnd | undefined> {
  const run = await runs.get(run_id);
  if (!run) return { conclusion: "deleted", at: clock.now() };
  // A host starts a later attempt only after the earlier one has ended.
  return run.attempt > run_attempt ? { conclusion: "rerun", at: clock.now() } : run.ended;
}

/** Why a run is not the one that this dispatch asked for, if it is not. */
export function mismatchOf(
  host: Host,
  run: NativeRun,
  dispatchId: string,
  route: WorkerRoute,
): string | undefined {
  const facts = [
    ["repository", run.repositoryId, host.repository.repository_id],
    ["workflow", run.workflow, route.workflow],
    ["revision", run.revision, route.ref],
    ["event", run.event, "workflow_dispatch"],
    ["attempt", run.attempt, 1],
    ["dispatch", run.dispatchId, dispatchId],
  ];
  const [name, actual, expected] = facts.find(([, actual, expected]) => actual !== expected) ?? [];
  return name === undefined ? undefined : `Run ${run.id} has ${name} ${actual}, not ${expected}.`;
}
