import type { Repository } from "../checkout/repository.ts";
import type { Queue } from "../factory/factory.ts";
import type { Host } from "../factory/hosts/host.ts";
import { readHistory } from "../factory/queue/history.ts";
import type { ClaimFile } from "../factory/queue/format.ts";
import type { QueueCommit } from "../factory/queue/records.ts";
import { checkDate, timestamp } from "../plans/date.ts";
import { FactoryError } from "../plans/errors.ts";
import { timelineOf, type Attempt } from "./attempts.ts";
import type { GradeRequest } from "./contract.ts";

/** The ledger's whole history, read once for a grade or a report. */
export interface Records {
  repository: Repository;
  host: Host;
  branch: string | undefined;
  commits: QueueCommit[];
  attempts: Attempt[];
  /** By claim id. */
  files: Map<string, ClaimFile>;
  /** On the factory's clock. */
  now: number;
  /** Nothing later is looked at. It is now, unless another time was asked for. */
  evidenceAt: number;
}

export async function readRecords(
  repository: Repository,
  { host, settings }: Queue,
  evidenceAt?: number,
): Promise<Records> {
  const branch = settings.ledger?.branch;
  const { commits, claimFiles } = await readHistory(host.store, branch);
  const timeline = timelineOf(commits);
  const { attempts } = timeline;
  const files = await claimFiles(attempts.map(({ claimId }) => claimId));
  const now = timeline.now(host.clock.now());
  return { repository, host, branch, commits, attempts, files, now, evidenceAt: evidenceAt ?? now };
}

/** The commit that a run ran from: the pinned revision, or on the local host the one that it worked on. */
export function commitOf({ files }: Records, { claimId, revision }: Attempt): string | undefined {
  const observed = (files.get(claimId)?.evidence as { commit?: unknown } | null | undefined)?.commit;
  return [revision, String(observed)].find((commit) => /^[0-9a-f]{40,64}$/.test(commit));
}

export function requestFor(records: Records, attempt: Attempt): GradeRequest {
  const { host, branch, evidenceAt } = records;
  return {
    schemaVersion: 1,
    run: {
      id: attempt.runId ?? "",
      attempt: 1,
      repository: host.repository.repository,
      workflow: attempt.profile,
      ref: attempt.revision,
      sha: commitOf(records, attempt) ?? "",
      eventName: "workflow_dispatch",
      createdAt: timestamp(attempt.startedAt),
    },
    evidenceAt: timestamp(evidenceAt),
    case: null,
    event: null,
    config: { ledger: { gitDir: host.store.gitDir, branch } },
  };
}

/** A time without a zone is refused, since it would give another grade on another machine. */
export function parseTime(text: string): number {
  const date = /^(\d{4}-\d\d-\d\d)(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d))?$/.exec(text)?.[1];
  const instant = Date.parse(text);
  if (date && checkDate(date) && !Number.isNaN(instant)) return instant;
  throw new FactoryError(
    "bad_time",
    `"${text}" is not a time.`,
    "Write it as 2027-03-01T00:00:00Z, or as a UTC date.",
  );
}
