import type { Payload } from "../../plans/assignment.ts";
import type { OutputRef } from "../../plans/items.ts";
import { NOTHING_TO_DO } from "../../plans/staged.ts";
import { archivesWith, readWorks } from "./archive-index.ts";
import { archivePath, graphFolder } from "./format.ts";
import type { LedgerView } from "./view.ts";
import type { Work, WorkStatus } from "./snapshot.ts";

/** Looks Works up by id, in the live state and then in the archive. Unknown ids are left out. */
export async function findWorks(view: LedgerView, workIds: readonly string[]): Promise<Map<string, Work>> {
  const { state } = view;
  const live = workIds.flatMap((id) => state?.works.get(id) ?? []);
  const wanted = hasArchive(view)
    ? workIds.filter((id) => !state?.works.has(id) && /^[0-9a-f]{64}$/.test(id))
    : [];
  const trees = wanted.length > 0 ? await archivesWith(view, { workIds: wanted }) : [];
  const archived = await Promise.all(trees.map((tree) => readWorks(tree, wanted.map(archivePath))));
  return new Map([...archived.flat(), ...live].map((work) => [work.work_id, work]));
}

function hasArchive({ state }: LedgerView): boolean {
  return Object.values(state?.archived ?? {}).some((count) => count > 0);
}

/** A Work as people see it. */
export interface WorkReport {
  work_id: string;
  graph_id: string;
  node_key: string;
  profile: string;
  payload: Payload;
  state: WorkStatus["state"];
  /** Why it was cancelled or failed; while it waits for a retry, why its last attempt was. */
  reason?: string;
  summary?: string;
  /** Whether its last attempt failed or was interrupted. An operator or a policy that ends a Work is no failure. */
  failed: boolean;
  attempts: number;
  /** The worker run of its last attempt. */
  run_id?: string;
  outputs: OutputRef[];
  skipped: string[];
}

export function reportOf(work: Work): WorkReport {
  const { work_id, graph_id, node_key, payload, status, claims } = work;
  const claim = claims.at(-1);
  const { outputs = [], skipped = [] } = status.state === "verified" ? status.receipt : {};
  return {
    work_id,
    graph_id,
    node_key,
    profile: work.worker_profile,
    payload,
    state: status.state,
    reason: "reason" in status ? status.reason : claim?.cancelled,
    summary: status.state === "delivery_failed" ? status.detail : claim?.summary,
    failed: hasFailed(work),
    attempts: claims.length,
    run_id: claim?.run_id,
    outputs,
    skipped,
  };
}

export function hasFailed({ status, claims }: Work): boolean {
  if (status.state === "delivery_failed") return true;
  // Only an attempt that ended by itself leaves a summary.
  const { cancelled, summary } = claims.at(-1) ?? {};
  if (!cancelled || !summary || cancelled === NOTHING_TO_DO) return false;
  return status.state === "available" || (status.state === "cancelled" && status.reason === cancelled);
}

/** Every Work of a graph, however old. */
export async function graphReport(view: LedgerView, graphId: string): Promise<WorkReport[]> {
  const trees = hasArchive(view) ? await archivesWith(view, { graphId }) : [];
  const archived = (await Promise.all(trees.map((tree) => tree.list(graphFolder(graphId))))).flat();
  const live = [...(view.state?.works.values() ?? [])].filter((work) => work.graph_id === graphId);
  const works = await findWorks(view, [...archived, ...live.map((work) => work.work_id)]);
  return [...works.values()].map(reportOf);
}
