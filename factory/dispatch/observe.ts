import { digest } from "../../plans/canonical-json.ts";
import type { ItemState } from "../../plans/items.ts";
import { isFresh } from "../queue/eligibility.ts";
import type { Observation, ResourceEdge } from "../queue/fields.ts";
import { queueLimits } from "../queue/format.ts";
import type { Operation } from "../queue/records.ts";
import { observationKey, observationOf, subjectOf, type QueueState } from "../queue/state.ts";
import { write, type QueueAccess } from "./session.ts";

/** Reads the issues and pull requests that a pool's waiting Work depends on, and records what changed. */
export async function observe(access: QueueAccess, state: QueueState, pool: string): Promise<void> {
  const { tracker, clock } = access.host;
  const edges = [...state.works.values()]
    .filter((work) => work.pool === pool && work.status.state === "available")
    .flatMap((work) => work.depends_on.filter((edge) => edge.kind !== "work"));
  const distinct = new Map(edges.map((edge) => [observationKey(subjectOf(edge)), edge]));

  const news: Operation[] = [];
  for (const edge of distinct.values()) {
    const observed_at = clock.now();
    const item = await tracker.stateOf(edge.kind, edge.number).catch(() => undefined);
    const seen = { ...subjectOf(edge), state: judge(edge, item), observed_at };
    const last = observationOf(state, edge);
    // Renewed early, so that it is still fresh when the grant is written.
    const lasts = last && isFresh(last, observed_at + queueLimits.observationAgeMs / 2);
    if (last?.state === seen.state && (seen.state !== "ready" || lasts)) continue;
    news.push({ kind: "Observation", observation_id: `o_${digest(seen)}`, ...seen });
  }
  while (news.length > 0) {
    const batch = news.splice(0, queueLimits.operationsPerCommit);
    await write(access, ["dispatcher", "observe", batch], () => batch);
  }
}

function judge({ condition }: ResourceEdge, item: ItemState | undefined): Observation["state"] {
  if (item === undefined) return "unknown";
  if (item === "open") return "waiting";
  return condition === "closed" || condition === item ? "ready" : "failed";
}
