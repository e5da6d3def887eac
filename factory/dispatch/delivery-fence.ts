import type { Host } from "../hosts/host.ts";
import type { RunRef } from "../queue/fields.ts";
import type { Work } from "../queue/snapshot.ts";
import { sameRun, type QueueState } from "../queue/state.ts";
import { endOf } from "./native-run.ts";
import { ownRun } from "./session.ts";

/**
 * The other runs that are delivering for the same worker and repository. Two days of one worker can
 * stage the same issue, and both would find it missing and file it, so they must take turns.
 */
function otherDeliverers(host: Host, state: QueueState, work: Work): RunRef[] {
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
 * Undefined while another run may still write. Otherwise waits until earlier writes must be visible, and
 * returns a check that no new deliverer has appeared, for the transaction that makes this run the deliverer.
 */
export async function clearToDeliver(
  host: Host,
  state: QueueState,
  work: Work,
): Promise<((latest: QueueState) => boolean) | undefined> {
  const others = otherDeliverers(host, state, work);
  for (const other of others) {
    const end = await endOf(host, other);
    if (!end) return undefined;
    const wait = Math.min(end.at + host.readLagMs - host.clock.now(), host.readLagMs);
    if (wait > 0) await host.clock.sleep(wait);
  }
  return (latest) =>
    otherDeliverers(host, latest, work).every((other) => others.some((ended) => sameRun(ended, other)));
}
