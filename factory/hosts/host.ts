import type { RepositoryIdentity } from "../../plans/repository.ts";
import type { Runs, RunIdentity } from "./runs.ts";
import type { Tracker } from "./tracker.ts";

/** A git repository that holds the ledger and memory. */
export interface GitStore {
  /** A bare repository on this machine. It is created by the first write. */
  gitDir: string;
  /** When set, this is the authority and `gitDir` only a cache of it. `env` carries its credentials to git. */
  remote?: { url: string; env: NodeJS.ProcessEnv };
}

export interface Clock {
  /** Unix milliseconds. */
  now(): number;
  sleep(ms: number): Promise<void>;
}

/** Where the factory runs. Nothing outside factory/hosts knows which one this is. */
export interface Host {
  repository: RepositoryIdentity;
  webUrl?: string;
  /** The run that this process belongs to. */
  run: RunIdentity;
  clock: Clock;
  store: GitStore;
  runs: Runs;
  tracker: Tracker;
  /** How long a write may stay invisible to reads. Absence proves nothing before that. */
  readLagMs: number;
  /** Appends Markdown to the run's summary, where the host has one. */
  summarize?(markdown: string): Promise<void>;
}
