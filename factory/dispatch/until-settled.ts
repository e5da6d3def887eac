import { findWorks } from "../queue/archive.ts";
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

/**
 * Dispatches until the Works of `nodes` are finished and every run that it launched is released, whichever
 * process does the work. It stops early, with a notice that says why, when waiting cannot help.
 */
export async function runUntilSettled(options: DispatcherOptions): Promise<{ notices: string[] }> {
  const { host, ledger, progress } = options;
  const wanted = options.nodes.map(workId);
  const launched = new Set<string>();
  let failedPasses = 0;
  let announced = 0;

  for (let idleAt: string | undefined; ;) {
    const pass = await runDispatcher(options);
    pass.launched.forEach((id) => launched.add(id));
    const view = await ledger.read();
    const { state } = view;
    if (!state) return pass;

    const works = await findWorks(view, wanted);
    const waiting = [...works.values()].filter((work) => !isFinished(work));
    const isRunning = [...launched].some((id) => state.dispatches.has(id));
    if (works.size === new Set(wanted).size && waiting.length === 0 && !isRunning) return pass;

    failedPasses = pass.errors.length > 0 ? failedPasses + 1 : 0;
    const now = host.clock.now();
    const retryAt = nextRetry(state, options.pool, now);
    const runIds = [...state.dispatches.values()].flatMap(({ launch }) =>
      launch.state === "bound" ? launch.run.run_id : [],
    );

    if (failedPasses >= MAX_FAILED_PASSES && !(await hasLiveRun(options, runIds))) {
      return { notices: [...pass.notices, ...waiting.map((work) => whyWaiting(state, work, now))] };
    } else if (failedPasses > 0 || isChangingHands(state)) {
      await host.clock.sleep(POLL_MS * 2 ** Math.min(failedPasses, 3));
    } else if (runIds.length > 0) {
      await (host.runs.waitForAny?.(runIds, Math.min(retryAt - now, LONGEST_WAIT_MS)) ??
        host.clock.sleep(POLL_MS));
    } else if (retryAt - now <= LONGEST_WAIT_MS && pass.stopped !== "grants_paused") {
      if (retryAt !== announced) progress?.(`Trying again in ${Math.ceil((retryAt - now) / 1000)} s`);
      announced = retryAt;
      await host.clock.sleep(retryAt - now);
    } else if (idleAt === state.head) {
      // A whole pass saw this very state and could do nothing.
      return { notices: [...pass.notices, ...waiting.map((work) => whyWaiting(state, work, now))] };
    } else {
      idleAt = state.head;
    }
  }
}

/** When the first Work of the pool leaves its backoff. */
function nextRetry(state: QueueState, pool: string, now: number): number {
  const waiting = unfinishedWorks(state).filter((work) => work.pool === pool);
  if (waiting.length === 0) return Infinity;
  const obstacles = waiting.map(obstaclesIn(state, pool, now));
  return Math.min(...obstacles.map((obstacle) => (obstacle?.kind === "backoff" ? obstacle.until : Infinity)));
}

/** Whether some live process is in the middle of a launch or a delivery. */
function isChangingHands(state: QueueState): boolean {
  return (
    [...state.dispatches.values()].some(
      ({ launch }) => launch.state === "started" || launch.state === "uncertain",
    ) || unfinishedWorks(state).some((work) => work.status.state === "completed")
  );
}

async function hasLiveRun({ host }: DispatcherOptions, runIds: readonly string[]): Promise<boolean> {
  const runs = await Promise.all(runIds.map((id) => host.runs.get(id).catch(() => undefined)));
  return runs.some((run) => run && !run.ended);
}

function whyWaiting(state: QueueState, work: Work, now: number): string {
  const { why, unblock } = explainWork(state, work, now);
  return `${work.worker_profile} is not finished. ${why} ${unblock}`;
}
