import { settingsPath } from "../checkout/settings.ts";
import type { Briefing } from "../plans/briefing.ts";
import { utcDate } from "../plans/date.ts";
import { agentFor } from "../plans/engine.ts";
import { sameRepository } from "../plans/repository.ts";
import type { Settings } from "../plans/settings/settings.ts";
import type { StagedRun } from "../plans/staged.ts";
import { workClaims, type Workplace } from "../workers/claim-loop.ts";
import type { Mission } from "../workers/mission.ts";
import { loadWorker } from "../workers/registry.ts";
import { briefWorker } from "./control/briefing.ts";
import type { activate } from "./dispatch/activate.ts";
import type { Factory } from "./factory.ts";

/** All that a worker is told. It holds no credential. */
export interface Activation {
  briefing: Briefing;
  settings: Settings;
  today: string;
}

/** The trusted half of a worker's start-up, on any host. It only reads. */
export async function prepareWorker(
  factory: Factory,
  { assignment, state }: Awaited<ReturnType<typeof activate>>,
  settingsOf = factory.fleet.settingsOf,
): Promise<Activation> {
  const { host, settings: own } = factory;
  const briefing = await briefWorker(factory, assignment, state);
  // The target's settings say how to lint it, but only the factory's choose the agent.
  const settings = sameRepository(briefing.repository, host.repository)
    ? own
    : { ...(await settingsOf(briefing.repository)), engine: own.engine };
  return { briefing, settings, today: utcDate(host.run.createdAt) };
}

/** The half that runs repository code, and stages intents. */
export function runWorker(
  { briefing, settings, today }: Activation,
  place: Omit<Workplace, "settings" | "today">,
  mission = missionFor(briefing.declaration.profile),
): Promise<StagedRun> {
  return workClaims(mission, briefing, { ...place, settings, today });
}

/** The engine that does a worker's job. It is loaded for the first Claim and serves them all. */
function missionFor(profile: string): Mission {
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
