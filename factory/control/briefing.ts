import type { Assignment } from "../../plans/assignment.ts";
import type { Briefing, Refusal } from "../../plans/briefing.ts";
import { restoreMemory } from "../delivery/memory.ts";
import type { Route } from "../hosts/fleet.ts";
import { authorize, type Control } from "./authorize.ts";
import { isRefusal } from "./route.ts";
import { routedHost } from "./routed-host.ts";

const mixedBatch: Refusal = {
  reason: "mixed_batch",
  summary: "One run cannot serve two targets or two modes.",
};
const nothing = { issues: false, pullRequests: false, discussions: false, agents: false };

/** Gathers what a worker may know. Call it with an assignment that `activate` has accepted. */
export async function briefWorker(control: Control, assignment: Assignment): Promise<Briefing> {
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
  const shelf = declaration.memory && {
    store,
    declaration: declaration.memory,
    repositoryId: repository.repository_id,
  };
  const [capabilities, items, memory] = await Promise.all([
    tracker.capabilities(),
    tracker.list(),
    shelf ? restoreMemory(shelf) : [],
  ]);
  const own = items.filter((item) => item.worker === profile);
  return { assignment, declaration, refusals, repository, webUrl, capabilities, items: own, memory };
}

function sameWay(a: Route, b: Route): boolean {
  return (
    a.target.repository_id === b.target.repository_id &&
    a.mode === b.mode &&
    a.outputRepository === b.outputRepository
  );
}
