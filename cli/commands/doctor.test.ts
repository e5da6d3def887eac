import { expect, test } from "vitest";
import { COPILOT_TOKEN } from "../../factory/hosts/github/names.ts";
import { cli } from "../../testing/cli.ts";
import { stageGitHub } from "../../testing/github/stage.ts";

async function setUp(mode: string, flags = {}) {
  const settings = JSON.stringify({ "control-plane": { defaults: { mode } } });
  const stage = await stageGitHub({ files: { ".github/eslint-factory.json": settings }, ...flags });
  const { github, local } = stage;
  local.git("remote", "add", "origin", `${github.endpoints.server}/acme/app.git`);
  expect(await cli(local.root, ["init"])).toMatchObject({ exitCode: 0 });
  local.commit("Add the factory");

  async function doctor(env = github.env()) {
    const result = await cli(local.root, ["doctor", "--json"], env);
    const findings = result.json().checks.filter(({ status }) => status !== "ok");
    for (const { remedy } of findings) expect(remedy).toMatch(/\w/);
    return {
      ...result,
      findings: findings.map(({ status, name, message }) => `${status} ${name}: ${message}`),
    };
  }
  return { ...stage, doctor };
}

test("finds nothing wrong with a repository that is set up, and writes nothing", async () => {
  const { github, repository, local, doctor } = await setUp("live", { hasDiscussions: true });
  repository.pushFrom(local.root);
  repository.secrets.add(COPILOT_TOKEN);
  repository.branchRules = () => ["deletion", "non_fast_forward"];
  repository.startRun("eslint-factory-dispatcher.lock.yml");
  expect(await doctor()).toMatchObject({ exitCode: 0, findings: [] });

  const reader = github.token({ permissions: { contents: "read", actions: "read" } });
  const { stdout, exitCode } = await cli(local.root, ["doctor"], github.env(reader));
  expect([exitCode, stdout.match(/^unknown/gm)?.length]).toEqual([0, 2]);
  expect(github.requests.filter(({ writes }) => writes)).toEqual([]);
});

test("names every problem at once", async () => {
  const { repository, local, doctor } = await setUp("live", {
    actionsEnabled: false,
    actionsMayOpenPullRequests: false,
  });
  const refiner = ".github/workflows/eslint-refiner.lock.yml";
  local.commit("Damage", {
    [refiner]: `${local.read(refiner)}# edited\n`,
    ".github/workflows/eslint-monster.lock.yml": null,
  });
  repository.pushFrom(local.root);
  local.git("checkout", "HEAD~", "--", refiner);
  repository.workflowStates.set("eslint-miner.lock.yml", "disabled_inactivity");
  repository.branchRules = (branch) => (branch === "work-queue" ? ["pull_request"] : []);
  repository.finishRun(repository.startRun("eslint-factory-dispatcher.lock.yml"), "failure");

  const { exitCode, findings } = await doctor();
  expect(exitCode).toBe(1);
  expect(findings).toEqual(
    [
      /^problem lock files: .*eslint-monster/,
      /^note repository: Discussions are turned off/,
      /^problem actions: /,
      /^problem pull requests: /,
      /^problem workflows: eslint-miner.lock.yml is disabled \(inactivity\)/,
      /^problem workflows: eslint-refiner.lock.yml on main differs/,
      /^problem workflows: eslint-monster.lock.yml is not on main/,
      /^problem branches: .*work-queue \(pull_request\)/,
      /^note copilot: /,
      /^problem last run: /,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

test("asks for nothing that review mode does not use, and says when it has no token", async () => {
  const { github, repository, local, doctor } = await setUp("review", {
    hasDiscussions: true,
    actionsMayOpenPullRequests: false,
  });
  repository.pushFrom(local.root);
  expect(await doctor()).toMatchObject({
    exitCode: 0,
    findings: [expect.stringContaining("has not run yet")],
  });
  expect(await doctor(github.env(""))).toMatchObject({
    exitCode: 1,
    findings: ["problem access: There is no GitHub token."],
  });
});
