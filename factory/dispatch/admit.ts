import type { WorkNode } from "../../plans/assignment.ts";
import { describeError, FactoryError } from "../../plans/errors.ts";
import { definitionOf, isSameWork, temporaryRefusals, planAdmission } from "../queue/admission.ts";
import { findWorks } from "../queue/archive.ts";
import type { Policy } from "../queue/fields.ts";
import { workId } from "../queue/ids.ts";
import { queueLimits } from "../queue/format.ts";
import { policyChange } from "../queue/policy.ts";
import { isDrained, unfinishedWorks, type QueueState } from "../queue/state.ts";
import { retire, supersededBy } from "./retire.ts";
import { requestOf, write, type QueueAccess, type Session } from "./session.ts";

/** The first commit needs room for the Policy. */
const NODES_PER_COMMIT = queueLimits.operationsPerCommit - 1;

/**
 * Admits the nodes that are new, creating the ledger with `policy` if there is none. A node that was
 * admitted before must be identical. Each commit of up to 255 nodes is all or nothing.
 */
export async function submit(
  { host, ledger }: QueueAccess,
  policy: Policy,
  nodes: readonly WorkNode[],
): Promise<void> {
  for (let start = 0; start < nodes.length; start += NODES_PER_COMMIT) {
    const batch = nodes.slice(start, start + NODES_PER_COMMIT);
    await ledger.transact(requestOf(host, "producer", "submit", { nodes: batch }), async (view, at) => ({
      operations: await planAdmission(view, policy, batch, at),
    }));
  }
}

/** Cancels superseded Work, installs a changed Policy if the queue is drained, and submits the plan. */
export async function admitPlan(session: Session, policy: Policy, nodes: readonly WorkNode[]): Promise<void> {
  const view = await session.ledger.read();
  const admitted = await findWorks(view, nodes.map(workId));
  const changed = nodes.filter((node) => !isSameWork(node, admitted.get(workId(node)) ?? node));
  if (changed.length > 0) {
    session.notice?.(
      `The settings of ${[...new Set(changed.map((node) => node.worker_profile))].join(", ")} changed since this day was admitted. ` +
        "The admitted nodes stand; the change applies from the next day.",
    );
  }

  const fresh = nodes.filter((node) => !admitted.has(workId(node)));
  let { state } = view;
  if (state) {
    const isFull = fresh.length > roomFor(state, policy, fresh);
    const graceDays = isFull || policyChange(state, policy) ? 0 : 1;
    state = await retire(session, state, supersededBy(fresh, graceDays));
    state = await updatePolicy(session, state, policy);
  }

  try {
    // What fits goes first, so that a plan larger than the limit still makes progress.
    const room = roomFor(state, policy, fresh);
    await submit(session, policy, fresh.slice(0, room));
    await submit(session, policy, fresh.slice(room));
  } catch (error) {
    const code = error instanceof FactoryError ? error.code : "";
    if (!temporaryRefusals.includes(code)) throw error;
    session.notice?.(describeError(error));
  }
}

function roomFor(state: QueueState | undefined, policy: Policy, nodes: readonly WorkNode[]): number {
  const pools = new Set(nodes.map((node) => definitionOf(node).pool));
  const pending = state ? unfinishedWorks(state).filter((work) => pools.has(work.pool)).length : 0;
  return Math.max((state?.policy ?? policy).pending_limit - pending, 0);
}

async function updatePolicy(session: Session, state: QueueState, policy: Policy): Promise<QueueState> {
  if (!policyChange(state, policy)) return state;
  const { state: after = state } = await write(session, ["producer", "policy", state.head], (latest) => {
    const change = isDrained(latest) && policyChange(latest, policy);
    return change ? [change] : [];
  });
  if (policyChange(after, policy)) {
    session.notice?.(
      "The queue's settings have changed. They apply once it has drained; `eslint-factory queue explain` shows what is left.",
    );
  }
  return after;
}
