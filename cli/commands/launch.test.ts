import { expect, test } from "vitest";
import { cli } from "../../testing/cli.ts";
import { stageGitHub } from "../../testing/github/stage.ts";

test("starts the dispatcher once, and says why when it cannot", async () => {
  const { github, repository, local } = await stageGitHub();
  const launch = async (...args: string[]) =>
    (await cli(local.root, ["launch", "--json", ...args], github.env())).json();
  const failure = async (...args: string[]) => (await launch(...args)).error.code;

  local.git("remote", "add", "origin", "git@elsewhere.invalid:acme/app.git");
  expect(await failure()).toBe("no_github_repository");
  expect(await failure("eslint-miner")).toBe("not_a_dispatcher");
  expect(github.requests).toEqual([]);

  local.git("remote", "set-url", "origin", `${github.endpoints.server}/acme/app.git`);
  expect(await launch()).toMatchObject({ ref: "main", run_id: String(repository.runs[0]!.id) });
  expect(await failure("nightly")).toBe("no_workflow");
  expect(await failure("--ref", "nowhere")).toBe("launch_refused");
  github.inject({ operation: "actions/create-workflow-dispatch", afterEffect: true });
  expect(await failure("--repo", "acme/app")).toBe("launch_uncertain");
  expect(repository.runs).toMatchObject([{ workflow: "eslint-factory-dispatcher.lock.yml" }, {}]);
});
