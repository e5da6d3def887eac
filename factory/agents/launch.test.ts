import { mkdtempSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { agentFor } from "../../plans/engine.ts";
import { runAgent } from "./launch.ts";
import { presetCommand } from "./presets.ts";

const KEY = "made-up-key-0123456789";
afterEach(() => void vi.unstubAllEnvs());

function run(code, timeoutMs = 150_000) {
  vi.stubEnv("MODEL_KEY", KEY);
  const agent = {
    kind: "command",
    command: [process.execPath, "-e", code],
    variables: ["MODEL_KEY", "PATH"],
    timeoutMs,
  };
  return runAgent(agent, { workspace: os.tmpdir() }, "");
}

/** Code that journals one call with these arguments, as a server would. */
const staging = (args) => `const config = process.env.ESLINT_FACTORY_MCP_CONFIG;
  fs.writeFileSync(path.join(config, "../calls.jsonl"), JSON.stringify({ tool: "noop", args: ${args} }) + "\\n");`;

test("an agent that runs out of time is stopped", async () => {
  await expect(run("setTimeout(() => {}, 600_000)", 100)).rejects.toMatchObject({ code: "agent_timeout" });
});

test("an agent's key reaches no output and no error", async () => {
  await expect(run(staging("{ message: process.env.MODEL_KEY }"))).rejects.toMatchObject({
    code: "agent_leaked",
  });
  await expect(run("console.error('Bad key', process.env.MODEL_KEY); process.exit(1)")).rejects.toThrow(
    "Bad key ***",
  );
});

test("the servers get none of the agent's keys, but can still find programs", async () => {
  const [{ args }] = await run(staging("JSON.parse(fs.readFileSync(config)).mcpServers.safeoutputs.env"));
  expect(args).toMatchObject({ MODEL_KEY: "", PATH: process.env.PATH });
});

test("Copilot is told to wait for a slow gate", async () => {
  const folder = mkdtempSync(path.join(os.tmpdir(), "bin-"));
  const code = staging("JSON.parse(fs.readFileSync(config)).mcpServers.safeoutputs");
  const program = `#!${process.execPath}\nconst fs = require("fs"), path = require("path");\n${code}`;
  writeFileSync(path.join(folder, "copilot"), program, { mode: 0o755 });
  vi.stubEnv("PATH", folder);
  const [{ args }] = await runAgent(
    agentFor({ preset: "copilot" }, "eslint-miner"),
    { workspace: folder },
    "",
  );
  expect(args.timeout).toBe(900_000);
});

test("Codex is told to wait for the servers to start", () => {
  const command = presetCommand({ preset: "codex" }, "mcp.json", { one: { command: "node", args: [] } });
  expect(command).toContain("mcp_servers.one.required=true");
});
