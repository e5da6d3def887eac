import type { Intent, IntentOf } from "../../../plans/intents.ts";
import type { MissionContext } from "../../../workers/mission.ts";
import { refuse } from "../tool.ts";
import { checkCaps } from "./caps.ts";
import { applyToCopy, checkPlainChange } from "./change.ts";

/** An agent's call, before trusted code has added what it knows. */
export type Draft = { type: string } & Record<string, unknown>;

/** What one Claim has before it when a call is made. */
interface SoFar {
  /** The built-in engine's. */
  proposals: readonly Intent[];
  /** The types of the outputs that are staged already. */
  staged: readonly string[];
}

/** Holds an agent's output to the bar that the same worker's built-in engine must clear. */
export async function gate(
  context: MissionContext,
  draft: Draft,
  { proposals, staged }: SoFar,
): Promise<Intent> {
  const { profile } = context.declaration;
  if (profile === "eslint-monster") checkCaps(context, draft.type, staged);
  switch (draft.type) {
    case "create_pull_request":
      return gatePullRequest(context, {
        ...draft,
        base_commit: context.commit,
      } as IntentOf<"create_pull_request">);
    case "create_issue":
      if (profile !== "eslint-refiner") return draft as Intent;
      return (await import("./finding.ts")).gateFinding(
        context,
        draft,
        staged.filter((type) => type === draft.type).length,
      );
    case "close_issue":
    case "update_issue":
      return gateClosing(context, draft, proposals);
    default:
      return draft as Intent;
  }
}

async function gatePullRequest(
  context: MissionContext,
  draft: IntentOf<"create_pull_request">,
): Promise<Intent> {
  const change = await applyToCopy(context, draft.patch);
  if (context.declaration.profile === "eslint-miner")
    return (await import("./rule.ts")).gateAgentRule(context, draft, change);
  if (context.declaration.profile === "eslint-monster")
    return (await import("./fix.ts")).gateAgentFix(context, draft, change);
  await checkPlainChange(change);
  return draft;
}

/** An issue that tracks findings closes on the word of a scan, never on an agent's. */
function gateClosing({ items }: MissionContext, draft: Draft, proposals: readonly Intent[]): Intent {
  const item = items.find(({ kind, number }) => kind === "issue" && number === draft.issue_number);
  if (!item)
    refuse(
      `Issue ${String(draft.issue_number)} is not one of this worker's`,
      "Use a number from the prompt's items.",
    );
  if (item.data === undefined || (draft.type === "update_issue" && draft.status !== "closed"))
    return draft as Intent;
  const proven = proposals.find(
    (intent) =>
      intent.type === "close_issue" && "issue_number" in intent && intent.issue_number === item.number,
  );
  return proven && draft.type === "close_issue"
    ? proven
    : refuse(
        `No scan shows that issue ${item.number} is resolved`,
        "Leave it open; it closes once its findings are gone.",
      );
}
