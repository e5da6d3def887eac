import { expect, test } from "vitest";
import { agentFor } from "../../plans/engine.ts";
import { readWorkflows } from "../declarations.ts";
import { agentSetUp } from "./agent.ts";
import { workerLock } from "./worker.ts";

test("only the step that runs an agent gets its key, and the built-in engine gets none", async () => {
  const { workers } = await readWorkflows("/nowhere");
  const workJob = (engine) => workerLock(workers[0], {}, agentFor(engine, "eslint-miner")).jobs.work;
  expect(JSON.stringify(workJob({}))).not.toContain("secrets.");

  const { steps } = workJob({ preset: "claude", env: ["PROXY_KEY"] });
  expect(steps.filter((step) => JSON.stringify(step).includes("secrets."))).toMatchObject([
    { name: "Do the work" },
  ]);
  expect(Object.keys(steps.find(({ name }) => name === "Do the work").env)).toEqual([
    "ANTHROPIC_API_KEY",
    "PROXY_KEY",
  ]);
});

test("only Codex has user namespaces allowed, and only on GitHub's own runners", () => {
  const lifting = (preset) =>
    agentSetUp(agentFor({ preset }, "eslint-miner")).steps.filter(({ run }) => run.includes("userns=0"));
  expect(lifting("codex")).toMatchObject([{ if: expect.stringContaining("github-hosted") }]);
  expect(lifting("claude")).toEqual([]);
});
