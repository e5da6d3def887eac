import { existsSync, mkdtempSync, readdirSync, renameSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, test } from "vitest";
import { call, scriptedAgent } from "../../testing/agent.ts";
import { cli } from "../../testing/cli.ts";
import { stageGitHub } from "../../testing/github/stage.ts";
import { createRepository, openTestRepository } from "../../testing/repository.ts";

const code = {
  "eslint.config.mjs": 'export default [{ rules: { "prefer-const": "warn" } }];\n',
  "a.js": "let a = 1;\nexport { a };\n",
};
const settings = (own) => ({
  ".github/eslint-factory.json": JSON.stringify({
    "control-plane": {
      packages: { "eslint-factory": { workers: { monster: { workflow: "eslint-monster" } }, ...own } },
    },
  }),
});

test("a folder of clones is served in turn, past a broken one, and none is written to (slow)", async () => {
  const clones = mkdtempSync(path.join(os.tmpdir(), "clones-"));
  const members = {
    "the shop": code,
    api: code,
    broken: { ...code, "eslint.config.mjs": "not code" },
    prose: { "README.md": "" },
  };
  for (const [name, files] of Object.entries(members))
    renameSync(createRepository(files).root, path.join(clones, name));
  const control = createRepository(settings({ "max-repositories": 2 }));
  const orchestrate = async (...args) =>
    (await cli(control.root, ["orchestrate", "--json", "--clones", clones, ...args])).json();
  const contents = () =>
    readdirSync(clones, { recursive: false }).map((name) =>
      readdirSync(path.join(clones, name, ".git"), { recursive: true }),
    );
  const before = contents();

  const preview = await orchestrate("--date", "2027-03-01", "--dry-run");
  expect(existsSync(path.join(control.root, ".git/eslint-factory"))).toBe(false);
  expect(preview.skipped).toContainEqual({
    repository: "local/prose",
    reason: "it has no JavaScript or TypeScript",
  });
  const first = await orchestrate("--date", "2027-03-01");
  expect(first).toMatchObject({ ...preview, dry_run: false });
  const second = await orchestrate("--date", "2027-03-02", "--max-repos", "1");

  const states = Object.fromEntries(
    [...first.works, ...second.works].map(({ repository, state }) => [repository.slice(6, 9), state]),
  );
  expect(states).toEqual({ the: "verified", api: "verified", bro: "cancelled" });
  expect(contents()).toEqual(before);

  const api = [...first.works, ...second.works].find(({ repository }) => repository === "local/api");
  const { id } = [...first.outputs, ...second.outputs].find(
    ({ type, work_id }) => type === "create_pull_request" && work_id === api.work_id,
  );
  const { branch } = (await cli(control.root, ["apply", id, "--json"])).json();
  expect(openTestRepository(path.join(clones, "api")).git("show", `${branch}:a.js`)).toContain(
    "const a = 1;",
  );
});

test("run obeys the same policy, and live it makes the branch", async () => {
  const repo = createRepository({ ...code, ...settings({ mode: "live" }) });
  const day = (await cli(repo.root, ["run", "--json"])).json();
  expect(day.works).toMatchObject([{ profile: "eslint-monster", mode: "live", state: "verified" }]);
  expect(day.notices).toEqual(Array(2).fill(expect.stringContaining("is not declared")));
  expect(repo.git("branch", "--list", "eslint-factory/*")).not.toBe("");
});

test("with no fleet it plans the repository itself, and no other", async () => {
  const { root } = createRepository(code);
  const preview = async (...args) =>
    (await cli(root, ["orchestrate", "--json", "--dry-run", ...args])).json();
  const { selected, dispatches } = await preview();
  expect(dispatches).toMatchObject(Array(3).fill({ repository: selected[0].repository, mode: "review" }));
  expect((await preview("--target", "acme/other")).error.code).toBe("no_fleet");
});

test("a plain run leaves a fleet's queued Work alone, and a repository that is missing is named", async () => {
  const clones = mkdtempSync(path.join(os.tmpdir(), "clones-"));
  renameSync(createRepository(code).root, path.join(clones, "api"));
  const plane = { scope: { "allowed-repositories": ["local/api", "local/typo"] } };
  // It admits the plan and asks for no dispatch.
  const { command } = scriptedAgent({
    "*": [call("work_queue_submit", { nodes: "$plan" })],
  });
  const engine = { workers: { "eslint-factory-dispatcher": { command } } };
  const { root } = createRepository({
    ...code,
    ".github/eslint-factory.json": JSON.stringify({ "control-plane": plane, engine }),
  });

  const { works, skipped } = (await cli(root, ["orchestrate", "--json", "--clones", clones])).json();
  expect(works).toMatchObject(Array(3).fill({ state: "available" }));
  expect(skipped).toEqual([{ repository: "local/typo", reason: expect.stringContaining("was not found") }]);
  expect((await cli(root, ["run", "--json"])).json().error.code).toBe("fleet_unfinished");
});

test("with --repo it starts the dispatcher, and passes the request on", async () => {
  const workflow = "on: { workflow_dispatch: { inputs: { safe_output_mode: {}, max_repos: {} } } }\n";
  const { github, repository, local } = await stageGitHub({
    files: { ".github/workflows/eslint-factory-dispatcher.lock.yml": workflow },
  });
  const args = ["orchestrate", "--repo", "acme/app", "--mode", "review", "--max-repos", "2"];
  expect(await cli(local.root, args, github.env())).toMatchObject({ exitCode: 0 });
  expect(repository.runs.map(({ inputs }) => inputs)).toEqual([
    { safe_output_mode: "review", max_repos: "2" },
  ]);
});
