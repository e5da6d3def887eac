import { describeError } from "../../plans/errors.ts";
import { expireItems } from "../delivery/expiry.ts";
import { authorize, type Control } from "./authorize.ts";
import type { DayPlan } from "./day-plan.ts";
import { isRefusal, targetOf } from "./route.ts";
import { routedHost } from "./routed-host.ts";

/**
 * Closes what has outlived its `expires`, wherever the day's Work may write.
 * A target that cannot be read gives a notice, and the other targets carry on.
 */
export async function expireOutputs(control: Control, { nodes, workers }: DayPlan): Promise<string[]> {
  const notices = new Set<string>();
  const expiring = workers.filter(({ outputs }) =>
    Object.values(outputs).some((output) => output.expiresHours),
  );
  for (const declaration of expiring) {
    for (const { payload } of nodes.filter((node) => node.worker_profile === declaration.profile)) {
      try {
        const route = await authorize(control, declaration.profile, payload);
        if (isRefusal(route)) continue;
        await expireItems((await routedHost(control, route)).tracker, declaration, control.host.clock.now());
      } catch (error) {
        notices.add(`The expired items of ${targetOf(payload)} were not closed. ${describeError(error)}`);
      }
    }
  }
  return [...notices];
}
