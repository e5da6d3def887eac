import { expireItems } from "../delivery/expiry.ts";
import { authorize, type Control } from "./authorize.ts";
import type { DayPlan } from "./day-plan.ts";
import { isRefusal } from "./route.ts";
import { routedHost } from "./routed-host.ts";

/** Closes what has outlived its `expires`, wherever the day's Work may write. */
export async function expireOutputs(control: Control, { nodes, workers }: DayPlan): Promise<void> {
  const expiring = workers.filter(({ outputs }) =>
    Object.values(outputs).some((output) => output.expiresHours),
  );
  for (const worker of expiring) {
    for (const { payload } of nodes.filter((node) => node.worker_profile === worker.profile)) {
      const route = await authorize(control, worker.profile, payload);
      if (!isRefusal(route))
        await expireItems((await routedHost(control, route)).tracker, worker, control.host.clock.now());
    }
  }
}
