import { cancelWork } from "../queue/cancellation.ts";
import type { Operation } from "../queue/records.ts";
import type { Work } from "../queue/snapshot.ts";
import { release } from "./release.ts";
import { write, type QueueAccess } from "./session.ts";

export type PauseKind = "admission_paused" | "grants_paused";

/** Pauses with a reason, or resumes with none. Runs under way finish and deliver. Gives whether anything changed. */
export async function setPaused(
  access: QueueAccess,
  controls: readonly PauseKind[],
  reason: string | undefined,
): Promise<boolean> {
  const value = reason !== undefined;
  const after = (await access.ledger.read()).state?.head;
  const { kind } = await write(
    access,
    ["administrator", "control", { controls, reason, after }],
    ({ paused }) =>
      controls
        .filter((control) => paused[control] !== reason)
        .map((control): Operation => ({ kind: "Control", control, value, reason: reason ?? "" })),
  );
  return kind === "committed";
}

/** An operator's cancellation. A worker that is running keeps its reservation, and delivers nothing. */
export async function cancelByOperator(access: QueueAccess, work: Work, reason: string): Promise<Work> {
  const { work_id } = work;
  const { state } = await write(access, ["administrator", "cancel", { work_id, reason }], (latest, at) => {
    const current = latest.works.get(work_id);
    return current ? cancelWork(latest, current, reason, at) : [];
  });
  const after = state?.works.get(work_id) ?? work;
  const dispatch = state?.dispatches.get(after.claims.at(-1)?.dispatch_id ?? "");
  if (dispatch) await release(access, dispatch, { kind: "withdrawn" });
  return after;
}
