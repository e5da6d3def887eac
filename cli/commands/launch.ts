import { GitHubError } from "../../factory/hosts/github/errors.ts";
import { openGitHubHost } from "../../factory/hosts/github/host.ts";
import { workflowFile } from "../../factory/hosts/github/names.ts";
import { dispatchWorkflow } from "../../factory/hosts/github/runs.ts";
import { factoryDispatcher } from "../../plans/declaration.ts";
import { builtInProfiles } from "../../workers/registry.ts";
import { FactoryError } from "../../plans/errors.ts";
import type { DispatcherInputs } from "../../workflows/runner.ts";
import type { Invocation, Reply } from "../command.ts";
import { githubName } from "../github-name.ts";

export default async function launch(
  invocation: Invocation<{ repo?: string; ref?: string }>,
  inputs?: DispatcherInputs,
): Promise<Reply> {
  const [workflow = factoryDispatcher] = invocation.args;
  if (builtInProfiles.includes(workflow)) {
    throw new FactoryError(
      "not_a_dispatcher",
      `${workflow} is a worker, and only a dispatcher can start one.`,
      "Use `eslint-factory launch` with no name.",
    );
  }
  const { client, github } = await openGitHubHost({ repo: await githubName(invocation) });
  const { ref = github.defaultBranch } = invocation.options;
  const file = workflowFile(workflow);
  const runsUrl = `${github.webUrl}/actions/workflows/${file}`;

  const run = await dispatchWorkflow(client, github, workflow, ref, inputs).catch((error: unknown) => {
    if (!(error instanceof GitHubError)) throw error;
    if (error.status === 404) {
      const remedy = `Run \`eslint-factory init\`, then commit .github and push it to ${github.defaultBranch}.`;
      throw new FactoryError("no_workflow", `${github.identity.repository} has no workflow ${file}.`, remedy);
    }
    if (error.status === 422)
      throw new FactoryError(
        "launch_refused",
        error.message,
        "Check --ref, and run `eslint-factory doctor`.",
      );
    if (error.refused) throw error;
    throw new FactoryError(
      "launch_uncertain",
      error.message,
      `It may have started all the same: see ${runsUrl}`,
    );
  });

  const url = run?.url ?? runsUrl;
  return {
    json: { repository: github.identity.repository, workflow, ref, run_id: run?.id ?? null, url },
    text: () => `Started ${workflow} on ${ref}: ${url}`,
  };
}
