import { checkAssignment, invalidAssignment, type Assignment } from "../../plans/assignment.ts";
import { canonical } from "../../plans/canonical-json.ts";
import type { Host } from "../hosts/host.ts";
import { assignmentOf } from "../queue/grant.ts";
import type { Ledger } from "../queue/ledger.ts";
import { openWorks, sameRun, type QueueState } from "../queue/state.ts";
import { ownRun } from "./session.ts";

const BINDING_TIMEOUT_MS = 300_000;

/**
 * Proves that the ledger granted exactly this assignment to this very run, and gives it with the state at
 * that moment. A run that starts before its binding waits for it. Nothing is written.
 */
export async function activate(
  host: Host,
  ledger: Ledger,
  supplied: unknown,
): Promise<{ assignment: Assignment; state: QueueState }> {
  const assignment = checkAssignment(supplied);
  if (host.run.attempt !== 1) throw invalidAssignment("only a run's first attempt may use it");
  const deadline = host.clock.now() + BINDING_TIMEOUT_MS;

  for (let pause = 25; ; pause = Math.min(pause * 2, 10_000)) {
    const { state } = await ledger.read();
    const dispatch = state?.dispatches.get(assignment.dispatch_id);
    if (!state || !dispatch) throw invalidAssignment("the ledger never granted it, or has released it");
    if (canonical(assignmentOf(state, dispatch)) !== canonical(assignment)) {
      throw invalidAssignment("it differs from the one in the ledger");
    }
    if (openWorks(state, dispatch).length === 0) throw invalidAssignment("none of its Claims is still open");

    const { launch } = dispatch;
    if (launch.state === "bound") {
      if (sameRun(launch.run, ownRun(host))) return { assignment, state };
      throw invalidAssignment(`it is bound to run ${launch.run.run_id}`);
    }
    if (launch.state === "reserved") throw invalidAssignment("no dispatcher has launched it");
    if (host.clock.now() >= deadline) throw invalidAssignment("no dispatcher bound it to this run in time");
    await host.clock.sleep(pause);
  }
}
