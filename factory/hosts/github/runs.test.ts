import { readFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import type { Assignment } from "../../../plans/assignment.ts";
import { secondaryLimit } from "../../../testing/github/faults.ts";
import { stageGitHub } from "../../../testing/github/stage.ts";
import { endpointsFrom } from "./endpoints.ts";
import { openGitHubHost } from "./host.ts";
import { STAGED_FILE, stagedArtifact } from "./names.ts";

const HOUR = 3_600_000;
const DISPATCH = "actions/create-workflow-dispatch";
const assignment = { version: 3, dispatch_id: "d_1", claims: [] } as unknown as Assignment;

async function setUp(options = {}) {
  const stage = await stageGitHub(options);
  const host = await stage.open();
  const route = { workflow: "eslint-miner", ref: stage.repository.tip("main")! };
  const dispatches = () => stage.github.requests.filter(({ operation }) => operation === DISPATCH).length;
  return { ...stage, host, route, dispatches, launch: () => host.runs.launch(assignment, route) };
}

describe("opening the host", () => {
  test.each([
    [{}, "https://api.github.com", "https://api.github.com/graphql"],
    [
      { GITHUB_SERVER_URL: "https://acme.ghe.com/" },
      "https://api.acme.ghe.com",
      "https://api.acme.ghe.com/graphql",
    ],
    [
      { GITHUB_SERVER_URL: "https://git.example" },
      "https://git.example/api/v3",
      "https://git.example/api/graphql",
    ],
  ])("finds the API from %j", (env, api, graphql) =>
    expect(endpointsFrom(env)).toMatchObject({ api, graphql }),
  );

  test("takes the date from the original run, also in a rerun on a later day", async () => {
    const { repository, clock, open } = await stageGitHub();
    const run = repository.startRun("eslint-factory-dispatcher.lock.yml");
    await clock.sleep(30 * HOUR);
    repository.rerun(run);
    const host = await open({ run });
    expect(host.run).toMatchObject({
      attempt: 2,
      createdAt: run.createdAt,
      workflow: "eslint-factory-dispatcher",
    });
    expect(host.repository).toEqual({
      host: "127.0.0.1",
      repository: "acme/app",
      repository_id: String(repository.id),
    });
  });

  test("refuses an environment that GitHub does not bear out", async () => {
    const { github, open } = await stageGitHub();
    await expect(open({ env: { GITHUB_REPOSITORY_ID: "1" } })).rejects.toMatchObject({
      code: "wrong_repository",
    });
    await expect(open({ env: { GITHUB_RUN_ID: "1" } })).rejects.toMatchObject({ code: "wrong_repository" });
    await expect(open({ env: { GITHUB_TOKEN: "expired" } })).rejects.toMatchObject({
      code: "github_unauthorized",
    });
    await expect(openGitHubHost({ env: github.env() })).rejects.toMatchObject({ code: "not_in_actions" });
  });

  test("appends to the step summary", async () => {
    const { local, open } = await stageGitHub();
    const file = path.join(local.root, "summary.md");
    const host = await open({ env: { GITHUB_STEP_SUMMARY: file } });
    for (const text of ["One", "Two"]) await host.summarize!(text);
    expect(readFileSync(file, "utf8")).toBe("One\n\nTwo\n\n");
  });
});

describe("launching", () => {
  test("runs the pinned revision after the default branch has moved, with the assignment as one string", async () => {
    const { repository, local, host, route, launch } = await setUp();
    local.commit("Move on", { "a.txt": "two\n" });
    repository.pushFrom(local.root);

    const outcome = await launch();
    const run = repository.runs.at(-1)!;
    expect(outcome).toEqual({ kind: "launched", runId: String(run.id) });
    expect(JSON.parse(run.inputs.work_queue_assignment!)).toEqual(assignment);
    expect(await host.runs.get(String(run.id))).toMatchObject({
      workflow: "eslint-miner",
      revision: route.ref,
      event: "workflow_dispatch",
      dispatchId: "d_1",
    });
  });

  test("keeps the workers' revision until the factory's own files change", async () => {
    const { repository, local, open, route, launch } = await setUp();
    await launch();
    const revisionAfter = async (files: Record<string, string>) => {
      local.commit("Change", files);
      repository.pushFrom(local.root);
      return (await open()).workerRevision([".github"]);
    };
    expect(await revisionAfter({ "a.txt": "two\n" })).toBe(route.ref);
    expect(await revisionAfter({ ".github/eslint-factory.json": "{}" })).toBe(repository.tip("main"));
  });

  test("sends once, and calls it rejected only when GitHub refused", async () => {
    const { github, repository, launch, dispatches } = await setUp();
    const outcomes = [];
    for (const fault of [{ status: 502 }, {}, secondaryLimit(1), { status: 422 }]) {
      github.inject({ operation: DISPATCH, ...fault });
      outcomes.push((await launch()).kind);
    }
    expect(outcomes).toEqual(["uncertain", "uncertain", "rejected", "rejected"]);
    expect(dispatches()).toBe(4);
    repository.workflowStates.set("eslint-miner.lock.yml", "disabled_manually");
    expect(await launch()).toMatchObject({
      kind: "rejected",
      reason: expect.stringContaining("disabled workflow"),
    });
  });

  test("finds its run by title on a server that does not name it, and not a person's replay", async () => {
    const { repository, host, route, clock, launch } = await setUp({ enterprise: true });
    expect(await launch()).toMatchObject({ kind: "uncertain" });
    const { id, ...run } = repository.runs.at(-1)!;
    repository.startRun(run.workflow, { ...run, actor: "someone" });
    const { runs } = await host.runs.find("d_1", route, host.run.id, clock.now());
    expect(runs).toMatchObject([{ id: String(id) }]);
  });

  test("holds that no run exists only once the sender has ended and an hour has passed", async () => {
    const { repository, host, route, clock } = await setUp();
    const isConclusive = async (since: number) =>
      (await host.runs.find("d_1", route, host.run.id, since)).conclusive;
    expect(await isConclusive(clock.now() - 2 * HOUR)).toBe(false);
    repository.finishRun(repository.runs[0]!);
    expect([await isConclusive(clock.now()), await isConclusive(clock.now() - 2 * HOUR)]).toEqual([
      false,
      true,
    ]);
  });
});

describe("reading runs", () => {
  test("never takes a denied read for an absent run", async () => {
    const { github, host } = await setUp();
    expect(await host.runs.get("1")).toBeUndefined();
    github.inject({ operation: /^actions\//, status: 404, times: 2 });
    await expect(host.runs.get(host.run.id)).rejects.toMatchObject({ code: "github_not_found" });
  });

  test("gives only what a first attempt staged as JSON, and throws if it cannot look", async () => {
    const { github, repository, host } = await setUp();
    const stagedBy = (attempt: number, text: string) => {
      const run = repository.startRun("eslint-miner.lock.yml");
      repository.uploadArtifact(run, stagedArtifact(attempt), { [STAGED_FILE]: text });
      return host.runs.staged(String(run.id));
    };
    expect([await stagedBy(1, '{"a":1}'), await stagedBy(2, "{}"), await stagedBy(1, "{")]).toEqual([
      { a: 1 },
      undefined,
      undefined,
    ]);
    github.inject({ operation: "actions/download-artifact", status: 403 });
    await expect(stagedBy(1, "{}")).rejects.toMatchObject({ code: "github_denied" });
  });
});
