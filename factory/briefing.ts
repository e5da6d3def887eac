import type { Assignment } from "../plans/assignment.ts";
import type { Briefing } from "../plans/briefing.ts";
import type { WorkerDeclaration } from "../plans/declaration.ts";
import { restoreMemory } from "./delivery/memory.ts";
import type { Host } from "./hosts/host.ts";

/** Gathers what a worker may know. Call it with an assignment that `activate` has accepted. */
export async function briefWorker(
  host: Host,
  assignment: Assignment,
  declaration: WorkerDeclaration,
): Promise<Briefing> {
  const { repository, webUrl, store, tracker } = host;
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
  const own = items.filter((item) => item.worker === declaration.profile);
  return { assignment, declaration, repository, webUrl, capabilities, items: own, memory };
}
