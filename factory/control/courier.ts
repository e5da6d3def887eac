import type { Refusal } from "../../plans/briefing.ts";
import { FactoryError } from "../../plans/errors.ts";
import type { Courier, Parcel } from "../delivery/courier.ts";
import { hostCourier } from "../delivery/host-courier.ts";
import type { Route } from "../hosts/fleet.ts";
import { authorize, currentPolicy, type Control } from "./authorize.ts";
import { isRefusal, routeOf } from "./route.ts";
import { routedHost } from "./routed-host.ts";

/** Delivers each parcel where its Work says, and only while today's policy allows it. */
export function controlledCourier(control: Control): Courier {
  const permission = ({ profile, claim }: Parcel): Promise<Route | Refusal> =>
    authorize(control, profile, claim.work);

  async function along(route: Route | Refusal): Promise<Courier> {
    if (isRefusal(route)) throw new FactoryError(route.reason, route.summary, "Nothing more was written.");
    return hostCourier(await routedHost(control, route), control.declarationOf);
  }

  return {
    async check(parcel) {
      const route = await permission(parcel);
      return isRefusal(route) ? [route.summary] : (await along(route)).check(parcel);
    },
    // Asked again, because a crash can leave days between the check and the writes.
    deliver: async (parcel) => (await along(await permission(parcel))).deliver(parcel),
    // What was written stays a fact, even if it would be forbidden now.
    readBack: async (parcel) =>
      (await along(routeOf(control.host, await currentPolicy(control), parcel.claim.work))).readBack(parcel),
  };
}
