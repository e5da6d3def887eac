import { simulatesDates } from "../factory/hosts/traits.ts";
import type { Policy } from "../factory/queue/fields.ts";
import type { OperationOf, QueueCommit } from "../factory/queue/records.ts";
import { startOfDay } from "../plans/date.ts";
import type { OutputRef } from "../plans/items.ts";
import { factoryDays, followsClock, type Admission } from "./factory-days.ts";

/** One Claim, from its grant to its Result. Its times are on the factory's clock: see `factoryDays`. */
export interface Attempt {
  claimId: string;
  workId: string;
  profile: string;
  /** The repository that it worked on, as owner/name. */
  target: string;
  /** Unlike the name, this survives a rename. */
  targetId: string;
  /** What the Policy pinned the worker to. */
  revision: string;
  runId?: string;
  startedAt: number;
  /** When its evidence entered the ledger. */
  endedAt?: number;
  /** Why it was cancelled, or could not be delivered. */
  reason?: string;
  result?: { at: number; outputs: OutputRef[] };
}

export interface Timeline {
  /** In the order in which they were granted. */
  attempts: Attempt[];
  /** The factory's time, given the real one. After a day that was acted out it stands still, until the next run. */
  now(clock: number): number;
}

function admissionOf({ payload, enqueued }: OperationOf<"Work">): Admission {
  const date = simulatesDates(payload.resource_scope?.resources[0]) && payload.factory_date;
  return { enqueued, asked: date ? Date.parse(date) : startOfDay(enqueued) };
}

export function timelineOf(commits: readonly QueueCommit[]): Timeline {
  const admitted = commits.flatMap(({ operations }) =>
    operations.filter((operation) => operation.kind === "Work"),
  );
  const admissions = admitted.map(admissionOf);
  const days = factoryDays(admissions);
  const works = new Map(
    admitted.map((work, index) => [
      work.work_id,
      { ...work, shift: (days[index] ?? 0) - startOfDay(work.enqueued) },
    ]),
  );
  const attempts = new Map<string, Attempt>();
  const members = new Map<string, Attempt[]>();
  let policy: Policy | undefined;
  let latest = 0;

  for (const { operations, at, actor } of commits) {
    for (const operation of operations) {
      if (operation.kind === "Policy") policy = operation.policy;
      if (operation.kind === "Dispatch" && operation.state === "bound") {
        for (const attempt of members.get(operation.dispatch_id) ?? []) attempt.runId = operation.run?.run_id;
      }

      const work = "claim_id" in operation && works.get(operation.work_id);
      if (!work) continue;
      const { shift } = work;
      latest = Math.max(latest, at + shift);
      if (operation.kind === "Claim") {
        const attempt = begin(operation, work, policy, actor.repository, at + shift);
        attempts.set(operation.claim_id, attempt);
        members.set(operation.dispatch_id, [...(members.get(operation.dispatch_id) ?? []), attempt]);
      }

      const attempt = attempts.get(operation.claim_id);
      if (!attempt) continue;
      if (operation.kind === "Completion" || operation.kind === "ClaimCancellation")
        attempt.endedAt = at + shift;
      if (operation.kind === "Result")
        attempt.result = { at: at + shift, outputs: operation.evidence.outputs };
      if ("reason" in operation) attempt.reason = operation.reason;
    }
  }
  return {
    attempts: [...attempts.values()],
    now: (clock) => (followsClock(admissions) ? Math.max(clock, latest) : latest || clock),
  };
}

function begin(
  claim: OperationOf<"Claim">,
  work: OperationOf<"Work">,
  policy: Policy | undefined,
  ownRepository: string,
  startedAt: number,
): Attempt {
  const scope = work.payload.resource_scope?.resources[0];
  return {
    claimId: claim.claim_id,
    workId: work.work_id,
    profile: work.worker_profile,
    target: scope?.repository ?? ownRepository,
    targetId: scope?.repository_id ?? ownRepository,
    revision: policy?.pools[work.pool]?.profiles[work.worker_profile]?.ref ?? "",
    startedAt,
  };
}
