import { settingsPath } from "../checkout/settings.ts";
import type { WorkerDeclaration } from "../plans/declaration.ts";
import { agentFor } from "../plans/engine.ts";
import type { Settings } from "../plans/settings/settings.ts";
import { loadWorker } from "../workers/registry.ts";
import type { Mission } from "../workers/mission.ts";

/** The engine that does a worker's job. It is loaded for the first Claim and serves them all. */
export function missionFor({ profile }: WorkerDeclaration): Mission {
  let engine: Promise<Mission> | undefined;
  return async (context) => (await (engine ??= loadEngine(profile, context.settings)))(context);
}

async function loadEngine(profile: string, { engine }: Settings): Promise<Mission> {
  const agent = agentFor(engine, profile);
  if (agent) return (await import("./agents/mission.ts")).agentMission(agent);
  const summary = `${profile} has no built-in engine. Give it an agent under "engine" in ${settingsPath}.`;
  return (
    (await loadWorker(profile))?.mission ??
    (async () => ({ kind: "failed", reason: "no_engine", lasting: true, summary }))
  );
}
