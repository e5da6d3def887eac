// What the compiled workflows and this host must agree on. Nothing here loads Octokit.

export const ACTIONS_LOGIN = "github-actions[bot]";
/** The variable, and the secret, that holds a user's token for assigning Copilot. */
export const COPILOT_TOKEN = "ESLINT_FACTORY_COPILOT_TOKEN";
/** The variables, and the secrets, of the GitHub App that opens pull requests and reaches other repositories. */
export const APP_ID = "ESLINT_FACTORY_APP_ID";
export const APP_KEY = "ESLINT_FACTORY_APP_PRIVATE_KEY";
export const ASSIGNMENT_INPUT = "work_queue_assignment";
export const STAGED_FILE = "staged.json";

export const workflowFile = (workflow: string): string => `${workflow}.lock.yml`;

/** A path that we did not compile is kept whole, so that it matches no route. */
export function workflowNameOf(path: string): string {
  return /^\.github\/workflows\/([^/]+)\.lock\.yml(@|$)/.exec(path)?.[1] ?? path;
}

/** A worker's `run-name`. GitHub does not report a run's inputs, so its title carries the dispatch id. */
export const runName = (workflow: string): string =>
  `${workflow} [\${{ fromJSON(inputs.${ASSIGNMENT_INPUT}).dispatch_id }}]`;

export const dispatchIdIn = (title: string): string | undefined => /^\S+ \[(.+)\]$/.exec(title)?.[1];

/** Named by attempt, so that a rerun cannot pass its intents off as the first attempt's. */
export const stagedArtifact = (attempt: number | string): string => `eslint-factory-staged-${attempt}`;
