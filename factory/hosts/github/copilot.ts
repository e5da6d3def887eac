import { FactoryError } from "../../../plans/errors.ts";
import type { Client } from "./client.ts";
import { GitHubError } from "./errors.ts";
import { COPILOT_TOKEN } from "./names.ts";
import type { GitHubRepository } from "./repository.ts";

/** GitHub spells its login in three ways. */
export const isCopilot = ({ login }: { login: string }): boolean =>
  /^copilot(-swe-agent(\[bot\])?)?$/i.test(login);

/** `client` holds a user's token: Actions' own cannot assign Copilot. One that has expired costs only the assignments. */
export async function canAssignCopilot(client: Client, { at }: GitHubRepository): Promise<boolean> {
  try {
    const { repository } = await client.graphql<{
      repository: { suggestedActors: { nodes: { login: string }[] } };
    }>(
      `query ($owner: String!, $repo: String!) {
        repository(owner: $owner, name: $repo) {
          suggestedActors(capabilities: [CAN_BE_ASSIGNED], first: 100) { nodes { login } }
        }
      }`,
      at,
    );
    return repository.suggestedActors.nodes.some(isCopilot);
  } catch (error) {
    if (error instanceof GitHubError) return false;
    throw error;
  }
}

export async function assignCopilot(
  { octokit }: Client,
  { at }: GitHubRepository,
  issue_number: number,
): Promise<void> {
  const { data } = await octokit.rest.issues.addAssignees({
    ...at,
    issue_number,
    assignees: ["copilot-swe-agent[bot]"],
  });
  // GitHub drops an assignee silently when the token may not assign.
  if (data.assignees?.some(isCopilot)) return;
  throw new FactoryError(
    "agent_not_assigned",
    `GitHub did not assign Copilot to issue ${issue_number}.`,
    `Give the owner of ${COPILOT_TOKEN} write access, and turn on Copilot's coding agent for the repository.`,
  );
}
