import type { Caller } from "../checkout/caller.ts";
import { GitHubError } from "../factory/hosts/github/errors.ts";
import { openGitHubHost } from "../factory/hosts/github/host.ts";
import { workflowFile } from "../factory/hosts/github/names.ts";
import { dispatchWorkflow } from "../factory/hosts/github/runs.ts";
import { githubName } from "../factory/hosts/origin.ts";
import { factoryDispatcher } from "../plans/declaration.ts";
import { FactoryError } from "../plans/errors.ts";
import { builtInProfiles } from "../workers/registry.ts";
import type { DispatcherInputs } from "./runner.ts";

export async function launchDispatcher(
  caller: Caller,
  options: { repo?: string; ref?: string; workflow?: string; inputs?: DispatcherInputs },
): Promise<{ repository: string; workflow: string; ref: string; run_id: string | null; url: string }> {
  const { repo, inputs, workflow = factoryDispatcher } = options;
  if (builtInProfiles.includes(workflow)) {
    throw new FactoryError(
      "not_a_dispatcher",
      `${workflow} is a worker, and only a dispatcher can start one.`,
      "Use `eslint-factory launch` with no name.",
    );
  }
  const { client, github } = await openGitHubHost({ repo: await githubName(caller, repo) });
  const { ref = github.defaultBranch } = options;
  const { repository } = github.identity;
  const file = workflowFile(workflow);
  const runsUrl = `${github.webUrl}/actions/workflows/${file}`;

  const run = await dispatchWorkflow(client, github, workflow, ref, inputs).catch((error: unknown) => {
    if (!(error instanceof GitHubError)) throw error;
    const { status, message, refused } = error;
    if (status === 404) {
      const remedy = `Run \`eslint-factory init\`, then commit .github and push it to ${github.defaultBranch}.`;
      throw new FactoryError("no_workflow", `${repository} has no workflow ${file}.`, remedy);
    }
    if (status === 422)
      throw new FactoryError("launch_refused", message, "Check --ref, and run `eslint-factory doctor`.");
    if (refused) throw error;
    throw new FactoryError("launch_uncertain", message, `It may have started all the same: see ${runsUrl}`);
  });
  return { repository, workflow, ref, run_id: run?.id ?? null, url: run?.url ?? runsUrl };
}
