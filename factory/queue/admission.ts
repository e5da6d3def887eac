import type { WorkNode } from "../../plans/assignment.ts";
import { canonical, canonicalBytes } from "../../plans/canonical-json.ts";
import { FactoryError } from "../../plans/errors.ts";
import { findWorks } from "./archive.ts";
import { resultRefOf } from "./eligibility.ts";
import type { Policy, ResultRef, WorkDefinition } from "./fields.ts";
import { workId } from "./ids.ts";
import type { LedgerView } from "./view.ts";
import { queueLimits } from "./format.ts";
import { policyChange } from "./policy.ts";
import type { Operation } from "./records.ts";
import { queueSettingsPath } from "./settings.ts";
import type { Work } from "./snapshot.ts";
import { own, unfinishedWorks, type QueueState } from "./state.ts";

/** Refusals that end with time or when an operator resumes the queue. The nodes themselves are valid. */
export const temporaryRefusals = ["admission_paused", "pending_limit", "policy_pending"];

export function definitionOf(node: WorkNode): WorkDefinition {
  const { graph_id, node_key, worker_profile, payload } = node;
  const { pool = "default", priority = 3, fairness_key = "", depends_on = [] } = node;
  const work_id = workId(node);
  return { work_id, graph_id, node_key, pool, priority, fairness_key, worker_profile, payload, depends_on };
}

export function isSameWork(a: WorkNode, b: WorkNode): boolean {
  return canonical(definitionOf(a)) === canonical(definitionOf(b));
}

/**
 * The operations that admit those of `nodes` that are new, with the Policy if the ledger is new too.
 * One refused node refuses all. A predecessor must come before its dependants.
 */
export async function planAdmission(
  view: LedgerView,
  wanted: Policy,
  nodes: readonly WorkNode[],
  at: number,
): Promise<Operation[]> {
  const { state } = view;
  const definitions = nodes.map(definitionOf);
  const predecessorsOf = (work: WorkDefinition): string[] =>
    work.depends_on.flatMap((edge) => (edge.kind === "work" ? edge.work_id : []));
  const known = await findWorks(
    view,
    definitions.flatMap((work) => [work.work_id, ...predecessorsOf(work)]),
  );

  const added = new Map<string, WorkDefinition & { archived_results?: ResultRef[] }>();
  for (const work of definitions) {
    const existing = known.get(work.work_id) ?? added.get(work.work_id);
    if (existing && isSameWork(existing, work)) continue;
    if (existing) {
      const problem = "was already admitted with other content";
      throw refusal("work_conflict", work, problem, "Give it a new node_key.");
    }
    checkNode(work, state?.policy ?? wanted, wanted);
    const archived = predecessorsOf(work)
      .filter((id) => !state?.works.has(id) && !added.has(id))
      .map((id) => archivedResult(work, id, known.get(id)));
    added.set(work.work_id, { ...work, archived_results: archived.length > 0 ? archived : undefined });
  }
  if (added.size === 0) return [];

  checkRoom(state, (state?.policy ?? wanted).pending_limit, [...added.values()]);
  const bootstrap = state ? undefined : policyChange(state, wanted);
  const works = [...added.values()].map((work): Operation => ({ kind: "Work", ...work, enqueued: at }));
  return bootstrap ? [bootstrap, ...works] : works;
}

function checkNode(work: WorkDefinition, installed: Policy, wanted: Policy): void {
  if (canonicalBytes(work.payload) > queueLimits.payloadBytes) {
    const problem = `has a payload over ${queueLimits.payloadBytes} bytes`;
    throw refusal("payload_too_large", work, problem, "Shorten it.");
  }
  const routes = (policy: Policy): unknown =>
    own(own(policy.pools, work.pool)?.profiles ?? {}, work.worker_profile);
  if (routes(installed)) return;
  const problem = `needs worker "${work.worker_profile}" in pool "${work.pool}", which the installed Policy lacks`;
  if (!routes(wanted))
    throw refusal("unknown_worker", work, problem, "Declare that worker, or correct the node.");
  const remedy = "The new Policy is installed as soon as the queue has drained.";
  throw refusal("policy_pending", work, problem, remedy);
}

function archivedResult(work: WorkDefinition, id: string, predecessor: Work | undefined): ResultRef {
  const result = predecessor && resultRefOf(predecessor);
  if (result) return result;
  const problem = `depends on Work ${id}, which ${predecessor ? "ended without a Result" : "was never admitted"}`;
  throw refusal("bad_dependency", work, problem, "Submit a predecessor before the nodes that depend on it.");
}

function checkRoom(state: QueueState | undefined, limit: number, added: readonly WorkDefinition[]): void {
  if (state?.paused.admission_paused !== undefined) {
    throw new FactoryError(
      "admission_paused",
      `No Work was admitted, because the queue is paused: ${state.paused.admission_paused}.`,
      "Run `eslint-factory queue resume`.",
    );
  }
  const pending = [...(state ? unfinishedWorks(state) : []), ...added];
  for (const pool of new Set(added.map((work) => work.pool))) {
    if (pending.filter((work) => work.pool === pool).length <= limit) continue;
    throw new FactoryError(
      "pending_limit",
      `Pool "${pool}" has no room for more Work: its limit is ${limit} unfinished.`,
      `Let the queue drain, cancel Work with \`eslint-factory queue cancel\`, or raise pending_limit in ${queueSettingsPath}.`,
    );
  }
}

function refusal(code: string, work: WorkDefinition, problem: string, remedy: string): FactoryError {
  return new FactoryError(code, `Node "${work.node_key}" of graph "${work.graph_id}" ${problem}.`, remedy);
}
