import os from "node:os";
import path from "node:path";
import { withTempFolder } from "../../../checkout/cleanup.ts";
import { checkRoom } from "../../../checkout/disk.ts";
import type { Repository } from "../../../checkout/repository.ts";
import type { GitStore } from "../../../checkout/store/store.ts";
import { factoryDispatcher } from "../../../plans/declaration.ts";
import { systemClock } from "../clock.ts";
import type { Clock, Host } from "../host.ts";
import type { RunIdentity } from "../runs.ts";
import { localIdentity, pinIdentity } from "./identity.ts";
import { announceRun } from "./presence.ts";
import { localRun, localRuns, newRunId, type Launcher } from "./runs.ts";
import { localTracker } from "./tracker.ts";

export interface LocalHostOptions {
  clock?: Clock;
  /** Given to a worker. Any other process is a new run. */
  run?: RunIdentity;
  /** Given to a dispatcher. */
  launcher?: Launcher;
}

export function localStore({ stateDir }: Repository): GitStore {
  return { gitDir: path.join(stateDir, "store.git") };
}

/** Opening the host changes nothing on disk. */
export async function openLocalHost(repository: Repository, options: LocalHostOptions = {}): Promise<Host> {
  const { clock = systemClock, run = localRun(factoryDispatcher, newRunId(clock)), launcher } = options;
  const identity = await localIdentity(repository);
  return {
    repository: identity,
    run,
    clock,
    store: localStore(repository),
    runs: localRuns(repository, identity.repository_id, run, clock, launcher),
    tracker: localTracker(repository, clock),
    readLagMs: 0,
  };
}

/** Call this before the first write, so that other runs can tell whether this one is still alive. */
export async function becomeDispatcher(repository: Repository, host: Host): Promise<void> {
  // Check disk space first: a full disk would use up the day's attempts.
  checkRoom(repository.gitDir);
  await withTempFolder(async () => checkRoom(os.tmpdir()));
  pinIdentity(repository, host.repository);
  await announceRun(repository, host.run.id);
}
