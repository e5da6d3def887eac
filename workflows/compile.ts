import path from "node:path";
import { readSettings } from "../checkout/settings.ts";
import { readTextIfPresent } from "../checkout/text-file.ts";
import { workflowFile } from "../factory/hosts/github/names.ts";
import { resolvePolicy, type Routes } from "../factory/queue/policy.ts";
import { readWorkQueueSettings } from "../factory/queue/settings.ts";
import type { DispatcherDeclaration } from "../plans/declaration.ts";
import { agentFor } from "../plans/engine.ts";
import { FactoryError } from "../plans/errors.ts";
import { sha256 } from "../plans/hash.ts";
import { applyChanges, changeTo, isChanged, type FileChange } from "./changes.ts";
import { readWorkflows, type WorkerWorkflow, type Workflows } from "./declarations.ts";
import { dispatcherLock } from "./jobs/dispatcher.ts";
import { gradeJob } from "./jobs/grade.ts";
import { workerLock } from "./jobs/worker.ts";
import { isSameLock, printLock, type Lock } from "./lock-file.ts";
import { checkNameIsFree, lockOwner, lockPath, workflowNames } from "./ownership.ts";
import { withRaisedPins } from "./pinned-actions.ts";
import { sourcePath, workflowsFolder, type Source } from "./source.ts";
import { planVendoring } from "./vendored-build.ts";

export interface Compilation {
  changes: FileChange[];
  /** What is allowed, but may not be what the author meant. */
  notices: string[];
}

/** Compiles all workflows, or the named ones. A dry run only says what would change. */
export async function compile(
  root: string,
  { names = [] as string[], dryRun = false } = {},
): Promise<Compilation> {
  const workflows = await installedWorkflows(root);
  const changes = [...(await lockChanges(root, workflows, names)), ...(await planVendoring(root))];
  if (!dryRun) await applyChanges(root, changes);
  return { changes, notices: noticesOf(workflows) };
}

/** A sentence for each compiled file that differs from what this build makes of the sources and settings. */
export async function staleLocks(root: string): Promise<string[]> {
  const { changes } = await compile(root, { dryRun: true });
  return changes.filter(isChanged).map(({ file, status }) => `${file} is ${status}.`);
}

/** The repository's own sources, and ours for any built-in worker that its dispatchers list. */
async function installedWorkflows(root: string): Promise<Workflows> {
  const all = await readWorkflows(root);
  const dispatchers = all.dispatchers.filter(({ shipped }) => !shipped);
  const listed = dispatchers.flatMap(({ declaration }) => declaration.workers);
  const workers = all.workers.filter(({ shipped, declaration }) => !shipped || listed.includes(declaration));
  if (dispatchers.length + workers.length > 0) return { ...all, dispatchers, workers };
  throw new FactoryError(
    "no_workflows",
    `${workflowsFolder} has no workflow source of this factory.`,
    "Run `eslint-factory init`.",
  );
}

async function lockChanges(
  root: string,
  workflows: Workflows,
  names: readonly string[],
): Promise<FileChange[]> {
  const locks = await compileLocks(root, workflows);
  const known = locks.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw new FactoryError(
      "no_workflow",
      `${sourcePath(unknown)} is no workflow of this factory.`,
      `Name any of ${known.join(", ")}.`,
    );
  }

  const changes: FileChange[] = [];
  for (const lock of locks.filter(({ name }) => names.length === 0 || names.includes(name))) {
    await checkNameIsFree(root, lock.name);
    const present = await readTextIfPresent(path.join(root, lockPath(lock.name)));
    const text = withRaisedPins(printLock(lock), present ?? "");
    changes.push(
      await changeTo(root, lockPath(lock.name), Buffer.from(text), () => isSameLock(present ?? "", text)),
    );
  }
  for (const name of names.length === 0 ? await workflowNames(root, workflowFile("")) : []) {
    if (!known.includes(name) && (await lockOwner(root, name)) === "us")
      changes.push({ file: lockPath(name), status: "orphaned" });
  }
  return changes;
}

async function compileLocks(root: string, { dispatchers, workers }: Workflows): Promise<Lock[]> {
  const [{ actions: settings = {}, engine }, queueSettings] = await Promise.all([
    readSettings(root),
    readWorkQueueSettings(root),
  ]);
  const declarations = workers.map(({ declaration }) => declaration);
  async function compileWorker(worker: WorkerWorkflow): Promise<Lock> {
    const { source } = worker;
    const lock = workerLock(worker, settings, agentFor(engine, source.name));
    const evaluator = source.frontmatter.graders?.["operational-value"].run;
    if (evaluator) lock.jobs.grade = await gradeJob(root, evaluator, settings);
    return stamped(source, lock);
  }
  return [
    ...dispatchers.map((dispatcher) => {
      const policy = resolvePolicy(queueSettings, unpinnedRoutes(dispatcher.declaration));
      return stamped(
        dispatcher.source,
        dispatcherLock(dispatcher, { settings, policy, workers: declarations }),
      );
    }),
    ...(await Promise.all(workers.map(compileWorker))),
  ];
}

function unpinnedRoutes({ pool, workers }: DispatcherDeclaration): Routes {
  return Object.fromEntries(workers.map(({ profile }) => [profile, { workflow: profile, ref: "", pool }]));
}

/** With a digest of its source, so that any edit there shows as a stale lock. */
function stamped({ frontmatter, body }: Source, { jobs, ...heading }: Omit<Lock, "env">): Lock {
  const digest = `sha256:${sha256(JSON.stringify([frontmatter, body]))}`;
  return { ...heading, env: { ESLINT_FACTORY_SOURCE: digest }, jobs };
}

function noticesOf({ dispatchers, workers }: Workflows): string[] {
  const listed = dispatchers.flatMap(({ declaration }) => declaration.workers);
  return workers.flatMap(({ source, declaration, shipped }) => {
    const { name, frontmatter } = source;
    const { memory } = frontmatter.tools["work-queue"];
    const notices = [
      shipped && `${sourcePath(name)} is absent, so the built-in source was used.`,
      !listed.includes(declaration) && `No dispatcher lists ${name}, so nothing starts it.`,
      (memory?.["target-repo"] ?? memory?.["base-revision"]) &&
        `${name}: "target-repo" and "base-revision" have no effect. Memory is kept beside the ledger, in commits of its own.`,
    ];
    return notices.filter((notice) => typeof notice === "string");
  });
}
