import type { Host } from "../hosts/host.ts";
import type { RunRef } from "../queue/fields.ts";
import type { Work } from "../queue/snapshot.ts";
import { sameRun, type QueueState } from "../queue/state.ts";
import { endOf } from "./native-run.ts";
import { ownRun } from "./session.ts";

/**
 * The other runs that hold a delivery for the same worker and repository. Two days of one worker can
 * propose the same issue, and each would find it missing, so they too must take turns.
 */
function rivalsOf(host: Host, state: QueueState, work: Work): RunRef[] {
  const targetOf = ({ payload }: Work): string =>
    (payload.resource_scope?.resources[0] ?? host.repository).repository_id;
  return [...state.works.values()].flatMap((other) =>
    other.status.state === "completed" &&
    other.worker_profile === work.worker_profile &&
    targetOf(other) === targetOf(work) &&
    !sameRun(other.status.deliverer, ownRun(host))
      ? other.status.deliverer
      : [],
  );
}

/**
 * Undefined while a rival may still write. Otherwise waits until the rivals' last writes must be visible,
 * and gives a test that no new rival has appeared, for the transaction that takes the fence.
 */
export async function clearToDeliver(
  host: Host,
  state: QueueState,
  work: Work,
): Promise<((latest: QueueState) => boolean) | undefined> {
  const rivals = rivalsOf(host, state, work);
  for (const rival of rivals) {
    const end = await endOf(host, rival);
    if (!end) return undefined;
    const wait = Math.min(end.at + host.readLagMs - host.clock.now(), host.readLagMs);
    if (wait > 0) await host.clock.sleep(wait);
  }
  return (latest) =>
    rivalsOf(host, latest, work).every((rival) => rivals.some((ended) => sameRun(ended, rival)));
}
