import { sha256 } from "../../plans/hash.ts";
import type { Json } from "../../plans/schema.ts";
import type { UncheckedIntent } from "../../plans/staged.ts";

// The ledger's stored format, apart from its schemas. Replay checks stored lines against these values,
// so changing one can make a valid ledger fail. Keep them as they are.

export const LEDGER_VERSION = 3;

export const queueLimits = {
  operationsPerCommit: 256,
  payloadBytes: 16 * 1024,
  assignmentBytes: 48 * 1024,
  descriptorBytes: 4 * 1024,
  observationAgeMs: 60_000,
  longestBackoffMs: 3_600_000,
  /** Finished Works that a Checkpoint keeps, so that `queue state` still shows the last few days. */
  checkpointWorks: 12,
  /** Request ids that a Checkpoint keeps. Few are needed, because a run retries a request within moments. */
  checkpointRequests: 32,
} as const;

export const DEFAULT_BRANCH = "work-queue";
export const LEDGER_FILE = "work-queue.jsonl";
/** The line count and hash of the ledger file. Without it, a file cut between two lines would look whole. */
export const SEAL_FILE = "seal.json";
/** Begins the message of a git commit that starts the ledger file afresh. */
export const CHECKPOINT_SUBJECT = "Checkpoint";

/** What a worker staged for one Claim. It is written in the git commit that ends the Claim. */
export interface ClaimFile {
  version: 1;
  work_id: string;
  claim_id: string;
  run_id: string;
  /** As the ledger recorded it, which may be less than the worker asked for. */
  outcome: "completed" | "cancelled";
  reason?: string;
  summary?: string;
  evidence?: Json;
  /** Empty unless completed. */
  intents: UncheckedIntent[];
}

export function claimPath(claimId: string): string {
  return `claims/${claimId}.json`;
}

const sharded = (hash: string): string => `${hash.slice(0, 2)}/${hash.slice(2)}`;

/** The Works that the last checkpoint moved out. Earlier ones are found through `ARCHIVE_INDEX`. */
export const ARCHIVED_WORKS = "archive/works";
export const ARCHIVE_INDEX = "archive-index.json";

export const DELIVERY_KEYS = "delivery-keys.json";

export function archivePath(workId: string): string {
  return `${ARCHIVED_WORKS}/${sharded(workId)}.json`;
}

/** Holds one empty file per archived Work of the graph, named by its id. */
export function graphFolder(graphId: string): string {
  return `archive/graphs/${sharded(sha256(graphId))}`;
}
