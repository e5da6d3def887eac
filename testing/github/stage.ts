import { onTestFinished, vi } from "vitest";
import { openGitHubHost, type GitHubHost } from "../../factory/hosts/github/host.ts";
import { ASSIGNMENT_INPUT, runName, workflowFile } from "../../factory/hosts/github/names.ts";
import type { Clock } from "../../factory/hosts/host.ts";
import { factoryDispatcher } from "../../plans/declaration.ts";
import { builtInProfiles } from "../../workers/registry.ts";
import { createRepository, type Files, type TestRepository } from "../repository.ts";
import type { Permissions } from "./access.ts";
import type { RepositoryFlags, SimulatedRepository, SimulatedRun } from "./repository.ts";
import { startGitHub, type Simulator } from "./simulator.ts";

export interface Stage {
  github: Simulator;
  /** acme/app */
  repository: SimulatedRepository;
  /** Where its default branch came from. After a commit, call `repository.pushFrom(local.root)`. */
  local: TestRepository;
  /** Sleeping moves it on at once. */
  clock: Clock;
  /** The host as one job of a run opens it. By default that is a new run of the dispatcher. */
  open(options?: {
    run?: SimulatedRun;
    permissions?: Permissions;
    env?: NodeJS.ProcessEnv;
  }): Promise<GitHubHost>;
}

/** Workflows that can be dispatched, and do nothing. */
export const bareWorkflows: Files = Object.fromEntries([
  [`.github/workflows/${workflowFile(factoryDispatcher)}`, "on: { workflow_dispatch: {} }\n"],
  ...builtInProfiles.map((slug) => [
    `.github/workflows/${workflowFile(slug)}`,
    `run-name: ${runName(slug)}\non: { workflow_dispatch: { inputs: { ${ASSIGNMENT_INPUT}: {} } } }\n`,
  ]),
]);

/** A simulator with one repository, for the length of one test. An unexpected or invalid request fails that test. */
export async function stageGitHub(
  options: RepositoryFlags & { files?: Files; enterprise?: boolean } = {},
): Promise<Stage> {
  const { files = { ...bareWorkflows, "a.txt": "one\n" }, enterprise, ...flags } = options;
  let now = Date.parse("2027-03-01T06:00:00Z");
  const clock: Clock = { now: () => now, sleep: async (ms) => void (now += ms) };
  const github = await startGitHub({ clock, enterprise });
  onTestFinished(github.close);

  const local = createRepository(files);
  const repository = github.addRepository("acme/app", { ...flags, from: local.root });
  return {
    github,
    repository,
    local,
    clock,
    open: ({ run = repository.startRun(workflowFile(factoryDispatcher)), permissions, env } = {}) =>
      openGitHubHost({ clock, env: { ...github.actionsEnv(run, permissions), ...env } }),
  };
}

/** For the rest of the test git goes straight to the bare repository: quicker, but unchecked and unrecorded. */
export function shortCutGit({ url, gitDir }: SimulatedRepository): void {
  vi.stubEnv("GIT_CONFIG_COUNT", "1");
  vi.stubEnv("GIT_CONFIG_KEY_0", `url.${gitDir}.insteadOf`);
  vi.stubEnv("GIT_CONFIG_VALUE_0", `${url}.git`);
  onTestFinished(() => void vi.unstubAllEnvs());
}
