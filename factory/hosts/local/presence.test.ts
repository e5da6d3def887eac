import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, test } from "vitest";
import { isRunning } from "./presence.ts";

const ownNetwork = ["--map-root-user", "--net"];
const hasNamespaces = spawnSync("unshare", [...ownNetwork, "true"]).status === 0;

test.runIf(hasNamespaces)("a run in a container counts as alive until it is killed", async () => {
  const repository = {
    stateDir: path.join(mkdtempSync(path.join(os.tmpdir(), "state-")), "long".repeat(40)),
  };
  const script = `
    const { announceRun } = await import(${JSON.stringify(new URL("presence.ts", import.meta.url))});
    await announceRun(${JSON.stringify(repository)}, "1234");
    console.log("ready");
    process.stdin.resume();`;
  const node = [process.execPath, "--import", "tsx", "--input-type=module", "--eval", script];
  const run = spawn("unshare", [...ownNetwork, ...node], { stdio: ["pipe", "pipe", "inherit"] });
  await once(run.stdout, "data");
  const whileAlive = await isRunning(repository, "1234");
  run.kill("SIGKILL");
  await once(run, "exit");
  expect([whileAlive, await isRunning(repository, "1234")]).toEqual([true, false]);
});
