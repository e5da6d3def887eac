import { expect, test } from "vitest";
import { agentFor } from "../../plans/engine.ts";
import { readWorkflows } from "../declarations.ts";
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
