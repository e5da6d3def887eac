import type { Envelope } from "../../plans/envelope.ts";
import type { Mode, RepositoryIdentity } from "../../plans/repository.ts";
import type { Settings } from "../../plans/settings/settings.ts";
import type { Tracker } from "./tracker.ts";

export interface Scope {
  /** Undefined allows any. */
  owners?: string[];
  repositories?: string[];
}

export interface Candidate {
  identity: RepositoryIdentity;
  /** When it last changed, in Unix milliseconds. */
  activeAt: number;
  /** Why no worker can serve it. */
  unfit?: string;
}

/** Whose code one Claim works on, and where its outputs go. */
export interface Route {
  target: RepositoryIdentity;
  mode: Mode;
  /** OWNER/NAME. The target itself when live. */
  outputRepository: string;
  /** Absent when the factory works on its own repository. */
  envelope?: Envelope;
}

export interface Destination {
  tracker: Tracker;
  /** The target's, for permalinks. */
  webUrl?: string;
}

/** The repositories that a host can reach, its own among them. Only a destination's tracker writes. */
export interface Fleet {
  /** The owners in scope when the policy names none. */
  defaultOwners?: string[];
  /** Stops soon after it has found more than `limit`. */
  discover(scope: Scope, limit: number): Promise<Candidate[]>;
  /** A repository's settings as they stand now, not as they stood when this run was queued. */
  settingsOf(repository: RepositoryIdentity): Promise<Settings>;
  /** Why a worker's workflow cannot be started. */
  workflowProblem(profile: string): Promise<"missing" | "disabled" | undefined>;
  /** Why this host cannot serve the route, such as outputs that would be more public than their target. */
  routeProblem(route: Route): Promise<string | undefined>;
  destination(route: Route): Promise<Destination>;
}
