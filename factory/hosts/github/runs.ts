import type { RestEndpointMethodTypes } from "@octokit/rest";
import { canonical } from "../../../plans/canonical-json.ts";
import { describeError } from "../../../plans/errors.ts";
import type { LaunchOutcome, NativeRun, Runs } from "../runs.ts";
import { readArtifact } from "./artifacts.ts";
import type { Client } from "./client.ts";
import { absentOn, GitHubError } from "./errors.ts";
import {
  ASSIGNMENT_INPUT,
  dispatchIdIn,
  STAGED_FILE,
  stagedArtifact,
  workflowFile,
  workflowNameOf,
} from "./names.ts";
import type { Pins } from "./pins.ts";
import { sameLogin } from "./post.ts";
import type { GitHubRepository } from "./repository.ts";

type WorkflowRun = RestEndpointMethodTypes["actions"]["getWorkflowRun"]["response"]["data"];

const CLOCK_SKEW_MS = 300_000;
/** GitHub stops a filtered list of runs here. */
const LISTED_RUNS = 1000;
/** A worker gives up on its binding long before this, so a run that appeared later could do nothing. */
const LAUNCH_WINDOW_MS = 3_600_000;

/** Sends one `workflow_dispatch`, once. Gives the run, unless the server is too old to name it. */
export async function dispatchWorkflow(
  { octokit }: Client,
  { at }: GitHubRepository,
  workflow: string,
  ref: string,
  inputs?: Record<string, string>,
): Promise<{ id: string; url: string } | undefined> {
  const request = { once: true };
  const response = await octokit.rest.actions.createWorkflowDispatch({
    ...at,
    workflow_id: workflowFile(workflow),
    ref,
    inputs,
    request,
  });
  // Octokit's types describe the older API version, which answers with nothing.
  const run = response.data as { workflow_run_id: number; html_url: string } | undefined;
  return run ? { id: String(run.workflow_run_id), url: run.html_url } : undefined;
}

/** `login` is who dispatchers launch as. */
export function githubRuns(client: Client, repository: GitHubRepository, login: string, pins: Pins): Runs {
  const { octokit, clock } = client;
  const { actions } = octokit.rest;
  const { at } = repository;

  async function get(runId: string): Promise<NativeRun | undefined> {
    if (!/^\d{1,15}$/.test(runId)) return undefined;
    const found = await actions.getWorkflowRun({ ...at, run_id: Number(runId) }).catch(absentOn(404));
    if (found) return nativeRunOf(found.data);
    // GitHub also answers 404 to a token that may not look. This throws for such a token.
    await actions.listWorkflowRunsForRepo({ ...at, per_page: 1 });
    return undefined;
  }

  return {
    get,
    artifact: (runId, name) => readArtifact(client, repository, runId, name),

    async staged(runId) {
      const files = await readArtifact(client, repository, runId, stagedArtifact(1));
      try {
        return JSON.parse(new TextDecoder().decode(files?.[STAGED_FILE]));
      } catch {
        return undefined;
      }
    },

    async launch(assignment, route): Promise<LaunchOutcome> {
      let sent = false;
      try {
        const branch = await pins.branchAt(route.ref);
        const inputs = { [ASSIGNMENT_INPUT]: canonical(assignment) };
        sent = true;
        const run = await dispatchWorkflow(client, repository, route.workflow, branch, inputs);
        return run
          ? { kind: "launched", runId: run.id }
          : { kind: "uncertain", reason: "GitHub did not say which run it started." };
      } catch (error) {
        const startedNothing = !sent || (error instanceof GitHubError && error.refused);
        return { kind: startedNothing ? "rejected" : "uncertain", reason: describeError(error) };
      }
    },

    async find(dispatchId, route, sender, since) {
      // Asked before the list is read, so that the list cannot miss what the sender did last.
      const isLate = clock.now() - since > LAUNCH_WINDOW_MS;
      const senderIsGone = isLate && (await get(sender).then((run) => !run || run.ended !== undefined));
      const listed = await octokit.paginate(actions.listWorkflowRuns, {
        ...at,
        workflow_id: workflowFile(route.workflow),
        event: "workflow_dispatch",
        created: `>=${new Date(since - CLOCK_SKEW_MS).toISOString().replace(/\.\d+/, "")}`,
        per_page: 100,
      });
      // A person who types the same assignment in by hand starts a run with the same title.
      const runs = listed
        .map(nativeRunOf)
        .filter((run) => run.dispatchId === dispatchId && sameLogin(run.principal, login));
      return { runs, conclusive: senderIsGone && listed.length < LISTED_RUNS };
    },
  };
}

function nativeRunOf(run: WorkflowRun): NativeRun {
  return {
    id: String(run.id),
    attempt: run.run_attempt ?? 1,
    workflow: workflowNameOf(run.path),
    principal: run.actor?.login ?? "ghost",
    createdAt: Date.parse(run.created_at),
    url: run.html_url,
    repositoryId: String(run.repository.id),
    revision: run.head_sha,
    event: run.event,
    dispatchId: dispatchIdIn(run.display_title),
    ended:
      run.status === "completed"
        ? { conclusion: run.conclusion ?? "failure", at: Date.parse(run.updated_at) }
        : undefined,
  };
}
