import type { Repository } from "../checkout/repository.ts";
import { readSettings } from "../checkout/settings.ts";
import { githubFleet, type GitHubFleet } from "../factory/hosts/github/fleet.ts";
import { openGitHubHost, type GitHubHost, type GitHubHostOptions } from "../factory/hosts/github/host.ts";
import { openLedger } from "../factory/queue/ledger.ts";
import { queueSummaries } from "../graders/report/queue-view.ts";
import { declaredIn, type Factory, type Queue } from "./open-factory.ts";

export interface GitHubFactory extends Factory {
  host: GitHubHost;
  fleet: GitHubFleet;
  /** The factory's own files. */
  repository: Repository;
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
  const ledger = openLedger(host.store, { clock: host.clock, branch: settings.ledger?.branch, onCommit });
  return {
    host,
    ledger,
    settings,
    repository,
    fleet: githubFleet(host, options.env, options.bundleFolder),
    conclude: () => conclude(ledger),
    ...declaredIn(repository.root),
  };
}

/** Needs no checkout: the settings, which name the ledger's branch, come from the default branch on GitHub. */
export async function openGitHubQueue(repo: string): Promise<Queue & { host: GitHubHost }> {
  const host = await openGitHubHost({ repo });
  const settings = await githubFleet(host).settingsOf(host.repository);
  return {
    host,
    settings,
    ledger: openLedger(host.store, { clock: host.clock, branch: settings.ledger?.branch }),
  };
}
