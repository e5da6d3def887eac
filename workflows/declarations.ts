import { readFile } from "node:fs/promises";
import path from "node:path";
import { packageFile } from "../checkout/package-files.ts";
import { readTextIfPresent } from "../checkout/text-file.ts";
import {
  factoryDispatcher,
  type DispatcherDeclaration,
  type WorkerDeclaration,
} from "../plans/declaration.ts";
import { builtInProfiles, loadWorker } from "../workers/registry.ts";
import { FactoryError } from "../plans/errors.ts";
import { parseFrontmatter, splitFrontmatter } from "./frontmatter.ts";
import { lockOwner, workflowNames } from "./ownership.ts";
import {
  declareWorker,
  parseSource,
  queueOptions,
  sourcePath,
  workerNames,
  type DispatcherSource,
  type Source,
  type WorkerSource,
} from "./source.ts";

const shippedNames: readonly string[] = [factoryDispatcher, ...builtInProfiles];

/** `shipped` is set where the repository has no source of that name, and the shipped one is used. */
export interface Workflow<Kind extends Source, Declaration> {
  source: Kind;
  declaration: Declaration;
  shipped: boolean;
}
export type WorkerWorkflow = Workflow<WorkerSource, WorkerDeclaration>;
export type DispatcherWorkflow = Workflow<DispatcherSource, DispatcherDeclaration>;

export interface Workflows {
  dispatchers: DispatcherWorkflow[];
  workers: WorkerWorkflow[];
  /** Throws if there is no such worker. */
  declarationOf(profile: string): WorkerDeclaration;
}

/** The dispatcher's source takes its list of workers from the registry. */
export async function shippedSource(name: string): Promise<string> {
  const text = await readFile(packageFile(`workflows/sources/${name}.md`), "utf8");
  return text.replace("$PROFILES", builtInProfiles.join(", ")).replace("$COUNT", `${builtInProfiles.length}`);
}

/** Every dispatcher, with its workers. The one of the default pool comes first. */
export async function readDispatchers(root: string): Promise<DispatcherDeclaration[]> {
  return (await readWorkflows(root)).dispatchers.map(({ declaration }) => declaration);
}

/** A worker's declaration: from the repository's own workflow source if it has one, else from ours. */
export async function readDeclaration(root: string, profile: string): Promise<WorkerDeclaration> {
  return (await readWorkflows(root)).declarationOf(profile);
}

export async function readWorkflows(root: string): Promise<Workflows> {
  const own = await ownSources(root);
  const sources = [...own, ...(await defaultSources(own))];
  const dispatchers = sources.filter((source) => source.kind === "dispatcher");
  const workerSources = sources.filter((source) => source.kind === "worker");
  checkRoutes(dispatchers, workerSources);

  const workers: WorkerWorkflow[] = [];
  for (const source of workerSources) {
    const dispatcher = dispatchers.find((other) => workerNames(other).includes(source.name));
    const declaration = declareWorker(source, dispatcher ? queueOptions(dispatcher).pool : "default");
    declaration.plan = (await loadWorker(source.name))?.plan;
    workers.push({ source, declaration, shipped: !own.includes(source) });
  }
  return {
    workers,
    declarationOf(profile) {
      const worker = workers.find(({ source }) => source.name === profile);
      if (worker) return worker.declaration;
      throw new FactoryError(
        "no_worker",
        `No worker is declared as ${profile}.`,
        `Write ${sourcePath(profile)}.`,
      );
    },
    dispatchers: dispatchers
      .toSorted((a, b) => Number(servesDefaultPool(b)) - Number(servesDefaultPool(a)))
      .map((source) => ({
        source,
        declaration: declareDispatcher(source, workers),
        shipped: !own.includes(source),
      })),
  };
}

const servesDefaultPool = (source: Source): boolean =>
  source.kind === "dispatcher" && queueOptions(source).pool === "default";

/** The sources that use the queue, unless another tool has compiled them. */
async function ownSources(root: string): Promise<Source[]> {
  const sources: Source[] = [];
  for (const name of await workflowNames(root, ".md")) {
    const text = (await readTextIfPresent(path.join(root, sourcePath(name)))) ?? "";
    const owner = await lockOwner(root, name);
    if (owner === "another tool") continue;
    const isKnown = owner === "us" || shippedNames.includes(name);
    if (!isKnown && !splitFrontmatter(text)?.yaml.includes("work-queue")) continue;

    const source = parseSource(name, text);
    if (source) sources.push(source);
    else if (isKnown)
      throw parseFrontmatter(sourcePath(name), text).refusal(['"tools.work-queue" is required']);
  }
  return sources;
}

/** The shipped sources that the repository has not replaced with its own. */
async function defaultSources(own: readonly Source[]): Promise<Source[]> {
  const names = shippedNames
    .filter((name) => !own.some((source) => source.name === name))
    .filter((name) => name !== factoryDispatcher || !own.some(servesDefaultPool));
  const sources = await Promise.all(names.map(async (name) => parseSource(name, await shippedSource(name))));
  return sources.filter((source) => source !== undefined);
}

/** Each listed worker exists and has one dispatcher, and so has each pool. Two would undo each other's Policy. */
function checkRoutes(dispatchers: readonly DispatcherSource[], workers: readonly WorkerSource[]): void {
  for (const [position, dispatcher] of dispatchers.entries()) {
    const earlier = dispatchers.slice(0, position);
    const problems = workerNames(dispatcher).flatMap((name, index) => {
      const place = `"safe-outputs.dispatch-workflow.workflows.${index}"`;
      const rival = earlier.find((other) => workerNames(other).includes(name));
      if (rival) return `${place} names ${name}, which ${rival.name} already dispatches`;
      if (workers.some((worker) => worker.name === name)) return [];
      return `${place} names ${name}, but ${sourcePath(name)} is no worker of this factory`;
    });
    const { pool } = queueOptions(dispatcher);
    const rival = earlier.find((other) => queueOptions(other).pool === pool);
    if (rival)
      problems.push(`"tools.work-queue.pool" must differ from ${pool}, which ${rival.name} already serves`);
    if (problems.length > 0) throw dispatcher.refusal(problems);
  }
}

function declareDispatcher(source: DispatcherSource, all: readonly WorkerWorkflow[]): DispatcherDeclaration {
  const workers = workerNames(source).flatMap(
    (name) => all.find((worker) => worker.source.name === name)?.declaration ?? [],
  );
  const { pool, perDay = workers.length } = queueOptions(source);
  const { max = perDay } = source.frontmatter["safe-outputs"]["dispatch-workflow"];
  return { name: source.name, pool, workers, perDay, maxDispatches: max, instructions: source.body };
}
