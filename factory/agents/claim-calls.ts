import type { ClaimMember } from "../../plans/assignment.ts";
import { allowance, contractProblems } from "../../plans/contract.ts";
import { contractFor, intentProblems } from "../../plans/intent-checks.ts";
import { isRemark, type Intent } from "../../plans/intents.ts";
import { runMission } from "../../workers/claim-loop.ts";
import { gate } from "./gate.ts";
import { ACCEPT, FINISH } from "./output-schemas.ts";
import type { Call, WorkerSession } from "./session.ts";
import { GIVE_UP, refuse } from "../../workers/tool.ts";

// The rules for one Claim's calls. The tools apply them as the agent works, and the worker again once it has ended.

export const ownCalls = (calls: readonly Call[], { handle }: ClaimMember): Call[] =>
  calls.filter((call) => call.handle === handle);

export const acceptedOutputs = (calls: readonly Call[]): Call[] =>
  calls.filter(({ tool, refusal }) => tool !== FINISH && refusal === undefined);

/** An agent may give up more than once, but a contract allows one remark of each type. */
export const deliverableOutputs = (calls: readonly Call[]): Call[] =>
  acceptedOutputs(calls).filter(
    (call, _, all) => !isRemark(call.tool) || all.find(({ tool }) => tool === call.tool) === call,
  );

export const isFinish = ({ tool, refusal }: Call): boolean => tool === FINISH && refusal === undefined;

export function isIdle(calls: readonly Call[]): boolean {
  const tools = acceptedOutputs(calls).map(({ tool }) => tool);
  return tools.includes("noop") && tools.every(isRemark);
}

/** What the built-in engine would have delivered. Its memory describes its own run, so an agent cannot accept it. */
export function proposalsFor({ builtIn }: WorkerSession, { handle }: ClaimMember): Intent[] {
  const outcome = builtIn[handle];
  return outcome?.kind === "completed" ? outcome.intents.filter((intent) => !("memory" in intent)) : [];
}

function proposalOf(session: WorkerSession, claim: ClaimMember, { args }: Call): Intent {
  return (
    proposalsFor(session, claim)[Number(args.number) - 1] ??
    refuse(`There is no proposal ${String(args.number)}`, "Use a number from the prompt.")
  );
}

const typeOf = (session: WorkerSession, claim: ClaimMember, call: Call): string =>
  call.tool === ACCEPT ? proposalOf(session, claim, call).type : call.tool;

const typesOf = (session: WorkerSession, claim: ClaimMember, calls: readonly Call[]): string[] =>
  deliverableOutputs(calls).map((call) => typeOf(session, claim, call));

export function checkRoom(session: WorkerSession, claim: ClaimMember, call: Call, earlier: Call[]): void {
  const type = typeOf(session, claim, call);
  const allowed = allowance(contractFor(claim, session.briefing.declaration), type);
  if (typesOf(session, claim, [...earlier, call]).filter((other) => other === type).length <= allowed) return;
  refuse(`The contract allows ${claim.handle} ${allowed} ${type}`, GIVE_UP);
}

/** The intent that a call stands for, if it passes its worker's gate. */
export async function intentOf(
  session: WorkerSession,
  claim: ClaimMember,
  call: Call,
  earlier: readonly Call[],
): Promise<Intent> {
  if (call.tool === ACCEPT) return proposalOf(session, claim, call);
  const { briefing, workplace } = session;
  const { data, ...args } = call.args;
  const soFar = { proposals: proposalsFor(session, claim), staged: typesOf(session, claim, earlier) };
  const intent = await runMission(
    (context) => gate(context, { ...args, type: call.tool }, soFar),
    briefing,
    claim,
    {
      ...workplace,
      progress() {},
    },
  );
  const problems = intentProblems(briefing.declaration, claim, intent);
  if (problems.length > 0) refuse(problems.join("; "), "Correct that and call again.");
  return intent;
}

/** A Claim completes only if every refusal was put right, and its contract is met or it has nothing to do. */
export function checkCompletion(session: WorkerSession, claim: ClaimMember, calls: readonly Call[]): void {
  const uncorrected = calls.find(
    (call, index) =>
      call.refusal !== undefined &&
      call.tool !== FINISH &&
      !acceptedOutputs(calls.slice(index)).some(
        ({ tool }) => tool === call.tool || tool === "report_incomplete",
      ),
  );
  if (uncorrected) {
    refuse(
      `A call to ${uncorrected.tool} was refused and not corrected: ${uncorrected.refusal}`,
      "Call it again correctly, or give it up with report_incomplete.",
    );
  }
  if (isIdle(calls)) return;
  const problems = contractProblems(
    contractFor(claim, session.briefing.declaration),
    typesOf(session, claim, calls),
  );
  if (problems.length > 0)
    refuse(problems.join("; "), "Stage what is missing, or call noop and finish as cancelled.");
}
