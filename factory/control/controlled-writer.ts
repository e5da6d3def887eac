import type { Refusal } from "../../plans/briefing.ts";
import { FactoryError } from "../../plans/errors.ts";
import type { DeliveryWriter, Delivery } from "../delivery/writer.ts";
import { hostWriter } from "../delivery/host-writer.ts";
import type { Route } from "../hosts/fleet.ts";
import { authorize, currentPolicy, type Control } from "./authorize.ts";
import { isRefusal, routeOf } from "./route.ts";
import { routedHost } from "./routed-host.ts";

/** Writes to the destination that the Work names, and only while today's policy allows it. */
export function controlledWriter(control: Control): DeliveryWriter {
  const permission = ({ profile, claim }: Delivery): Promise<Route | Refusal> =>
    authorize(control, profile, claim.work);

  async function writerFor(route: Route | Refusal): Promise<DeliveryWriter> {
    if (isRefusal(route)) throw new FactoryError(route.reason, route.summary, "Nothing more was written.");
    return hostWriter(await routedHost(control, route), control.declarationOf);
  }

  return {
    async check(delivery) {
      const route = await permission(delivery);
      return isRefusal(route) ? [route.summary] : (await writerFor(route)).check(delivery);
    },
    // Check the policy again, because a crash can leave days between the check and the writes.
    deliver: async (delivery) => (await writerFor(await permission(delivery))).deliver(delivery),
    // Readback needs no permission: an item that was written counts, even if policy now forbids it.
    async readBack(delivery) {
      const route = routeOf(control.host, await currentPolicy(control), delivery.claim.work);
      return (await writerFor(route)).readBack(delivery);
    },
  };
}
