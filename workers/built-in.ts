import type { BuiltInProfile } from "../plans/declaration.ts";
import type { Mission } from "./mission.ts";

// Each is loaded on demand, so that a worker process pays only for its own.
const missions: Record<BuiltInProfile, () => Promise<Mission>> = {
  "eslint-miner": async () => (await import("./miner/mission.ts")).minerMission,
  "eslint-refiner": async () => (await import("./refiner/mission.ts")).refinerMission,
  "eslint-monster": async () => (await import("./monster/mission.ts")).monsterMission,
};

/** The built-in engine of a profile. A worker that the user declared has none. */
export function builtInMission(profile: string): Promise<Mission> | undefined {
  return Object.hasOwn(missions, profile) ? missions[profile as BuiltInProfile]() : undefined;
}
