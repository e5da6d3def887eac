import { memberFor, type Assignment, type ClaimMember } from "../../plans/assignment.ts";
import { limits } from "../../plans/intents.ts";
import { matches, schemaProblems, type Json } from "../../plans/schema.ts";
import { NOTHING_TO_DO, StagedRun, type Finish, type UncheckedIntent } from "../../plans/staged.ts";
import { shorten } from "../../prompts/markdown.ts";
import type { Cancellation } from "../queue/cancellation.ts";

/** How a run asks one of its Claims to end. */
export type ClaimEnding = { evidence?: Json } & (
  | { outcome: "completed"; summary?: string; intents: UncheckedIntent[] }
  | ({ outcome: "cancelled" } & Cancellation)
);

export function refusal(problems: readonly string[]): ClaimEnding {
  const summary = shorten(`Its outputs were refused: ${problems.join("; ")}.`, 2000).toWellFormed();
  return { outcome: "cancelled", reason: "outputs_refused", summary, retry: "after_backoff" };
}

/** Picks one Claim's part of a run's untrusted output. Undefined if the run did not finish that Claim. */
export function endingFor(
  assignment: Assignment,
  member: ClaimMember,
  staged: unknown,
): ClaimEnding | undefined {
  if (staged === undefined) return undefined;
  if (!matches(StagedRun, staged)) return refusal(schemaProblems(StagedRun, staged));
  if (staged.dispatch_id !== assignment.dispatch_id)
    return refusal(["they were staged for another dispatch"]);

  type Addressed = { claim_handle?: string };
  const isOwn = ({ claim_handle }: Addressed): boolean => memberFor(assignment, claim_handle) === member;
  // With several Claims, a message with an unknown handle cannot be attributed, so it is only dropped.
  if (assignment.claims.length === 1 && ![...staged.intents, ...staged.finishes].every(isOwn)) {
    return refusal(["a message names a claim_handle that is not in the assignment"]);
  }
  const [finish, ...repeats] = staged.finishes.filter(isOwn);
  if (!finish) return undefined;
  if (repeats.some((repeat) => repeat.outcome !== finish.outcome)) {
    return refusal(["the Claim was both completed and cancelled"]);
  }
  if (finish.outcome === "completed") {
    const intents = staged.intents.filter(isOwn).map(({ claim_handle, ...intent }) => intent);
    return { outcome: "completed", intents, ...summaryAndEvidence(finish) };
  }
  const { reason = "worker_cancelled", lasting } = finish;
  const retry = lasting || reason === NOTHING_TO_DO ? "never" : "after_backoff";
  return { outcome: "cancelled", reason, retry, ...summaryAndEvidence(finish) };
}

function summaryAndEvidence({ summary, evidence }: Finish): { summary?: string; evidence?: Json } {
  if (Buffer.byteLength(JSON.stringify(evidence ?? null)) <= limits.evidenceBytes) {
    return { summary: summary?.toWellFormed(), evidence };
  }
  const warning = `Its evidence was over ${limits.evidenceBytes} bytes and was not kept, so this run cannot be graded.`;
  return { summary: `${summary?.toWellFormed() ?? ""} ${warning}`.trim() };
}
