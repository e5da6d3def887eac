import { withScratchCopy } from "../../checkout/scratch.ts";
import type { ClaimMember } from "../../plans/assignment.ts";
import type { Briefing } from "../../plans/briefing.ts";
import type { Agent } from "../../plans/engine.ts";
import { contractFor } from "../../plans/intent-checks.ts";
import { isRemark, type Intent } from "../../plans/intents.ts";
import { plural } from "../../prompts/markdown.ts";
import { loadAgentRules, loadWorker } from "../../workers/registry.ts";
import { runMission, type Workplace } from "../../workers/claim-loop.ts";
import { failure, type Mission, type MissionContext, type MissionOutcome } from "../../workers/mission.ts";
import type { Snapshot } from "../queue/snapshot.ts";
import {
  acceptedOutputs,
  checkCompletion,
  deliverableOutputs,
  intentOf,
  isFinish,
  isIdle,
  ownCalls,
} from "./claim-calls.ts";
import type { Json } from "../../plans/schema.ts";
import { runAgent } from "./launch.ts";
import { workerPrompt } from "./prompt.ts";
import type { Call, WorkerSession } from "./session.ts";

interface AgentRun {
  session: WorkerSession;
  calls: Call[];
}

/** One agent serves the whole assignment. Each member is then judged on its own calls. */
export function agentMission(agent: Agent): Mission {
  let run: Promise<AgentRun> | undefined;
  return async (context) => {
    const { session, calls } = await (run ??= work(agent, context));
    const { claim } = context;
    const outcome = await judge(session, claim, ownCalls(calls, claim)).catch(failure);
    const evidence = session.builtIn[claim.handle]?.evidence;
    const intents = outcome.kind === "completed" ? outcome.intents : [];
    return {
      ...outcome,
      evidence: evidence && (await credit(context.declaration.profile, evidence, intents)),
    };
  };
}

/** The built-in engine's evidence, with what the agent staged in place of what that engine proposed. */
export async function credit(profile: string, observed: Json, intents: readonly Intent[]): Promise<Json> {
  // Only intents that passed a gate hold data. Delivery files only the first of a type under one key.
  const created = intents
    .flatMap((intent) =>
      "key" in intent && intent.key && intent.data
        ? { type: intent.type, key: intent.key, data: intent.data }
        : [],
    )
    .filter(
      (one, index, all) => all.findIndex(({ type, key }) => type === one.type && key === one.key) === index,
    );
  return (await loadAgentRules(profile))?.credit(observed, created, intents) ?? observed;
}

async function work(agent: Agent, context: MissionContext): Promise<AgentRun> {
  const { source, commit, settings, date, progress, claim, contract, checkout, queue, ...briefing } = context;
  const workplace = { source, commit, settings, today: date };
  const builtIn = await runBuiltIn(briefing, { ...workplace, progress });
  const rules = await loadAgentRules(briefing.declaration.profile);

  progress("Running the agent");
  return withScratchCopy(source, commit, async ({ root }) => {
    const session: WorkerSession = {
      role: "worker",
      workspace: root,
      queue: queue as Snapshot | undefined,
      briefing,
      workplace,
      builtIn,
    };
    return { session, calls: await runAgent(agent, session, workerPrompt(session, rules?.prompt)) };
  });
}

/** The built-in engines read only a Work's date and contract, so members that share those share one run. */
async function runBuiltIn(briefing: Briefing, workplace: Workplace): Promise<WorkerSession["builtIn"]> {
  const mission = (await loadWorker(briefing.declaration.profile))?.mission;
  const outcomes: WorkerSession["builtIn"] = {};
  if (!mission) return outcomes;
  const allowed = briefing.assignment.claims.filter(
    (member) => !briefing.refusals?.some(({ handle }) => handle === member.handle),
  );
  const shared = new Map<string, MissionOutcome>();
  for (const member of allowed) {
    const terms = JSON.stringify([member.work.factory_date, member.work.effect_contract]);
    const outcome =
      shared.get(terms) ?? (await runMission(mission, briefing, member, workplace).catch(failure));
    shared.set(terms, outcome);
    outcomes[member.handle] = outcome;
  }
  return outcomes;
}

async function judge(session: WorkerSession, claim: ClaimMember, calls: Call[]): Promise<MissionOutcome> {
  const finish = calls.find(isFinish);
  if (!finish) {
    const refusal = calls.findLast((call) => call.refusal)?.refusal;
    const summary = `The agent did not finish this Claim. ${refusal ?? ""}`.trim();
    return { kind: "failed", reason: "no_finish", lasting: false, summary };
  }

  const before = calls.slice(0, calls.indexOf(finish));
  const remarks = acceptedOutputs(before)
    .filter(({ tool }) => isRemark(tool))
    .map(({ args }) => String(args.message ?? args.reason ?? ""));
  const nothingToDo = { kind: "nothing_to_do", summary: remarks.join(" ") } as const;
  if (finish.args.outcome === "cancelled") {
    const summary = ["The agent cancelled this Claim.", ...remarks].join(" ");
    return isIdle(before)
      ? nothingToDo
      : { kind: "failed", reason: "agent_cancelled", lasting: false, summary };
  }

  checkCompletion(session, claim, before);
  const mayWrite = "outputs" in contractFor(claim, session.briefing.declaration);
  if (mayWrite && isIdle(before)) return nothingToDo;
  const outputs = deliverableOutputs(before);
  const intents: Intent[] = [];
  for (const [index, call] of outputs.entries())
    intents.push(await intentOf(session, claim, call, outputs.slice(0, index)));
  const writes = intents.filter(({ type }) => !isRemark(type));
  const summary = [`The agent proposed ${plural(writes.length, "output")}.`, ...remarks].join(" ");
  return { kind: "completed", intents, summary };
}
