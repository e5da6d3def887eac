import type { OperationOf } from "../queue/records.ts";
import type { Dispatch } from "../queue/snapshot.ts";
import { openWorks } from "../queue/state.ts";
import { write, type QueueAccess } from "./session.ts";

export type Release = [dispatch: Dispatch, evidence: OperationOf<"Release">["evidence"]];

/**
 * Frees a reservation that has no open Claim. `withdrawn` is for one that was never bound: should its run
 * turn up after all, activation refuses it.
 */
export async function release(access: QueueAccess, ...[{ dispatch_id }, evidence]: Release): Promise<void> {
  await write(access, ["reconciler", "release", dispatch_id], (state) => {
    const dispatch = state.dispatches.get(dispatch_id);
    const isFree =
      dispatch &&
      openWorks(state, dispatch).length === 0 &&
      (dispatch.launch.state === "bound") === (evidence.kind === "run_ended");
    return isFree ? [{ kind: "Release", dispatch_id, evidence }] : [];
  });
}
