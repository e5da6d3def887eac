import { describeError } from "../../plans/errors.ts";
import type { Dispatch } from "../queue/snapshot.ts";
import { openWorks, type QueueState } from "../queue/state.ts";
import { resumeDelivery } from "./deliver.ts";
import { recoverLaunch } from "./launch.ts";
import { endOf } from "./native-run.ts";
import type { Release } from "./release.ts";
import type { Session } from "./session.ts";
import { settleClaims } from "./settle.ts";

/**
 * Continues the deliveries, launches and ended workers that other runs left unfinished, in every pool.
 * A failure in one does not stop the others. Returns the failures, and the reservations that may now be
 * released, which the caller writes with its own next write.
 */
export async function reconcile(session: Session): Promise<{ errors: unknown[]; releases: Release[] }> {
  const view = await session.ledger.read();
  const { state } = view;
  const errors: unknown[] = [];
  const releases: Release[] = [];
  if (!state) return { errors, releases };
  const isolate = (profile: string, step: Promise<void>): Promise<void> =>
    step.catch((error: unknown) => {
      errors.push(error);
      session.notice?.(`A run of ${profile} could not be settled yet: ${describeError(error)}`);
    });

  for (const work of state.works.values()) {
    if (work.status.state === "completed")
      await isolate(work.worker_profile, resumeDelivery(session, view, state, work));
  }
  for (const dispatch of state.dispatches.values()) {
    await isolate(dispatch.worker_profile, reconcileDispatch(session, state, dispatch, releases));
  }
  return { errors, releases };
}

async function reconcileDispatch(
  session: Session,
  state: QueueState,
  dispatch: Dispatch,
  releases: Release[],
): Promise<void> {
  const { host, ledger } = session;
  const { launch } = dispatch;
  const hasOpenClaims = openWorks(state, dispatch).length > 0;
  if (launch.state === "bound") {
    const { run_id } = launch.run;
    const end = await endOf(host, launch.run);
    if (!end) return;
    if (hasOpenClaims) {
      const staged = end.conclusion === "deleted" ? undefined : await host.runs.staged(run_id);
      await settleClaims({ ...session, staged }, dispatch, run_id, end);
    }
    releases.push([dispatch, { kind: "run_ended", run_id, conclusion: end.conclusion }]);
  } else if (!hasOpenClaims) {
    releases.push([dispatch, { kind: "withdrawn" }]);
  } else if (launch.state !== "reserved") {
    await recoverLaunch(session, state, dispatch, launch);
    // The run that was found may have ended long ago.
    const { state: latest } = await ledger.read();
    const found = latest?.dispatches.get(dispatch.dispatch_id);
    if (latest && found?.launch.state === "bound") await reconcileDispatch(session, latest, found, releases);
  }
}
