import { canonical, canonicalBytes } from "../../plans/canonical-json.ts";
import type { RunRef } from "./fields.ts";
import { nextClaim, recordClaim } from "./grant.ts";
import { workId } from "./ids.ts";
import { queueLimits } from "./format.ts";
import type { OperationKind, OperationOf, QueueCommit, Role } from "./records.ts";
import type { Claim, Dispatch, Launch, Work, WorkStatus } from "./snapshot.ts";
import {
  isDrained,
  lastClaim,
  must,
  observationKey,
  openWorks,
  ownedBy,
  policyFor,
  sameRun,
  workOf,
  type QueueState,
} from "./state.ts";

interface Transition<Kind extends OperationKind> {
  /** Who may write it. */
  roles: Role[];
  /** Changes `state`, or throws IllegalHistory. */
  apply(state: QueueState, operation: OperationOf<Kind>, commit: QueueCommit): void;
}

export const transitions: { [Kind in Exclude<OperationKind, "Checkpoint">]: Transition<Kind> } = {
  Policy: {
    roles: ["producer", "administrator"],
    apply(state, { epoch, policy }) {
      must(isDrained(state), "the Policy changed while the queue was not drained");
      Object.assign(state, { epoch, policy, strides: new Map() });
    },
  },

  Control: {
    roles: ["administrator"],
    apply(state, { control, value, reason }) {
      state.paused = { ...state.paused, [control]: value ? reason : undefined };
    },
  },

  Work: {
    roles: ["producer"],
    apply(state, { kind, ...work }) {
      must(state.paused.admission_paused === undefined, "Work was admitted while admission was paused");
      must(work.work_id === workId(work), "a work_id does not derive from its graph and node");
      must(!state.works.has(work.work_id), `Work ${work.work_id} was admitted twice`);
      must(canonicalBytes(work.payload) <= queueLimits.payloadBytes, "a payload is over its limit");
      policyFor(state, work);
      // Edges point only backwards, so there can be no cycle.
      for (const edge of work.depends_on) {
        if (edge.kind === "work" && !work.archived_results?.some((ref) => ref.work_id === edge.work_id)) {
          workOf(state, edge.work_id);
        }
      }
      state.works.set(work.work_id, { ...work, claims: [], status: { state: "available", not_before: 0 } });
    },
  },

  Observation: {
    roles: ["dispatcher", "reconciler"],
    apply(state, { kind, ...observation }) {
      state.observations.set(observationKey(observation), observation);
    },
  },

  Claim: {
    roles: ["dispatcher"],
    apply(state, operation, { id, request, at }) {
      const { pool } = workOf(state, operation.work_id);
      const next = nextClaim(state, pool, { commit_id: id, request_id: request.id, at });
      must(
        "operation" in next && canonical(next.operation) === canonical(operation),
        `Claim ${operation.claim_id} is not the scheduler's next`,
      );
      recordClaim(state, next);
    },
  },

  Dispatch: {
    roles: ["dispatcher", "reconciler"],
    apply(state, operation, commit) {
      const dispatch = dispatchOf(state, operation.dispatch_id);
      const launch = nextLaunch(dispatch.launch, operation, commit);
      state.dispatches.set(dispatch.dispatch_id, { ...dispatch, launch });
      if (launch.state !== "bound") return;
      for (const work of openWorks(state, dispatch))
        update(state, work, work.status, { run_id: launch.run.run_id });
    },
  },

  Completion: {
    roles: ["worker", "reconciler"],
    apply(state, operation, { id, actor }) {
      const work = ownedBy(state, operation);
      must(work, `Claim ${operation.claim_id} completed without owning its Work`);
      const { dispatch_id, handle, run_id } = lastClaim(work);
      must(
        dispatch_id === operation.dispatch_id && handle === operation.claim_handle,
        "a Completion names another dispatch or handle than its Claim",
      );
      must(run_id === operation.run_id, "a Completion comes from a run that is not bound to its Claim");
      must(actor.role !== "worker" || sameRun(actor, operation), "a worker completed another run's Claim");
      const status: WorkStatus = { state: "completed", completion_id: id, deliverer: runOf(actor) };
      update(state, work, status, { summary: operation.summary });
    },
  },

  Takeover: {
    roles: ["reconciler"],
    apply(state, operation, { actor }) {
      const [work, status] = delivering(state, operation, operation.from);
      update(state, work, { ...status, deliverer: runOf(actor) });
    },
  },

  Result: {
    roles: ["reconciler"],
    apply(state, operation, { actor }) {
      const [work] = delivering(state, operation, actor);
      const { completion_id, descriptor, evidence } = operation;
      must(canonicalBytes(descriptor) <= queueLimits.descriptorBytes, "a descriptor is over its limit");
      must(evidence.run_id === lastClaim(work).run_id, "a Result names another run than its Claim");
      update(state, work, { state: "verified", completion_id, descriptor, receipt: evidence });
    },
  },

  DeliveryFailure: {
    roles: ["reconciler"],
    apply(state, operation, { actor }) {
      const [work] = delivering(state, operation, actor);
      const { reason, disposition, evidence } = operation;
      must(
        !sameRun(actor, { run_id: lastClaim(work).run_id ?? "", run_attempt: 1 }),
        "a delivery was given up before its worker's run had ended",
      );
      update(state, work, { state: "delivery_failed", reason, disposition, detail: evidence });
    },
  },

  ClaimCancellation: {
    roles: ["worker", "reconciler", "dispatcher", "administrator"],
    apply(state, operation, { actor, at }) {
      const work = ownedBy(state, operation);
      must(work, `Claim ${operation.claim_id} was cancelled without owning its Work`);
      must(
        actor.role !== "worker" || (actor.run_id === lastClaim(work).run_id && actor.run_attempt === 1),
        "a worker cancelled another run's Claim",
      );
      const { reason, summary, retry_not_before } = operation;
      must(retry_not_before >= at, "a retry is allowed before its cancellation");
      update(
        state,
        work,
        { state: "available", not_before: retry_not_before },
        { cancelled: reason, summary },
      );
    },
  },

  WorkCancellation: {
    roles: ["worker", "reconciler", "dispatcher", "administrator"],
    apply(state, { work_id, reason }) {
      const work = workOf(state, work_id);
      must(work.status.state === "available", `Work ${work_id} was cancelled while ${work.status.state}`);
      state.works.set(work_id, { ...work, status: { state: "cancelled", reason } });
    },
  },

  Release: {
    roles: ["reconciler"],
    apply(state, { dispatch_id, evidence }) {
      const dispatch = dispatchOf(state, dispatch_id);
      const { launch } = dispatch;
      must(openWorks(state, dispatch).length === 0, `dispatch ${dispatch_id} was released with a Claim open`);
      must(
        launch.state === "bound"
          ? evidence.kind === "run_ended" && evidence.run_id === launch.run.run_id
          : evidence.kind === "withdrawn" ||
              (evidence.kind === "not_launched" && launch.state === "rejected"),
        `dispatch ${dispatch_id} was released without evidence that no run is using it`,
      );
      state.dispatches.delete(dispatch_id);
    },
  },
};

function nextLaunch(launch: Launch, operation: OperationOf<"Dispatch">, { actor, at }: QueueCommit): Launch {
  const { state, sender, run, evidence } = operation;
  if (state === "started") {
    must(launch.state === "reserved", "a dispatch was started twice");
    must(sender && sameRun(sender, actor), "a dispatch was started in another sender's name");
    return { state, sender, since: at };
  }
  must(
    "sender" in launch && launch.state !== "rejected",
    `a dispatch became ${state} while it was ${launch.state}`,
  );
  if (state !== "bound")
    return { ...launch, state, evidence, reported_run: run?.run_id ?? launch.reported_run };
  must(run?.run_attempt === 1, "a dispatch was bound to something other than a run's first attempt");
  return { state, run };
}

function dispatchOf(state: QueueState, dispatchId: string): Dispatch {
  const dispatch = state.dispatches.get(dispatchId);
  must(dispatch, `there is no unreleased dispatch ${dispatchId}`);
  return dispatch;
}

/** The completed Work that `holder` is delivering. */
function delivering(
  state: QueueState,
  { work_id, claim_id, completion_id }: { work_id: string; claim_id: string; completion_id?: string },
  holder: RunRef,
): [Work, Extract<WorkStatus, { state: "completed" }>] {
  const work = workOf(state, work_id);
  const { status } = work;
  must(
    status.state === "completed" &&
      lastClaim(work).claim_id === claim_id &&
      (completion_id ?? status.completion_id) === status.completion_id,
    `Claim ${claim_id} has no Completion that awaits delivery`,
  );
  must(sameRun(status.deliverer, holder), `run ${holder.run_id} does not hold the delivery of ${claim_id}`);
  return [work, status];
}

function update(state: QueueState, work: Work, status: WorkStatus, claim: Partial<Claim> = {}): void {
  const claims = work.claims.with(-1, { ...lastClaim(work), ...claim });
  state.works.set(work.work_id, { ...work, status, claims });
}

function runOf({ run_id, run_attempt }: RunRef): RunRef {
  return { run_id, run_attempt };
}
