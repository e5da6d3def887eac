import { FactoryError } from "../plans/errors.ts";
import { findWorks } from "./queue/archive.ts";
import { originalKey, shortId } from "./queue/ids.ts";
import type { LedgerView } from "./queue/view.ts";
import type { Work } from "./queue/snapshot.ts";
import { isFinished, own, type QueueState } from "./queue/state.ts";

export const NO_QUEUE = "The queue does not exist yet.";
export const CREATE_IT = "`eslint-factory run` creates it here, and `eslint-factory launch` on GitHub.";

export function existing({ state }: LedgerView): QueueState {
  if (!state) throw new FactoryError("queue_missing", NO_QUEUE, CREATE_IT);
  return state;
}

export function worksIn(state: QueueState, pool: string | undefined): Work[] {
  if (pool !== undefined && !own(state.policy.pools, pool)) {
    const pools = Object.keys(state.policy.pools).join(", ");
    throw new FactoryError("unknown_pool", `There is no pool "${pool}".`, `Use one of: ${pools}.`);
  }
  return [...state.works.values()].filter((work) => pool === undefined || work.pool === pool);
}

/** By id, by the start of one, or by node key, which means the unfinished Work of that name or else the latest. */
export async function namedWork(view: LedgerView, name: string): Promise<Work> {
  const works = [...existing(view).works.values()];
  const nodes = works.filter((work) => [work.node_key, originalKey(work.node_key)].includes(name));
  const unfinished = nodes.filter((work) => !isFinished(work));
  const [match, ...others] = [
    ...(unfinished.length > 0 ? unfinished : nodes.slice(-1)),
    ...works.filter((work) => name.length >= 6 && work.work_id.startsWith(name)),
  ];
  if (match && others.length > 0) {
    const ids = [match, ...others].slice(0, 10).map((work) => `${shortId(work.work_id)} (${work.graph_id})`);
    throw new FactoryError(
      "ambiguous_work",
      `"${name}" names several Works.`,
      `Give an id: ${ids.join(", ")}.`,
    );
  }
  const work = match ?? (await findWorks(view, [name])).get(name);
  if (work) return work;
  throw new FactoryError(
    "unknown_work",
    `No Work is named "${name}".`,
    "Take an id from `eslint-factory queue state`. An older Work needs its whole id.",
  );
}
