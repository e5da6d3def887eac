import type { Caller } from "../checkout/caller.ts";
import type { DayFactory } from "../factory/day.ts";
import type { Declared, Factory, Queue } from "../factory/factory.ts";
import { openLocalFactory } from "../factory/hosts/local/factory.ts";
import type { Workflows } from "../workflows/declarations.ts";

// The one file where a command's host is chosen. Octokit is loaded only if it is needed.

export interface HostOptions {
  /** OWNER/NAME on GitHub. Without it, the local host is used. */
  repo?: string;
}

export interface FleetOptions extends HostOptions {
  /** The folder that holds a local fleet's clones. */
  clones?: string;
}

export async function openQueue(caller: Caller, { repo }: HostOptions = {}): Promise<Queue> {
  if (repo !== undefined) return (await import("./open-github-factory.ts")).openGitHubQueue(repo);
  const repository = await caller.repository();
  return openLocalFactory(repository, declaredIn(repository.root));
}

export async function openFactory(caller: Caller, { repo, clones }: FleetOptions): Promise<Factory> {
  if (repo === undefined) return openDay(caller, { fleet: { clones } });
  return (await import("./open-github-factory.ts")).openGitHubFactory(await caller.repository(), { repo });
}

export async function openDay(
  caller: Caller,
  options?: { fleet?: Pick<FleetOptions, "clones">; isPreview?: boolean },
): Promise<DayFactory> {
  const { openLocalDay } = await import("../factory/hosts/local/day.ts");
  const repository = await caller.repository();
  return openLocalDay(caller, repository, declaredIn(repository.root), options);
}

/** Reads the workflow sources once, on first use, so that an edit in mid-run cannot split a delivery. */
export function declaredIn(root: string): Declared {
  let reading: Promise<Workflows> | undefined;
  const workflows = (): Promise<Workflows> =>
    (reading ??= import("../workflows/declarations.ts").then(({ readWorkflows }) => readWorkflows(root)));
  return {
    dispatchers: async () => (await workflows()).dispatchers.map(({ declaration }) => declaration),
    declarationOf: async (profile) => (await workflows()).declarationOf(profile),
  };
}
