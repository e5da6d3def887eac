import { queueLimits } from "./format.ts";
import type { Snapshot, Work } from "./snapshot.ts";
import { isFinished, observationOf, toSnapshot, unfinishedWorks, type QueueState } from "./state.ts";

/** Splits the state into what a Checkpoint carries on and the Works that move to the archive. */
export function compact(state: QueueState): { snapshot: Snapshot; archive: Work[] } {
  const whole = toSnapshot(state);
  const assigned = whole.dispatches.flatMap(({ members }) =>
    members.flatMap((member) => state.works.get(member.work_id) ?? []),
  );
  const live = [...unfinishedWorks(state), ...assigned];
  const edges = live.flatMap((work) => work.depends_on);
  const kept = new Set([
    ...[...live, ...whole.works.filter(isFinished).slice(-queueLimits.checkpointWorks)].map(
      (work) => work.work_id,
    ),
    ...edges.flatMap((edge) => (edge.kind === "work" ? edge.work_id : [])),
  ]);
  const watched = new Set(edges.map((edge) => edge.kind !== "work" && observationOf(state, edge)));

  const archive = whole.works.filter((work) => !kept.has(work.work_id));
  const total = (end: keyof Snapshot["archived"]): number =>
    state.archived[end] + archive.filter((work) => work.status.state === end).length;
  return {
    archive,
    snapshot: {
      ...whole,
      works: whole.works.filter((work) => kept.has(work.work_id)),
      observations: whole.observations.filter((observation) => watched.has(observation)),
      requests: whole.requests.slice(-queueLimits.checkpointRequests),
      archived: {
        verified: total("verified"),
        cancelled: total("cancelled"),
        delivery_failed: total("delivery_failed"),
      },
    },
  };
}
