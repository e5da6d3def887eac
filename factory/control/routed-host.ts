import type { Route } from "../hosts/fleet.ts";
import type { Host } from "../hosts/host.ts";
import type { Control } from "./authorize.ts";
import { correlated } from "./correlation.ts";

/** The host as one Claim sees it: its target is the repository, and the tracker is where its outputs go. */
export async function routedHost({ host, fleet }: Control, route: Route): Promise<Host> {
  const { tracker, webUrl } = await fleet.destination(route);
  return {
    ...host,
    repository: route.target,
    webUrl,
    tracker: route.envelope ? correlated(tracker, route.envelope) : tracker,
  };
}
