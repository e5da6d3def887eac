import { appendFile } from "node:fs/promises";
import { FactoryError } from "../../../plans/errors.ts";
import type { Ledger } from "../../queue/ledger.ts";
import { systemClock } from "../clock.ts";
import type { Clock, Host } from "../host.ts";
import type { RunIdentity, Runs } from "../runs.ts";
import type { Tracker } from "../tracker.ts";
import { createClient, type Client } from "./client.ts";
import { newClone } from "./clone.ts";
import { endpointsFrom, stepVariable, tokenFrom } from "./endpoints.ts";
import { absentOn } from "./errors.ts";
import { ACTIONS_LOGIN, COPILOT_TOKEN } from "./names.ts";
import { pins } from "./pins.ts";
import { ownPlaces, provenanceIn } from "./provenance.ts";
import { readRepository, type GitHubRepository } from "./repository.ts";
import { githubRuns } from "./runs.ts";
import { ownPublicKey } from "./signature.ts";
import { githubTracker, type TrackerOptions } from "./tracker.ts";

const READ_LAG_MS = 5000;

export interface GitHubHostOptions {
  env?: NodeJS.ProcessEnv;
  /** OWNER/NAME, for a person at a terminal. Without it, this process is a step of an Actions run. */
  repo?: string;
  clock?: Clock;
}

export interface GitHubHost extends Host {
  client: Client;
  github: GitHubRepository;
  /** Who the factory writes as. */
  login: string;
  /** A tracker that lists only what this ledger shows to be the factory's. */
  trackerTrusting(ledger: Ledger, opener?: TrackerOptions["opener"]): Tracker;
  /**
   * The commit for workers to run: this run's own, or one pinned earlier whose `paths` are the same.
   * So the Policy changes when the factory does, and not with every push.
   */
  workerRevision(paths: readonly string[]): Promise<string>;
  /** Deletes the pinned revisions that the ledger's Policy no longer names. */
  pruneRevisions(ledger: Ledger): Promise<void>;
}

/** Opening the host reads the repository and the run, and writes nothing. */
export async function openGitHubHost(options: GitHubHostOptions = {}): Promise<GitHubHost> {
  const { env = process.env, repo, clock = systemClock } = options;
  const endpoints = endpointsFrom(env);
  const name = repo ?? stepVariable("GITHUB_REPOSITORY", env);
  const client = createClient(endpoints, tokenFrom(env), clock);
  const github = await readRepository(client, name);

  const login = env.ESLINT_FACTORY_LOGIN || ACTIONS_LOGIN;
  const copilotToken = env[COPILOT_TOKEN]?.trim();
  const copilot = copilotToken ? createClient(endpoints, copilotToken, clock) : undefined;
  const revisions = pins(client, github, newClone(client, github));
  const runs = githubRuns(client, github, login, revisions);
  const summaryFile = env.GITHUB_STEP_SUMMARY;
  return {
    client,
    github,
    login,
    trackerTrusting(ledger, opener) {
      const provenance = provenanceIn(ledger, ownPlaces(github.identity.repository_id));
      return githubTracker(client, github, login, { copilot, opener, provenance });
    },
    clock,
    runs,
    repository: github.identity,
    webUrl: github.webUrl,
    run: repo === undefined ? await actionsRun(env, github, runs) : await operatorRun(client),
    store: newClone(client, github),
    tracker: githubTracker(client, github, login, { copilot }),
    readLagMs: READ_LAG_MS,
    signingKey: ownPublicKey(),
    summarize: summaryFile ? (markdown) => appendFile(summaryFile, `${markdown}\n\n`) : undefined,
    workerRevision: (paths) => revisions.equivalentOf(stepVariable("GITHUB_SHA", env), paths),
    pruneRevisions: (ledger) =>
      revisions.prune(async () => {
        const pools = Object.values((await ledger.read()).state?.policy.pools ?? {});
        return pools.flatMap(({ profiles }) => Object.values(profiles).map(({ ref }) => ref));
      }),
  };
}

/** The date comes from GitHub's record of the run, which a rerun on a later day does not change. */
async function actionsRun(
  env: NodeJS.ProcessEnv,
  { identity }: GitHubRepository,
  runs: Runs,
): Promise<RunIdentity> {
  const id = stepVariable("GITHUB_RUN_ID", env);
  const run = await runs.get(id);
  const ids = [run?.repositoryId, stepVariable("GITHUB_REPOSITORY_ID", env)];
  if (!run || ids.some((other) => other !== identity.repository_id)) {
    throw new FactoryError(
      "wrong_repository",
      `Run ${id} is not a run of ${identity.repository}.`,
      "Leave the GITHUB_ variables as Actions sets them.",
    );
  }
  const { workflow, principal, createdAt, url } = run;
  return {
    id,
    attempt: Number(stepVariable("GITHUB_RUN_ATTEMPT", env)),
    workflow,
    principal,
    createdAt,
    url,
  };
}

/** A command at a terminal is no run of GitHub's, but the ledger still records who gave it. */
async function operatorRun({ octokit, clock }: Client): Promise<RunIdentity> {
  const user = await octokit.rest.users.getAuthenticated().catch(absentOn(403));
  const createdAt = clock.now();
  return {
    id: String(createdAt),
    attempt: 1,
    workflow: "operator",
    principal: user?.data.login ?? "installation",
    createdAt,
  };
}
