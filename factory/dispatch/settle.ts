import { invalidAssignment, type ClaimMember } from "../../plans/assignment.ts";
import { cancelClaim } from "../queue/cancellation.ts";
import { withKey } from "../queue/delivery-keys.ts";
import { assignmentOf } from "../queue/grant.ts";
import { claimPath, type ClaimFile } from "../queue/format.ts";
import type { Operation } from "../queue/records.ts";
import type { Dispatch } from "../queue/snapshot.ts";
import { ownedBy, sameRun } from "../queue/state.ts";
import { deliver } from "./deliver.ts";
import { clearToDeliver } from "./delivery-fence.ts";
import { endOf, type RunEnd } from "./native-run.ts";
import { ownRun, write, type Session } from "./session.ts";
import { refusal, endingFor, type ClaimEnding } from "./staged-claims.ts";

/** How long a worker's own run waits for its turn to deliver, before it leaves that to a reconciler. */
const TURN_TIMEOUT_MS = 120_000;
const TURN_POLL_MS = 5000;

interface Settlement extends Session {
  dispatchId: string;
  /** What the run handed back. It is not trusted. */
  staged: unknown;
}

/**
 * Ends each open Claim as its run asked, if the checks pass, and delivers its intents. Only the bound run
 * itself may call this, or anyone once that run has ended.
 */
export async function settle(settlement: Settlement): Promise<void> {
  const { host, ledger, dispatchId } = settlement;
  const dispatch = (await ledger.read()).state?.dispatches.get(dispatchId);
  if (dispatch?.launch.state !== "bound") throw invalidAssignment("the ledger has no run bound to it");
  const { run } = dispatch.launch;
  if (sameRun(run, ownRun(host))) {
    const deadline = host.clock.now() + TURN_TIMEOUT_MS;
    while (!(await settleClaims(settlement, dispatch, run.run_id)) && host.clock.now() < deadline) {
      await host.clock.sleep(TURN_POLL_MS);
    }
    return;
  }
  const end = host.run.id === run.run_id ? undefined : await endOf(host, run);
  if (!end) throw invalidAssignment(`it is bound to attempt 1 of run ${run.run_id}`);
  await settleClaims(settlement, dispatch, run.run_id, end);
}

/** Gives false if a Claim is still open because another run is delivering for the same worker. */
export async function settleClaims(
  session: Session & { staged: unknown },
  dispatch: Dispatch,
  runId: string,
  end?: RunEnd,
): Promise<boolean> {
  const { state } = await session.ledger.read();
  if (!state?.dispatches.has(dispatch.dispatch_id)) return true;
  const assignment = assignmentOf(state, dispatch);
  const failures: unknown[] = [];
  let settled = true;
  for (const member of assignment.claims.filter((claim) => ownedBy(state, claim))) {
    const ending = endingFor(assignment, member, session.staged) ?? unfinished(end);
    try {
      if (!(await settleClaim(session, dispatch, runId, member, ending))) settled = false;
    } catch (error) {
      failures.push(error);
    }
  }
  if (failures.length > 0) throw failures[0];
  return settled;
}

function unfinished(end: RunEnd | undefined): ClaimEnding {
  if (end?.conclusion === "cancelled") {
    return { outcome: "cancelled", reason: "interrupted", summary: "Its run was stopped.", retry: "at_once" };
  }
  const summary = `Its run ended${end ? ` (${end.conclusion})` : ""} without finishing the Claim.`;
  return { outcome: "cancelled", reason: "no_finish", summary, retry: "after_backoff" };
}

async function settleClaim(
  session: Session,
  dispatch: Dispatch,
  run_id: string,
  claim: ClaimMember,
  asked: ClaimEnding,
): Promise<boolean> {
  const { host, ledger, writer } = session;
  const { dispatch_id, worker_profile } = dispatch;
  const { work_id, claim_id } = claim;
  const role = host.run.id === run_id ? "worker" : "reconciler";
  const filesOf = (ending: ClaimEnding): Record<string, string> => {
    const { outcome, summary, evidence } = ending;
    const details =
      outcome === "completed" ? { intents: ending.intents } : { intents: [], reason: ending.reason };
    const file: ClaimFile = { version: 1, work_id, claim_id, run_id, outcome, summary, evidence, ...details };
    return { [claimPath(claim_id)]: `${JSON.stringify(file)}\n` };
  };

  if (asked.outcome === "cancelled") {
    await write(session, [role, "cancel_claim", claim_id], (state, at) => {
      const work = ownedBy(state, claim);
      return work ? { operations: cancelClaim(state, work, asked, at), files: filesOf(asked) } : [];
    });
    return true;
  }

  const { state } = await ledger.read();
  const work = state && ownedBy(state, claim);
  if (!work) return true;
  const isClear = await clearToDeliver(host, state, work);
  if (!isClear) return false;

  const delivery = { profile: worker_profile, claim, intents: asked.intents };
  const problems = await writer.check(delivery);
  if (problems.length > 0) return settleClaim(session, dispatch, run_id, claim, refusal(problems));
  const completion: Operation = {
    kind: "Completion",
    work_id,
    claim_id,
    dispatch_id,
    claim_handle: claim.handle,
    run_id,
    run_attempt: 1,
    summary: asked.summary,
  };
  const after = await write(session, [role, "complete", claim_id], async (latest, at, tree) => {
    if (!ownedBy(latest, claim) || !isClear(latest)) return [];
    const keys = await withKey(tree, claim_id, { key: host.signingKey, at, isTakeover: false });
    return { operations: [completion], files: { ...filesOf(asked), ...keys } };
  });
  if (after.kind === "committed") await deliver(session, delivery);
  return !(after.state && ownedBy(after.state, claim));
}
