import type { WorkerDeclaration } from "../plans/declaration.ts";
import { builtInMission } from "../workers/built-in.ts";
import type { Mission } from "../workers/mission.ts";

/** The engine that does a worker's job. */
export function missionFor({ profile }: WorkerDeclaration): Mission {
  return async (context) => {
    const mission = await builtInMission(profile);
    return mission
      ? mission(context)
      : { kind: "failed", reason: "no_engine", lasting: true, summary: `${profile} has no built-in engine.` };
  };
}
