import { memberFor, type ClaimMember } from "../../plans/assignment.ts";
import { describeError } from "../../plans/errors.ts";
import { checkCompletion, checkRoom, intentOf, isFinish, ownCalls } from "./claim-calls.ts";
import { FINISH, finishSchema, outputToolsOf, type OutputTool } from "./output-schemas.ts";
import type { Call, Journal, WorkerSession } from "./session.ts";
import { checkArguments, refuse, staged, type Tool } from "../../workers/tool.ts";
import type { AgentRules } from "../../workers/worker.ts";
import { clearWorkspace, workspacePatch } from "./workspace.ts";

type Judge = (claim: ClaimMember, call: Call, earlier: Call[]) => Promise<Call> | Call;

/** A refused call is written down too: a Claim cannot complete as if it had not been made. */
function stagingTool(
  session: WorkerSession,
  journal: Journal,
  { name, description, schema }: OutputTool,
  judge: Judge,
): Tool {
  const { assignment } = session.briefing;
  return {
    name,
    description,
    inputSchema: schema,
    async call(given) {
      const { claim_handle, ...args } = given;
      const claim = memberFor(assignment, claim_handle as string | undefined);
      // If the assignment has one member, a call with a wrong handle counts against that member.
      const call = { tool: name, handle: (claim ?? memberFor(assignment, undefined))?.handle, args };
      try {
        if (!claim) {
          const handles = assignment.claims.map(({ handle }) => handle).join(", ");
          refuse(
            "claim_handle does not name a member of this assignment",
            `Use the member's original handle: ${handles}.`,
          );
        }
        const earlier = ownCalls(journal.calls(), claim);
        if (earlier.some(isFinish)) refuse(`${claim.handle} is finished`, "Stage outputs before the finish.");
        checkArguments(schema, given);
        journal.add(await judge(claim, call, earlier));
        return staged();
      } catch (error) {
        journal.add({ ...call, refusal: describeError(error) });
        throw error;
      }
    },
  };
}

export function outputTools(session: WorkerSession, journal: Journal, rules?: AgentRules): Tool[] {
  const judge: Judge = async (claim, asked, earlier) => {
    const isPullRequest = asked.tool === "create_pull_request";
    const call = isPullRequest
      ? { ...asked, args: { ...asked.args, patch: await workspacePatch(session) } }
      : asked;
    checkRoom(session, claim, call, earlier);
    await intentOf(session, claim, call, earlier);
    // The next member starts from the commit, not from this one's change.
    if (isPullRequest && session.briefing.assignment.claims.length > 1) await clearWorkspace(session);
    return call;
  };
  const hasProposals = Object.keys(session.builtIn).length > 0;
  return outputToolsOf(session.briefing.declaration, hasProposals, rules?.issueArguments).map((definition) =>
    stagingTool(session, journal, definition, judge),
  );
}

export function finishTool(session: WorkerSession, journal: Journal): Tool {
  const definition = {
    name: FINISH,
    description: "Finishes one member. Without this, nothing of it is delivered.",
    schema: finishSchema,
  };
  return stagingTool(session, journal, definition, (claim, call, earlier) => {
    if (call.args.outcome !== "cancelled") checkCompletion(session, claim, earlier);
    return call;
  });
}
