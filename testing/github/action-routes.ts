import { http, HttpResponse } from "msw";
import { parse } from "yaml";
import { refuse } from "./access.ts";
import { repositoryJson } from "./repository-routes.ts";
import type { SimulatedRepository, SimulatedRun } from "./repository.ts";
import { pageOf, repositoryRoute, timestamp, type Answer, type RepositoryCall, type Route } from "./rest.ts";

const FOLDER = ".github/workflows/";

function workflowFiles(repository: SimulatedRepository): string[] {
  const tip = repository.tip(repository.defaultBranch);
  return tip
    ? repository
        .git("ls-tree", "--name-only", tip, FOLDER)
        .split("\n")
        .filter((file) => /\.ya?ml$/.test(file))
        .map((file) => file.slice(FOLDER.length))
    : [];
}

function runJson(run: SimulatedRun): object {
  const { id, repository, event, ended } = run;
  return {
    id,
    event,
    path: FOLDER + run.workflow,
    head_branch: run.ref,
    head_sha: run.sha,
    run_attempt: run.attempt,
    display_title: run.title,
    actor: { login: run.actor },
    status: ended ? "completed" : "in_progress",
    conclusion: ended?.conclusion ?? null,
    html_url: `${repository.url}/actions/runs/${id}`,
    created_at: timestamp(run.createdAt),
    updated_at: timestamp(ended?.at ?? run.createdAt),
    repository: repositoryJson(repository),
  };
}

function listRuns(call: RepositoryCall): Answer {
  const { event, created = "" } = Object.fromEntries(call.url.searchParams);
  const runs = call.repository.runs
    .filter(
      (run) =>
        run.workflow === (call.params.workflow_id ?? run.workflow) && run.event === (event ?? run.event),
    )
    .filter((run) => call.github.isListed(run) && !(run.createdAt < Date.parse(created.replace(">=", ""))))
    .reverse();
  const { entries, headers } = pageOf(call, runs.slice(0, 1000));
  return { headers, body: { total_count: runs.length, workflow_runs: entries.map(runJson) } };
}

/** Of Actions' expressions, only `inputs.NAME` and `fromJSON(inputs.NAME).FIELD` are understood. */
function titleOf(runName: string, inputs: Record<string, string>): string {
  return runName.replace(
    /\$\{\{ (?:fromJSON\()?inputs\.(\w+)(?:\)\.(\w+))? \}\}/g,
    (_, name: string, field?: string) => (field ? JSON.parse(inputs[name] ?? "{}")[field] : inputs[name]),
  );
}

const runOf = ({ repository, params }: RepositoryCall): SimulatedRun =>
  repository.runs.find(({ id }) => String(id) === params.run_id) ?? refuse(404, "Not Found");

/** Artifacts are served from another place, by an address that is its own credential. */
const artifactStorage: Route = (github) =>
  http.get(`${github.endpoints.server}/storage/:id`, ({ params }) => {
    const artifact = github.repositories
      .flatMap(({ artifacts }) => artifacts)
      .find(({ id }) => String(id) === params.id);
    return new HttpResponse(artifact?.zip, { headers: { "content-type": "application/zip" } });
  });

export const actionRoutes = [
  artifactStorage,
  repositoryRoute("actions/list-workflow-runs", "actions", "read", listRuns),
  repositoryRoute("actions/list-workflow-runs-for-repo", "actions", "read", listRuns),
  repositoryRoute("actions/get-workflow-run", "actions", "read", (call) => ({ body: runJson(runOf(call)) })),

  repositoryRoute("actions/list-repo-workflows", "actions", "read", (call) => {
    const files = workflowFiles(call.repository);
    const { entries, headers } = pageOf(call, files);
    const workflows = entries.map((file) => ({
      path: FOLDER + file,
      state: call.repository.workflowStates.get(file) ?? "active",
    }));
    return { headers, body: { total_count: files.length, workflows } };
  }),

  repositoryRoute(
    "actions/create-workflow-dispatch",
    "actions",
    "write",
    ({ github, grant, repository, params, body }) => {
      const { workflow_id: file = "" } = params;
      const { ref, inputs = {} } = body;
      if (!workflowFiles(repository).includes(file)) refuse(404, "Not Found");
      if (!repository.actionsEnabled || repository.workflowStates.get(file)?.startsWith("disabled")) {
        refuse(422, "Cannot trigger a 'workflow_dispatch' on a disabled workflow");
      }
      const sha = repository.tip(ref) ?? refuse(422, `No ref found for: ${ref}`);
      const workflow = parse(repository.git("show", `${sha}:${FOLDER}${file}`));
      if (workflow.on?.workflow_dispatch === undefined)
        refuse(422, "Workflow does not have 'workflow_dispatch' trigger");
      if (
        Object.entries(inputs).some(
          ([name, value]) => !workflow.on.workflow_dispatch?.inputs?.[name] || typeof value !== "string",
        )
      ) {
        refuse(422, "Unexpected inputs provided");
      }
      if (JSON.stringify(inputs).length > 65_535) refuse(422, "inputs are too large");

      const title = titleOf(workflow["run-name"] ?? workflow.name ?? file, inputs);
      const { id } = repository.startRun(file, {
        ref,
        sha,
        inputs,
        title,
        event: "workflow_dispatch",
        actor: grant.login,
      });
      return github.enterprise
        ? { status: 204 }
        : { body: { workflow_run_id: id, html_url: `${repository.url}/actions/runs/${id}` } };
    },
  ),

  repositoryRoute("actions/list-workflow-run-artifacts", "actions", "read", (call) => {
    const wanted = call.url.searchParams.get("name");
    const { id: ofRun } = runOf(call);
    const artifacts = call.repository.artifacts
      .filter(({ runId, name }) => runId === ofRun && name === (wanted ?? name))
      .map(({ id, name, expired, zip }) => ({ id, name, expired, size_in_bytes: zip.length }));
    return { body: { total_count: artifacts.length, artifacts } };
  }),

  repositoryRoute("actions/download-artifact", "actions", "read", ({ github, params }) => ({
    status: 302,
    headers: { location: `${github.endpoints.server}/storage/${params.artifact_id}` },
  })),

  repositoryRoute(
    "actions/get-github-actions-permissions-repository",
    "administration",
    "read",
    ({ repository }) => ({
      body: { enabled: repository.actionsEnabled, allowed_actions: "all" },
    }),
  ),

  repositoryRoute(
    "actions/get-github-actions-default-workflow-permissions-repository",
    "administration",
    "read",
    ({ repository }) => ({
      body: { can_approve_pull_request_reviews: repository.actionsMayOpenPullRequests },
    }),
  ),

  repositoryRoute(
    "actions/get-repo-secret",
    "secrets",
    "read",
    ({ repository, params: { secret_name: name = "" } }) => ({
      body: repository.secrets.has(name) ? { name } : refuse(404, "Not Found"),
    }),
  ),
];
