import { withScratchCopy } from "../../checkout/scratch.ts";
import type { ClaimMember } from "../../plans/assignment.ts";
import type { Agent } from "../../plans/engine.ts";
import { isRemark, type Intent } from "../../plans/intents.ts";
import { plural } from "../../prompts/markdown.ts";
import { builtInMission } from "../../workers/built-in.ts";
import { failure, runMission } from "../../workers/claim-loop.ts";
import type { Mission, MissionContext, MissionOutcome } from "../../workers/mission.ts";
import type { Snapshot } from "../queue/snapshot.ts";
import { acceptedOutputs, checkCompletion, intentOf, ownCalls } from "./claim-calls.ts";
import { credit } from "./credit.ts";
import { runAgent } from "./launch.ts";
import { FINISH } from "./output-schemas.ts";
import { workerPrompt } from "./prompt.ts";
import type { Call, WorkerSession } from "./session.ts";

interface Shift {
  session: WorkerSession;
  calls: Call[];
}

/** One agent serves the whole assignment. Each member is then judged on its own calls. */
export function agentMission(agent: Agent): Mission {
  let shift: Promise<Shift> | undefined;
  return async (context) => {
    const { session, calls } = await (shift ??= work(agent, context));
    const { claim } = context;
    const outcome = await judge(session, claim, ownCalls(calls, claim)).catch(failure);
    const evidence = session.builtIn[claim.handle]?.evidence;
    return {
      ...outcome,
      evidence:
        evidence &&
        credit(context.declaration.profile, evidence, outcome.kind === "completed" ? outcome.intents : []),
    };
  };
}

async function work(agent: Agent, context: MissionContext): Promise<Shift> {
  const { source, commit, settings, date, progress, claim, contract, checkout, queue, ...briefing } = context;
  const workplace = { source, commit, settings, today: date };
  const mission = await builtInMission(briefing.declaration.profile);
  const builtIn: WorkerSession["builtIn"] = {};
  for (const member of briefing.assignment.claims) {
    if (!mission || briefing.refusals?.some(({ handle }) => handle === member.handle)) continue;
    builtIn[member.handle] = await runMission(mission, briefing, member, { ...workplace, progress }).catch(
      failure,
    );
  }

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
    return { session, calls: await runAgent(agent, session, workerPrompt(session)) };
  });
}

async function judge(session: WorkerSession, claim: ClaimMember, calls: Call[]): Promise<MissionOutcome> {
  const finishAt = calls.findIndex(({ tool, refusal }) => tool === FINISH && refusal === undefined);
  if (finishAt < 0) {
    const refusal = calls.findLast((call) => call.refusal)?.refusal;
    return {
      kind: "failed",
      reason: "no_finish",
      lasting: false,
      summary: `The agent did not finish this Claim. ${refusal ?? ""}`.trim(),
    };
  }

  const before = calls.slice(0, finishAt);
  const outputs = acceptedOutputs(before);
  const remarks = outputs
    .filter(({ tool }) => isRemark(tool))
    .map(({ args }) => String(args.message ?? args.reason ?? ""));
  const wroteNothing = outputs.every(({ tool }) => isRemark(tool));
  const isIdle = wroteNothing && outputs.some(({ tool }) => tool === "noop");
  if (calls[finishAt]?.args.outcome === "cancelled") {
    if (isIdle) return { kind: "nothing_to_do", summary: remarks.join(" ") };
    return {
      kind: "failed",
      reason: "agent_cancelled",
      lasting: false,
      summary: ["The agent cancelled this Claim.", ...remarks].join(" "),
    };
  }

  checkCompletion(session, claim, before);
  const { effect_contract } = claim.work;
  if (isIdle && !(effect_contract && "kind" in effect_contract))
    return { kind: "nothing_to_do", summary: remarks.join(" ") };
  const intents: Intent[] = [];
  for (const call of outputs) intents.push(await intentOf(session, claim, call));
  return {
    kind: "completed",
    intents,
    summary: [`The agent proposed ${plural(outputs.length - remarks.length, "output")}.`, ...remarks].join(
      " ",
    ),
  };
}
