import type { AgentRules, Worker } from "./worker.ts";

/** The built-in workers, in the order in which they are listed. The folder of `eslint-NAME` is `NAME`. */
const registry: Record<string, () => Promise<{ worker: Worker }>> = {
  "eslint-miner": () => import("./miner/worker.ts"),
  "eslint-refiner": () => import("./refiner/worker.ts"),
  "eslint-monster": () => import("./monster/worker.ts"),
};

export const builtInProfiles = Object.keys(registry);

/** Undefined for a worker that the user declared. */
export async function loadWorker(profile: string): Promise<Worker | undefined> {
  return builtInProfiles.includes(profile) ? (await registry[profile]?.())?.worker : undefined;
}

export async function loadAgentRules(profile: string): Promise<AgentRules | undefined> {
  return (await (await loadWorker(profile))?.agent?.())?.agent;
}
