import { existsSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { gitBranch } from "../../factory/queue/branch.ts";
import { readWorkQueueSettings } from "../../factory/queue/settings.ts";
import { cli } from "../../testing/cli.ts";
import { cohort, completed, dispatch } from "../../testing/queue/fixtures.ts";
import { World } from "../../testing/queue/world.ts";
import { createRepository } from "../../testing/repository.ts";

test("with no queue, reads say uninitialized and nothing is created", async () => {
  const { root } = createRepository({ "a.js": "" });
  expect((await cli(root, ["queue", "stats", "--json"])).json()).toMatchObject({
    queue_state: "uninitialized",
  });
  expect((await cli(root, ["queue", "pause", "--json"])).json().error.code).toBe("queue_missing");
  expect(existsSync(path.join(root, ".git/eslint-factory"))).toBe(false);
});

test("an operator inspects, pauses, cancels and audits, across a checkpoint", async () => {
  const { root } = createRepository({
    "a.js": "",
    ".github/eslint-factory.json": '{"ledger": {"branch": "ops/queue"}}',
  });
  const world = Object.assign(new World(), { checkpointAfter: 8 });
  const branch = gitBranch({ gitDir: path.join(root, ".git/eslint-factory/store.git") }, "ops/queue");
  await dispatch(world.session(undefined, branch), cohort(0), { maxClaims: 1 });
  world.endRun("2", "success", completed(world.runs.get("2")!.assignment!));
  await dispatch(world.session(undefined, branch), [], { maxClaims: 0 });
  const json = async (...args) => (await cli(root, [...args, "--json"])).json();

  expect((await json("queue", "pause", "--reason", "freeze")).changed).toBe(true);
  expect((await cli(root, ["queue", "explain", "y"])).stdout).toMatch(/paused: freeze.*\n.*queue resume/);
  expect((await json("queue", "resume")).changed).toBe(true);
  expect(await json("queue", "cancel", "y")).toMatchObject({
    state: "cancelled",
    reason: "cancelled_by_operator",
  });
  expect((await json("queue", "cancel", "x")).error.code).toBe("too_late");
  expect(await json("queue", "state", "--limit", "1")).toMatchObject({
    works: [{ node_key: "z" }],
    omitted: 2,
  });
  expect((await json("queue", "stats")).counts).toMatchObject({ available: 1, verified: 1, cancelled: 1 });
  expect(await json("queue", "verify")).toMatchObject({ valid: true, works: 3, checkpoints: 1 });
  expect(await json("audit", "2")).toMatchObject({
    admitted: 0,
    launched: 1,
    verified: 1,
    released: 1,
    outputs: [{}],
  });
  expect((await json("audit", "99")).error.code).toBe("unknown_run");
});

test("aw.json is read as people save it, and only its work_queue is judged", async () => {
  const repo = createRepository();
  const read = (text) => (
    repo.write({ ".github/workflows/aw.json": text }),
    readWorkQueueSettings(repo.root)
  );
  expect(await read('\ufeff{\r\n"other": 1.5,\r\n"work_queue": {"concurrency": 2,}}')).toEqual({
    concurrency: 2,
  });
  await expect(read('{"work_queue": {"retry": {"max_attempts": 17}}}')).rejects.toThrow(
    '"work_queue.retry.max_attempts" must be <= 16',
  );
});
