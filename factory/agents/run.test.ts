import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packageFile } from "../../checkout/package-files.ts";
import { utcDate } from "../../plans/date.ts";
import { workersOn } from "../../plans/declaration.ts";
import { call, scriptedAgent } from "../../testing/agent.ts";
import { cli } from "../../testing/cli.ts";
import { createRepository } from "../../testing/repository.ts";
import { readDispatchers } from "../../workflows/declarations.ts";

const code = {
  "eslint.config.mjs": 'export default [{ rules: { eqeqeq: "warn" } }];\n',
  "a.js": "export const a = 1;\n",
};
const settings = (engine, queue = {}, more = {}) => ({
  ".github/eslint-factory.json": JSON.stringify({ engine, ...more }),
  ".github/workflows/aw.json": JSON.stringify({ work_queue: { retry: { max_attempts: 1 }, ...queue } }),
});

test("an agent dispatcher admits two roots, and one batch completes one member and cancels the other", async () => {
  const node = (node_key, plan) => ({
    graph_id: "eslint-refinement",
    node_key,
    worker_profile: "eslint-refiner",
    payload: { plan },
  });
  const memory = {
    work_id: "$h1",
    strategy: "edges",
    findings: ["One"],
    metrics: { issues_created: 1 },
    next_actions: ["Add a case"],
  };
  const agent = scriptedAgent({
    "eslint-factory-dispatcher": [
      call("work_queue_read", { pool: "default", limit: 3 }),
      call("work_queue_submit", { nodes: [{ ...node("wide", "x"), payload: { factory_mode: "live" } }] }),
      call("work_queue_submit", { nodes: [node("edges", "Check edges"), node("wording", "Check wording")] }),
      call("work_queue_dispatch_next", { pool: "default", max_claims: 3, max_dispatches: 3 }),
    ],
    "eslint-refiner": [
      call("work_queue_explain", { work: "$h1", pool: "default" }),
      call("create_issue", {
        claim_handle: "h1",
        title: "An optional chain is misread",
        body: "Add a case.",
      }),
      call("persist_eslint_memory", { claim_handle: "h1", memory }),
      call("work_queue_claim_finish", { claim_handle: "h1", outcome: "completed" }),
      call("work_queue_claim_finish", { outcome: "cancelled" }),
      call("work_queue_claim_finish", { claim_handle: "h2", outcome: "cancelled" }),
    ],
  });
  const engine = { command: agent.command, env: ["MODEL_API_KEY"] };
  const workers = { "eslint-factory-dispatcher": engine, "eslint-refiner": engine };
  const repo = createRepository({
    ...code,
    ...settings({ workers }, { profiles: { "eslint-refiner": { max_claims: 2 } } }),
  });
  const { exitCode, stderr } = await cli(repo.root, ["run"], {
    MODEL_API_KEY: "key",
    OTHER: "x",
    NPM_TOKEN: "y",
  });
  expect(exitCode, stderr).toBe(0);

  const answers = agent.log().filter(({ tool }) => tool);
  expect(answers.map(({ isError }) => Number(isError)).join("")).toBe("0100000010");
  expect(JSON.parse(answers[0].text)).toMatchObject({ queue_state: "uninitialized" });
  expect(JSON.parse(answers[3].text)).toEqual({
    intent_id: expect.stringMatching(/^intent:/),
    status: "staged",
  });
  expect(answers[8].text).toContain("original handle: h1, h2");

  const [dispatcher, refiner] = agent.log().filter(({ tools }) => tools);
  expect(dispatcher.tools["work-queue"]).toEqual([
    "work_queue_read",
    "work_queue_explain",
    "work_queue_submit",
    "work_queue_dispatch_next",
  ]);
  expect(refiner.tools["work-queue"]).toEqual([
    "work_queue_read",
    "work_queue_explain",
    "work_queue_claim_finish",
  ]);
  expect(refiner.tools.safeoutputs).not.toContain("create_pull_request");
  expect(refiner.env).toContain("MODEL_API_KEY");
  expect(refiner.env.filter((name) => ["OTHER", "NPM_TOKEN"].includes(name))).toEqual([]);

  const log = (await cli(repo.root, ["queue", "log"])).stdout
    .split("\n")
    .flatMap((line) => JSON.parse(line).operations);
  const histories = log
    .filter(({ kind }) => kind === "Work")
    .map(({ work_id }) => log.filter((other) => other.work_id === work_id).map(({ kind }) => kind));
  expect(histories).toEqual([
    ["Work", "Claim", "Completion", "Result"],
    ["Work", "Claim", "ClaimCancellation", "WorkCancellation"],
  ]);
  expect(log.filter(({ kind }) => kind === "Release")).toHaveLength(1);
  expect((await cli(repo.root, ["show", "1"])).stdout).toContain("the factory has not confirmed it");
});

test("the report portfolio runs three of its ten workers a day, beside the factory (slow)", async () => {
  const folder = packageFile("examples/daily-reports");
  const sources = Object.fromEntries(
    readdirSync(folder).map((name) => [
      `.github/workflows/${name}`,
      readFileSync(`${folder}/${name}`, "utf8"),
    ]),
  );
  const agent = scriptedAgent({
    "*": [call("create_discussion", { title: "Report", body: "Text." }), call("work_queue_claim_finish")],
  });
  const workers = { "eslint-monster": { preset: "built-in" } };
  const onlyMonster = {
    "control-plane": {
      packages: { "eslint-factory": { workers: { monster: { workflow: "eslint-monster" } } } },
    },
  };
  const repo = createRepository({
    ...code,
    ...sources,
    ...settings({ command: agent.command, workers }, {}, onlyMonster),
  });

  const [, portfolio] = await readDispatchers(repo.root);
  const days = Array.from({ length: 10 }, (_, day) =>
    workersOn(portfolio, utcDate(Date.UTC(2027, 2, 1 + day))).map(({ profile }) => profile),
  );
  expect(days.flat().sort()).toEqual(
    portfolio.workers.flatMap(({ profile }) => Array(3).fill(profile)).sort(),
  );

  const { works, outputs } = (await cli(repo.root, ["run", "--date", "2027-03-01", "--json"])).json();
  expect(
    works
      .filter(({ state }) => state === "verified")
      .map(({ profile }) => profile)
      .sort(),
  ).toEqual(days[0].sort());
  expect(works).toContainEqual(
    expect.objectContaining({ profile: "eslint-monster", reason: "nothing_to_do" }),
  );
  expect(outputs).toMatchObject(Array(3).fill({ type: "create_discussion" }));
});
