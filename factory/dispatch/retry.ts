import type { WorkNode } from "../../plans/assignment.ts";
import { groupBy } from "../../plans/group-by.ts";
import { findWorks, hasFailed, type WorkReport } from "../queue/archive.ts";
import { originalKey, retryKey, workId } from "../queue/ids.ts";
import { isFinished } from "../queue/state.ts";
import { reconcile } from "./reconcile.ts";
import type { Session } from "./session.ts";

/** Replaces each node whose Work ended in failure with its next retry. Runs that ask at once get the same keys. */
export async function withRetries(session: Session, nodes: readonly WorkNode[]): Promise<WorkNode[]> {
  // An interrupted attempt ends only now, and may have been its Work's last.
  await reconcile(session);
  const view = await session.ledger.read();
  const current = [...nodes];
  for (let retry = 1; ; retry++) {
    const works = await findWorks(view, current.map(workId));
    const failed = [...current.entries()].filter(([, node]) => {
      const work = works.get(workId(node));
      return work && isFinished(work) && hasFailed(work);
    });
    if (failed.length === 0) return current;
    for (const [index, node] of failed)
      current[index] = { ...node, node_key: retryKey(originalKey(node.node_key), retry) };
  }
}

/** Leaves out the Works of a graph that were retried. */
export function latestTries(works: readonly WorkReport[]): WorkReport[] {
  const tries = groupBy(works, ({ node_key }) => originalKey(node_key));
  return works.filter(({ node_key }) => {
    const key = originalKey(node_key);
    return node_key === retryKey(key, (tries.get(key)?.length ?? 1) - 1);
  });
}
