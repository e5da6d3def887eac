import { randomInt } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import path from "node:path";
import writeFileAtomic from "write-file-atomic";
import type { Repository } from "../../../checkout/repository.ts";
import { readTextIfPresent } from "../../../checkout/text-file.ts";
import { DAY_MS } from "../../../plans/date.ts";
import { factoryDispatcher } from "../../../plans/declaration.ts";
import { describeError } from "../../../plans/errors.ts";
import type { Clock } from "../host.ts";
import type { NativeRun, RunIdentity, Runs, WorkerRoute } from "../runs.ts";
import { isRunning } from "./presence.ts";
import type { WorkerOptions } from "./worker-process.ts";

const KEPT_MS = 14 * DAY_MS;
const POLL_MS = 100;

/** Local workers always run the installed build, so there is one revision. */
export const localRoute = (profile: string): WorkerRoute => ({ workflow: profile, ref: "installed" });

/** A run's id is its creation time and three random digits, so a dispatcher needs no record of its own. */
export function localRun(workflow: string, id: string): RunIdentity {
  return { id, attempt: 1, workflow, principal: "local", createdAt: Number(id.slice(0, -3)) };
}

export const newRunId = (clock: Clock): string => `${clock.now()}${randomInt(100, 1000)}`;

interface RunRecord extends NativeRun {
  /** The dispatcher run whose child it is. */
  parent: string;
}

export interface Launcher extends WorkerOptions {
  commit: string;
}

/** Worker runs are child processes, each with a folder for its record, its log and what it staged. */
export function localRuns(
  repository: Repository,
  repositoryId: string,
  self: RunIdentity,
  clock: Clock,
  launcher?: Launcher,
): Runs {
  const folder = path.join(repository.stateDir, "runs");
  const file = (runId: string, name = ""): string => path.join(folder, runId, name);
  /** The folders of workers, and the sockets of dispatchers, which stay behind after a kill. */
  const entries = (): string[] => (existsSync(folder) ? readdirSync(folder) : []);
  const runIds = (): string[] => entries().filter((name) => /^\d+$/.test(name));
  const save = (record: RunRecord): Promise<void> =>
    writeFileAtomic(file(record.id, "run.json"), JSON.stringify(record));
  const native = (run: RunIdentity): NativeRun => ({
    ...run,
    repositoryId,
    revision: localRoute(run.workflow).ref,
    event: "workflow_dispatch",
  });
  const children = new Map<string, Promise<void>>();
  const endings = new Map<string, NativeRun["ended"]>();

  async function readJson<Value>(runId: string, name: string): Promise<Value | undefined> {
    const text = await readTextIfPresent(file(runId, name));
    try {
      return text === undefined ? undefined : JSON.parse(text);
    } catch {
      // As if the run had left nothing, so that its Work is tried again.
      return undefined;
    }
  }

  async function get(runId: string): Promise<NativeRun | undefined> {
    if (!/^\d{4,}$/.test(runId)) return undefined;
    const dispatcher = { ...native(localRun(factoryDispatcher, runId)), parent: runId };
    const { parent, ...run } = (await readJson<RunRecord>(runId, "run.json")) ?? dispatcher;
    run.ended ??= endings.get(runId);
    // A worker dies with its dispatcher. Should it linger, it can write nothing but its own folder.
    if (run.ended || parent === self.id || (await isRunning(repository, parent))) return run;
    return { ...run, ended: { conclusion: "cancelled", at: run.createdAt } };
  }

  return {
    get,
    staged: (runId) => readJson(runId, "staged.json"),

    async launch(assignment, route) {
      if (!launcher) return { kind: "rejected", reason: "only `eslint-factory run` starts local workers" };
      for (const name of entries()) {
        const id = /^\d+(?=$|\.socket$)/.exec(name)?.[0];
        if (id && localRun("", id).createdAt < clock.now() - KEPT_MS)
          rmSync(file(name), { recursive: true, force: true });
      }

      const run = localRun(route.workflow, newRunId(clock));
      const record = { ...native(run), dispatchId: assignment.dispatch_id, parent: self.id };
      try {
        mkdirSync(folder, { recursive: true });
        mkdirSync(file(run.id));
        await save(record);
      } catch (error) {
        return { kind: "rejected", reason: describeError(error) };
      }

      const { runWorkerProcess } = await import("./worker-process.ts");
      const order = {
        run,
        assignment,
        repository,
        commit: launcher.commit,
        stagedFile: file(run.id, "staged.json"),
      };
      const finish = async (conclusion: string): Promise<void> => {
        const ended = { conclusion, at: clock.now() };
        // If this cannot be saved, other processes learn of the end when we exit.
        await save({ ...record, ended }).catch(() => {});
        endings.set(run.id, ended);
      };
      children.set(
        run.id,
        runWorkerProcess(order, file(run.id, "log"), launcher)
          .catch(() => "startup_failure")
          .then(finish),
      );
      return { kind: "launched", runId: run.id };
    },

    async find(dispatchId, _route, sender) {
      // Asked first: once the sender is gone, no record can still appear.
      const conclusive = sender === self.id || !(await isRunning(repository, sender));
      const runs = await Promise.all(runIds().map(get));
      return { runs: runs.flatMap((run) => (run?.dispatchId === dispatchId ? [run] : [])), conclusive };
    },

    async waitForAny(ids, timeoutMs) {
      const deadline = clock.now() + timeoutMs;
      const own = ids.flatMap((id) => children.get(id) ?? []);
      const anyEnded = async (): Promise<boolean> =>
        (await Promise.all(ids.map(get))).some((run) => !run || run.ended);
      while (ids.length > 0 && clock.now() < deadline && !(await anyEnded())) {
        await Promise.race([...own, clock.sleep(POLL_MS)]);
      }
    },
  };
}
