import type { Repository } from "../checkout/repository.ts";
import { readSettings } from "../checkout/settings.ts";
import { queueOn, type Factory, type Queue } from "../factory/factory.ts";
import { githubFleet, settingsOnGitHub, type GitHubFleet } from "../factory/hosts/github/fleet.ts";
import { openGitHubHost, type GitHubHost, type GitHubHostOptions } from "../factory/hosts/github/host.ts";
import { queueSummaries } from "../graders/report/queue-view.ts";
import { declaredIn } from "./open-factory.ts";

export interface GitHubFactory extends Factory<GitHubHost> {
  fleet: GitHubFleet;
  /** Adds a fresh view of the queue to the run's summary. */
  conclude(): Promise<void>;
}

export interface GitHubFactoryOptions extends GitHubHostOptions {
  /** Where review bundles are left for the workflow to upload. */
  bundleFolder?: string;
  /** Told when a summary cannot be written. */
  warn?(message: string): void;
}

export async function openGitHubFactory(
  repository: Repository,
  options: GitHubFactoryOptions = {},
): Promise<GitHubFactory> {
  const settings = await readSettings(repository.root);
  const host = await openGitHubHost(options);
  const { onCommit, conclude } = queueSummaries(host, options.warn ?? (() => {}));
  const queue = githubQueue(host, settings, onCommit);
  const fleet = githubFleet(queue, options.env, options.bundleFolder);
  return {
    ...queue,
    ...declaredIn(repository.root),
    repository,
    fleet,
    servesFleet: async () => Boolean((await fleet.settingsOf(host.repository))["control-plane"]?.scope),
    conclude: () => conclude(queue.ledger),
  };
}

/** Needs no checkout: the settings, which name the ledger's branch, come from the default branch on GitHub. */
export async function openGitHubQueue(repo: string): Promise<Queue<GitHubHost>> {
  const host = await openGitHubHost({ repo });
  return githubQueue(host, await settingsOnGitHub({ client: host.client, repository: host.github }));
}

function githubQueue(...[host, ...rest]: Parameters<typeof queueOn<GitHubHost>>): Queue<GitHubHost> {
  const queue = queueOn(host, ...rest);
  return { ...queue, host: { ...host, tracker: host.trackerTrusting(queue.ledger) } };
}
