import type { WorkNode } from "../../plans/assignment.ts";
import { FactoryError } from "../../plans/errors.ts";
import { explainWork } from "../queue/explain.ts";
import type { Policy } from "../queue/fields.ts";
import { planGrant, type GrantRequest, type StopReason } from "../queue/grant.ts";
import type { Dispatch } from "../queue/snapshot.ts";
import { dispatchesIn, openWorks, own, type QueueState } from "../queue/state.ts";
import { admitPlan } from "./admit.ts";
import { launch, start } from "./launch.ts";
import { observe } from "./observe.ts";
import { reconcile } from "./reconcile.ts";
import { release } from "./release.ts";
import { orphaned, retire, type Retirement } from "./retire.ts";
import { requestOf, together, type QueueAccess, type Session } from "./session.ts";

export interface DispatcherOptions extends Omit<Session, "notice">, GrantRequest {
  /** The Policy from today's settings. The ledger's own stays in force until the queue has drained. */
  policy: Policy;
  nodes: readonly WorkNode[];
  /** Asked of every available or claimed Work before anything is granted. */
  withdraw?: Retirement;
}

export interface DispatcherReport {
  /** For the maintainer, as sentences. */
  notices: string[];
  /** The ids of the dispatches that this run sent. */
  launched: string[];
  /** Why no more was granted. */
  stopped: StopReason;
  /** What kept a launch, run or delivery from being reconciled. Each is in `notices` too. */
  errors: unknown[];
}

/** A worker waits only minutes for its binding, so only this many are launched before they are bound. */
const LAUNCHES_PER_WRITE = 8;

/** One pass: reconcile, admit, grant, launch and bind. Any number may run at once, and any may die. */
export async function runDispatcher(options: DispatcherOptions): Promise<DispatcherReport> {
  const { host, ledger } = options;
  const notices: string[] = [];
  const session: Session = { ...options, notice: (message) => notices.push(message) };

  const { errors, releases } = await reconcile(session);
  const decided = await together(session, async (draft) => {
    // These steps may run again, and only their last notices count.
    const said: string[] = [];
    for (const freed of releases) await release(draft, ...freed);
    const { reserved, stopped } = await reserve(
      { ...draft, notice: (message) => said.push(message) },
      options,
    );
    const started = await start(draft, reserved.splice(0, LAUNCHES_PER_WRITE));
    return { said, stopped, started, reserved };
  });
  notices.push(...decided.said);

  const { started, reserved, stopped } = decided;
  await launch(session, started);
  while (reserved.length > 0) {
    const next = reserved.splice(0, LAUNCHES_PER_WRITE);
    const more = await together(session, (draft) => start(draft, next));
    await launch(session, more);
    started.push(...more);
  }
  const launched = started.map(({ dispatch }) => dispatch.dispatch_id);
  if (launched.length > 0) await confirmLaunches(session, launched);

  const { state } = await ledger.read();
  if (state) notices.push(...unresolvedLaunches(state, host.clock.now()));
  return { notices, errors, launched, stopped };
}

/** Admits and grants, and gives the dispatches to launch. It only reads and writes the ledger. */
async function reserve(
  session: Session,
  options: DispatcherOptions,
): Promise<{ reserved: Dispatch[]; stopped: StopReason }> {
  const { ledger } = session;
  const { pool, policy, nodes, withdraw } = options;
  const unwanted: Retirement = (work, state) => orphaned(work, state) ?? withdraw?.(work, state);
  await admitPlan(session, policy, nodes);
  let { state } = await ledger.read();
  if (!state) {
    throw new FactoryError(
      "queue_missing",
      "The queue does not exist yet, and a request to dispatch cannot create it.",
      "Submit Work first: `eslint-factory run` does.",
    );
  }
  state = await retire(session, state, unwanted);
  if (!own(state.policy.pools, pool)) return { reserved: [], stopped: "nothing_eligible" };

  await observe(session, state, pool);
  const granted = await grant(session, state, options);
  // This includes dispatches that another dispatcher reserved before it died.
  const reserved = dispatchesIn(granted.state, pool).filter(isReserved).slice(0, options.maxDispatches);
  return { reserved, stopped: granted.stopped };
}

const isReserved = ({ launch }: Dispatch): boolean => launch.state === "reserved";

/** Claims Works in scheduler order until one does not fit, in as many commits as it takes. */
async function grant(
  access: QueueAccess,
  from: QueueState,
  { pool, maxClaims, maxDispatches }: GrantRequest,
): Promise<{ state: QueueState; stopped: StopReason }> {
  const { host, ledger } = access;
  const parameters = { pool, max_claims: maxClaims, max_dispatches: maxDispatches, after: from.head };
  const request = requestOf(host, "dispatcher", "dispatch_next", parameters);
  let plan: ReturnType<typeof planGrant> = { operations: [], stopped: "nothing_eligible" };
  const outcome = await ledger.transact(request, (view, at) => {
    plan = planGrant(view.state ?? from, { pool, maxClaims, maxDispatches }, request.id, at);
    return plan;
  });

  let state = outcome.state ?? from;
  const { operations, stopped, blocked } = plan;
  const left = {
    pool,
    maxClaims: maxClaims - operations.length,
    maxDispatches: maxDispatches - new Set(operations.map((claim) => claim.dispatch_id)).size,
  };
  if (stopped === "assignment_bytes_blocked") {
    // It does not fit even alone, and would block the Work behind it for ever.
    state = await retire(access, state, (work) =>
      work.work_id === blocked?.work_id ? "assignment_too_large" : undefined,
    );
  } else if (stopped !== "claim_budget_reached" || left.maxClaims <= 0) {
    return { state, stopped };
  }
  return grant(access, state, left);
}

/** A worker waits only minutes for its binding, so a launch with no clear answer is looked for now. */
async function confirmLaunches(session: Session, launched: readonly string[]): Promise<void> {
  const { host, ledger } = session;
  for (const pause of [1, 2, 4]) {
    const { state } = await ledger.read();
    if (!launched.some((id) => "sender" in (state?.dispatches.get(id)?.launch ?? {}))) return;
    await host.clock.sleep(pause * host.readLagMs);
    for (const freed of (await reconcile(session)).releases) await release(session, ...freed);
  }
}

function unresolvedLaunches(state: QueueState, at: number): string[] {
  return [...state.dispatches.values()]
    .filter(({ launch }) => launch.state === "unresolved")
    .flatMap((dispatch) => openWorks(state, dispatch))
    .map((work) => {
      const { why, unblock } = explainWork(state, work, at);
      return `${work.worker_profile}: ${why} ${unblock}`;
    });
}
