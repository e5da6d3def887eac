import type { Assignment } from "../../plans/assignment.ts";

export interface RunIdentity {
  id: string;
  attempt: number;
  /** The workflow's name, such as `eslint-miner` or `eslint-factory-dispatcher`. */
  workflow: string;
  principal: string;
  /** When attempt 1 was created, in Unix milliseconds. */
  createdAt: number;
  url?: string;
}

/** Where a profile's worker starts. It is part of the Policy. */
export interface WorkerRoute {
  workflow: string;
  /** The immutable revision that the run must have. */
  ref: string;
}

/** What the host itself says about a run: a workflow run, or a local process. */
export interface NativeRun extends RunIdentity {
  repositoryId: string;
  revision: string;
  /** `workflow_dispatch` for a worker that a dispatcher launched, on either host. */
  event: string;
  /** The dispatch that it was launched for. Dispatcher runs have none. */
  dispatchId?: string;
  /** Set once it can do nothing more. The conclusion `cancelled` means that it was stopped from outside. */
  ended?: { conclusion: string; at: number };
}

export type LaunchOutcome =
  | { kind: "launched"; runId: string }
  /** The host definitely started nothing. */
  | { kind: "rejected"; reason: string }
  | { kind: "uncertain"; reason: string };

/** A failed or denied read throws. It never looks like an absent run. */
export interface Runs {
  /** Sends once, and never retries. */
  launch(assignment: Assignment, route: WorkerRoute): Promise<LaunchOutcome>;
  /** Any run, a dispatcher's too. */
  get(runId: string): Promise<NativeRun | undefined>;
  /**
   * The runs launched for a dispatch that `sender` started at `since`. `conclusive` means that the host
   * can prove that no other exists or can still appear.
   */
  find(
    dispatchId: string,
    route: WorkerRoute,
    sender: string,
    since: number,
  ): Promise<{ runs: NativeRun[]; conclusive: boolean }>;
  /** Only on a host that keeps artifacts: the files of one, unchecked. */
  artifact?(runId: string, name: string): Promise<Record<string, Uint8Array> | undefined>;
  /** What an ended worker run staged and did not settle itself, unchecked. */
  staged(runId: string): Promise<unknown>;
  /** Only on a host whose workers leave settling to the dispatcher: resolves when one of these runs has ended, or the time is up. */
  waitForAny?(runIds: readonly string[], timeoutMs: number): Promise<void>;
}
