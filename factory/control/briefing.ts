import type { Assignment } from "../../plans/assignment.ts";
import type { Briefing, Refusal } from "../../plans/briefing.ts";
import type { Item } from "../../plans/items.ts";
import { restoreMemory } from "../delivery/memory.ts";
import type { Route } from "../hosts/fleet.ts";
import type { Snapshot } from "../queue/snapshot.ts";
import { toSnapshot, type QueueState } from "../queue/state.ts";
import { authorize, type Control } from "./authorize.ts";
import { isRefusal } from "./route.ts";
import { routedHost } from "./routed-host.ts";

const mixedBatch: Refusal = {
  reason: "mixed_batch",
  summary: "One run cannot serve two targets or two modes.",
};
const nothing = { issues: false, pullRequests: false, discussions: false, agents: false };

/** Gathers what a worker may know. Call it with the assignment and the state that `activate` gave. */
export async function briefWorker(
  control: Control,
  assignment: Assignment,
  state: QueueState,
): Promise<Briefing> {
  const profile = assignment.worker_profile;
  const declaration = await control.declarationOf(profile);

  let route: Route | undefined;
  const refusals: Briefing["refusals"] = [];
  for (const { handle, work } of assignment.claims) {
    const answer = await authorize(control, profile, work);
    if (isRefusal(answer)) refusals.push({ handle, ...answer });
    else if (!sameWay((route ??= answer), answer)) refusals.push({ handle, ...mixedBatch });
  }
  if (!route) {
    return {
      assignment,
      declaration,
      refusals,
      repository: control.host.repository,
      capabilities: nothing,
      items: [],
      memory: [],
    };
  }

  const { repository, webUrl, store, tracker } = await routedHost(control, route);
  const memoryLocation = declaration.memory && {
    store,
    declaration: declaration.memory,
    repositoryId: repository.repository_id,
  };
  const [capabilities, items, memory] = await Promise.all([
    tracker.capabilities(),
    tracker.list(),
    memoryLocation ? restoreMemory(memoryLocation) : [],
  ]);
  const own: Item[] = [];
  for (const item of items.filter(({ worker }) => worker === profile)) {
    const isProposal = item.kind === "pull_request" && item.state === "open";
    own.push(isProposal && (await tracker.hasConflicts(item)) ? { ...item, hasConflicts: true } : item);
  }
  return {
    assignment,
    declaration,
    refusals,
    repository,
    webUrl,
    capabilities,
    items: own,
    next: tracker.nextRules?.(),
    memory,
    queue: visibleQueue(state, assignment),
  };
}

function sameWay(a: Route, b: Route): boolean {
  return (
    a.target.repository_id === b.target.repository_id &&
    a.mode === b.mode &&
    a.outputRepository === b.outputRepository
  );
}

/** Leaves out other targets, because this target's own code runs in the worker's process tree. */
function visibleQueue(state: QueueState, { claims }: Assignment): Snapshot {
  const account = state.works.get(claims[0]?.work_id ?? "")?.fairness_key;
  const isOwn = ({ work_id }: { work_id: string }): boolean =>
    state.works.get(work_id)?.fairness_key === account;
  const { works, dispatches, policy, ...rest } = toSnapshot(state);
  return {
    ...rest,
    works: works.filter(isOwn),
    dispatches: dispatches.filter(({ members }) => members.every(isOwn)),
    policy: { ...policy, accounting_weights: {} },
    wheels: [],
    requests: [],
  };
}
