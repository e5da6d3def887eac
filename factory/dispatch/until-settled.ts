import type { Host } from "../hosts/host.ts";
import { findWorks, reportOf } from "../queue/archive.ts";
import { obstaclesIn } from "../queue/eligibility.ts";
import { explainWork } from "../queue/explain.ts";
import { workId } from "../queue/ids.ts";
import type { Work } from "../queue/snapshot.ts";
import { isFinished, unfinishedWorks, type QueueState } from "../queue/state.ts";
import { runDispatcher, type DispatcherOptions } from "./dispatcher.ts";

/** A longer backoff is left to a later run. */
const LONGEST_WAIT_MS = 120_000;
/** How often to look at what another process is launching or delivering. */
const POLL_MS = 200;
const MAX_FAILED_PASSES = 4;
/** Waiting on this machine cures none of these. */
const needsPerson = new Set(["disk_full", "read_only", "bad_temp_folder", "bad_output"]);

/**
 * Dispatches until the Works of `nodes` are finished and every run that it launched is released, whichever
 * process does the work. It stops early, with a notice that says why, when waiting cannot help.
 */
export async function runUntilSettled(options: DispatcherOptions): Promise<{ notices: string[] }> {
  const { host, ledger } = options;
  const { clock } = host;
  const wanted = [...new Set(options.nodes.map(workId))];
  const launched = new Set<string>();
  const announce = oncePerSubject(options.progress);
  let failedPasses = 0;
  let idleAt: string | undefined;

  for (;;) {
    const { notices, errors, stopped, ...pass } = await runDispatcher(options);
    pass.launched.forEach((id) => launched.add(id));
    const view = await ledger.read();
    const { state } = view;
    const works = [...(await findWorks(view, wanted)).values()];
    const hasOwnRuns = [...launched].some((id) => state?.dispatches.has(id));
    if (!state || (works.filter(isFinished).length === wanted.length && !hasOwnRuns)) return { notices };

    failedPasses = errors.length > 0 ? failedPasses + 1 : 0;
    const now = clock.now();
    const retryAt = stopped === "grants_paused" ? Infinity : nextRetry(state, options.pool, now);
    const runIds = boundRuns(state);
    const giveUp = (): { notices: string[] } => ({
      notices: [
        ...notices,
        ...works.filter((work) => !isFinished(work)).map((work) => whyWaiting(state, work, now)),
      ],
    });
    if (failedPasses >= MAX_FAILED_PASSES && !(await isAnyAlive(host, runIds))) return giveUp();

    if (failedPasses > 0 || isChangingHands(state)) {
      await clock.sleep(POLL_MS * 2 ** Math.min(failedPasses, 3));
    } else if (runIds.length > 0) {
      if (!hasOwnRuns) announce("rival", "Waiting for the workers of another run");
      await (host.runs.waitForAny?.(runIds, Math.min(retryAt - now, LONGEST_WAIT_MS)) ??
        clock.sleep(POLL_MS));
    } else if (retryAt - now <= LONGEST_WAIT_MS) {
      const failed = works.map(reportOf).filter((work) => work.state === "available" && work.failed);
      // Only an attempt of this very run shows that the disk is still unusable.
      if (launched.size > 0 && failed.some(({ reason = "" }) => needsPerson.has(reason))) return giveUp();
      const causes = failed.map(({ profile, summary }) => `${profile} failed. ${summary} `);
      announce(retryAt, `${causes.join("")}Trying again in ${Math.ceil((retryAt - now) / 1000)} s`);
      await clock.sleep(retryAt - now);
    } else {
      // Stop only after a whole pass has seen this same state and could do nothing with it.
      if (idleAt === state.head) return giveUp();
      idleAt = state.head;
    }
  }
}

function oncePerSubject(progress?: (message: string) => void): (subject: unknown, message: string) => void {
  const told = new Set<unknown>();
  return (subject, message) => {
    if (!told.has(subject)) progress?.(message);
    told.add(subject);
  };
}

/** When the first Work of the pool leaves its backoff. */
function nextRetry(state: QueueState, pool: string, now: number): number {
  const waiting = unfinishedWorks(state).filter((work) => work.pool === pool);
  if (waiting.length === 0) return Infinity;
  const obstacles = waiting.map(obstaclesIn(state, pool, now));
  return Math.min(...obstacles.map((obstacle) => (obstacle?.kind === "backoff" ? obstacle.until : Infinity)));
}

function boundRuns(state: QueueState): string[] {
  return [...state.dispatches.values()].flatMap(({ launch }) =>
    launch.state === "bound" ? launch.run.run_id : [],
  );
}

/** Whether some live process is in the middle of a launch or a delivery. */
function isChangingHands(state: QueueState): boolean {
  return (
    [...state.dispatches.values()].some(
      ({ launch }) => launch.state === "started" || launch.state === "uncertain",
    ) || unfinishedWorks(state).some((work) => work.status.state === "completed")
  );
}

async function isAnyAlive(host: Host, runIds: readonly string[]): Promise<boolean> {
  const runs = await Promise.all(runIds.map((id) => host.runs.get(id).catch(() => undefined)));
  return runs.some((run) => run && !run.ended);
}

function whyWaiting(state: QueueState, work: Work, now: number): string {
  const { why, unblock } = explainWork(state, work, now);
  return `${work.worker_profile} is not finished. ${why} ${unblock}`;
}
