import type { Json } from "./schema.ts";
import type { Reach } from "./steering.ts";

export type ItemKind = "issue" | "pull_request" | "discussion";

/**
 * - `completed`: closed as done. That proves nothing about the code.
 * - `rejected`: a person said no (closed unmerged, or as not planned). Final until they reopen it.
 * - `expired`: closed for its age, by the factory or by a bot, and not filed again while it is listed.
 * - `withdrawn`: closed by its worker because it no longer applies, or by a person with `close`. That is neither done nor a no.
 */
export type ItemState = "open" | "completed" | "merged" | "rejected" | "expired" | "withdrawn";

/** An issue, pull request or discussion that the factory wrote, as it stands now. */
export interface Item {
  number: number;
  kind: ItemKind;
  /** The profile of the worker that owns it. */
  worker: string;
  key: string;
  title: string;
  body: string;
  data?: Json;
  state: ItemState;
  /** A URL, or a path on the local host. */
  location: string;
  /** Unix milliseconds. */
  createdAt: number;
  closedAt?: number;
  /** A pull request's branch. */
  branch?: string;
  /** An open pull request that cannot be merged, and to which nobody has added a commit. Only a briefing says so. */
  hasConflicts?: boolean;
  assignedToAgent?: boolean;
  /** Another bot closed it, which is nobody's answer. */
  closedByBot?: boolean;
  /** It expired once and a person reopened it, so it never expires again. */
  kept?: boolean;
  /** How far a person's no reaches, where it is not whole and for good. `asOf` gives the state on a date. */
  reach?: Reach[];
  /** A dashboard's ticked boxes, as people with write access left them. */
  ticks?: string[];
  /** The latest writes made to it. Readback looks for these. */
  receipts: string[];
}

/** What a host can deliver. Workers leave out the rest. */
export interface Capabilities {
  issues: boolean;
  pullRequests: boolean;
  discussions: boolean;
  agents: boolean;
  /** People steer here with tick boxes in an issue, and not with commands. */
  dashboard?: boolean;
}

/** What a Result says was delivered. */
export interface OutputRef {
  /** An item's number, or a memory snapshot's name. */
  id: string;
  type: string;
  title: string;
  location: string;
}

/** The start of the name of every branch that the factory makes. */
export const BRANCH_FOLDER = "eslint-factory/";
