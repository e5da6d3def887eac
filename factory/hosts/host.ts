import type { GitStore } from "../../checkout/store/store.ts";
import type { RepositoryIdentity } from "../../plans/repository.ts";
import type { Runs, RunIdentity } from "./runs.ts";
import type { Tracker } from "./tracker.ts";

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
  /** The public key under which this process signs the items that it creates, where others can write as the factory. */
  signingKey?: string;
  /** Appends Markdown to the run's summary, where the host has one. */
  summarize?(markdown: string): Promise<void>;
}
