import { git } from "../../checkout/git.ts";
import { tryPatch } from "../../checkout/patch.ts";
import { scanCommit } from "../../checkout/scan/scan-commit.ts";
import type { Intent, IntentOf } from "../../plans/intents.ts";
import type { MissionContext } from "../../workers/mission.ts";
import { loadAgentRules } from "../../workers/registry.ts";
import { checkNoSilencing, isFixablePath } from "../../workers/silencing.ts";
import { refuse, UNDO } from "../../workers/tool.ts";
import type { AppliedPatch } from "../../workers/worker.ts";
import { fileProblems } from "../delivery/patch-check.ts";

/** An intent as an agent gives it, before trusted code has added what it knows. */
export type AgentIntent = { type: string } & Record<string, unknown>;

/** `proposals` are the built-in engine's intents, and `staged` the types of the Claim's earlier ones. */
export async function gate(
  context: MissionContext,
  intent: AgentIntent,
  { proposals, staged }: { proposals: readonly Intent[]; staged: readonly string[] },
): Promise<Intent> {
  const rules = await loadAgentRules(context.declaration.profile);
  rules?.checkCaps?.(context, intent.type, staged);
  if (intent.type === "close_issue" || intent.type === "update_issue")
    return gateClosing(context, intent, proposals);
  if (intent.type === "create_issue" && rules?.gateIssue)
    return rules.gateIssue(context, intent as IntentOf<"create_issue">, staged);
  if (intent.type !== "create_pull_request") return intent as Intent;

  const pullRequest = { ...intent, base_commit: context.commit } as IntentOf<"create_pull_request">;
  const patch = await applyToCopy(context, pullRequest.patch);
  if (rules?.gatePullRequest) return rules.gatePullRequest(context, pullRequest, patch);
  // A worker without a gate of its own may make any change that leaves the checks as strict as they were.
  const files = [...patch.added, ...patch.edited];
  const config = files.find((file) => !isFixablePath(file));
  if (config) refuse(`The change touches ${config}, which decides what is checked`, UNDO);
  await checkNoSilencing(patch.copy.root, files);
  return pullRequest;
}

async function applyToCopy(
  { source, commit, settings, checkout }: MissionContext,
  patch: string,
): Promise<AppliedPatch> {
  const files = patch ? await tryPatch(source.gitDir, commit, patch) : undefined;
  if (!files?.length)
    refuse("Your working folder holds no change that git can apply", "Edit the files first.");
  const problems = fileProblems(files);
  if (problems.length > 0) refuse(problems.join("; "), UNDO);

  const base = await scanCommit(source, commit, settings.scan, checkout);
  const copy = await checkout();
  await git(copy.root, ["apply", "--index", "--whitespace=nowarn"], { input: patch });
  const paths = (isNew: boolean): string[] =>
    files.filter(({ before }) => (Number(before) === 0) === isNew).map(({ path }) => path);
  return { copy, base, added: paths(true), edited: paths(false) };
}

/** An issue that tracks findings closes only when a scan shows them gone, whatever the agent says. */
function gateClosing({ items }: MissionContext, intent: AgentIntent, proposals: readonly Intent[]): Intent {
  const item = items.find(({ kind, number }) => kind !== "discussion" && number === intent.issue_number);
  if (!item)
    refuse(
      `Issue ${String(intent.issue_number)} is not one of this worker's`,
      "Use a number from the prompt's items.",
    );
  const isFreeToEdit =
    item.data === undefined || (intent.type === "update_issue" && intent.status !== "closed");
  if (item.kind === "issue" && isFreeToEdit) return intent as Intent;
  const proven = proposals.find(
    (other) => other.type === "close_issue" && "issue_number" in other && other.issue_number === item.number,
  );
  return proven && intent.type === "close_issue"
    ? proven
    : refuse(
        `No scan shows that issue ${item.number} is resolved`,
        "Leave it open; it closes once its findings are gone.",
      );
}
