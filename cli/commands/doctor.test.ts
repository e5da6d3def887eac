import { expect, test } from "vitest";
import { COPILOT_TOKEN } from "../../factory/hosts/github/names.ts";
import { cli } from "../../testing/cli.ts";
import { stageGitHub } from "../../testing/github/stage.ts";

const DISPATCHER = "eslint-factory-dispatcher.lock.yml";
const settings = (mode: string) => ({
  ".github/eslint-factory.json": JSON.stringify({ "control-plane": { defaults: { mode } } }),
});

// One story, because `init` is slow.
test("passes a repository that is set up, names every problem with a remedy, and writes nothing (slow)", async () => {
  const { github, repository, local } = await stageGitHub({ files: settings("live"), hasDiscussions: true });
  async function doctor(token?: string) {
    const { exitCode, json } = await cli(local.root, ["doctor", "--json"], github.env(token));
    const findings = json().checks.filter(({ status }) => status !== "ok");
    for (const { remedy } of findings) expect(remedy).toMatch(/\w/);
    return {
      exitCode,
      findings: findings.map(({ status, name, message }) => `${status} ${name}: ${message}`),
    };
  }
  function push(files = {}) {
    local.commit("Change", files);
    repository.pushFrom(local.root);
  }

  local.git("remote", "add", "origin", `${github.endpoints.server}/acme/app.git`);
  expect(await cli(local.root, ["init"])).toMatchObject({ exitCode: 0 });
  expect(await doctor("")).toEqual({ exitCode: 1, findings: ["problem access: There is no GitHub token."] });

  push();
  repository.secrets.add(COPILOT_TOKEN);
  repository.branchRules = (branch) =>
    branch === "main" ? ["deletion", "required_signatures"] : ["non_fast_forward"];
  repository.startRun(DISPATCHER);
  expect(await doctor()).toEqual({ exitCode: 0, findings: [] });

  const refiner = ".github/workflows/eslint-refiner.lock.yml";
  push({ [refiner]: `${local.read(refiner)}# edited\n`, ".github/workflows/eslint-monster.lock.yml": null });
  local.git("checkout", "HEAD~", "--", refiner);
  Object.assign(repository, {
    hasDiscussions: false,
    actionsEnabled: false,
    actionsMayOpenPullRequests: false,
  });
  repository.secrets.clear();
  repository.workflowStates.set("eslint-miner.lock.yml", "disabled_inactivity");
  repository.branchRules = (branch) =>
    branch === "work-queue"
      ? ["pull_request"]
      : branch === "main"
        ? ["required_status_checks", "commit_message_pattern"]
        : branch.startsWith("memory/")
          ? ["deletion"]
          : [];
  repository.finishRun(repository.startRun(DISPATCHER), "failure");
  const findings = [
    /^problem lock files: .*eslint-monster/,
    /^note repository: Discussions are turned off/,
    /^problem actions: /,
    /^problem pull requests: /,
    /^note merging: main requires checks/,
    /^note merging: .*commit_message_pattern/,
    /^problem workflows: eslint-miner.lock.yml is disabled \(inactivity\)/,
    /^problem workflows: eslint-refiner.lock.yml on main differs/,
    /^problem workflows: eslint-monster.lock.yml is not on main/,
    /^problem branches: .*work-queue \(pull_request\)/,
    /^note branches: .*deleting memory/,
    /^note copilot: /,
    /^problem last run: /,
  ];
  expect(await doctor()).toEqual({
    exitCode: 1,
    findings: findings.map((pattern) => expect.stringMatching(pattern)),
  });

  // Review mode opens no pull request and assigns nobody. Only an administrator can read the Actions settings.
  push(settings("review"));
  const reader = github.token({ permissions: { contents: "read", actions: "read" } });
  const { stdout } = await cli(local.root, ["doctor"], github.env(reader));
  expect(stdout).toMatch(/^unknown +actions/m);
  expect(stdout).not.toMatch(/^\w+ +(pull requests|copilot)/m);
  expect(github.requests.filter(({ writes }) => writes)).toEqual([]);
});
