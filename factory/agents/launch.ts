import { writeFile } from "node:fs/promises";
import path from "node:path";
import { withTempFolder } from "../../checkout/cleanup.ts";
import { childScript } from "../../checkout/package-files.ts";
import { runProgram, type ProgramResult } from "../../checkout/program.ts";
import { pickVariables, type Agent } from "../../plans/engine.ts";
import { FactoryError } from "../../plans/errors.ts";
import { shorten } from "../../prompts/markdown.ts";
import { presetCommand, serverOptions, type McpServers } from "./presets.ts";
import { Journal, writeSession, type Call, type Session } from "./session.ts";

/** What any program needs to start. None is a credential. */
const basicVariables = ["PATH", "HOME", "TMPDIR", "TEMP", "TMP", "LANG", "USER"];
const windowsVariables = ["SystemRoot", "USERPROFILE", "ComSpec", "PATHEXT", "APPDATA", "LOCALAPPDATA"];

/** Runs an agent to its end and gives the calls that it made. A crash or a time-out throws, and they are lost. */
export function runAgent(agent: Agent, session: Session, prompt: string): Promise<Call[]> {
  return withTempFolder(async (folder) => {
    writeSession(folder, session);
    const basics = pickVariables(process.env, [...basicVariables, ...windowsVariables]);
    // The tools run repository code, which must not inherit the agent's keys.
    const env = { ...Object.fromEntries(agent.variables.map((name) => [name, ""])), ...basics };
    const server = (name: string): McpServers[string] => ({
      command: process.execPath,
      args: [childScript("server"), name, folder],
      env,
      ...serverOptions(agent),
    });
    const mcpServers = { "work-queue": server("work-queue"), safeoutputs: server("safeoutputs") };
    const configFile = path.join(folder, "mcp.json");
    await writeFile(configFile, JSON.stringify({ mcpServers }));

    const command = agent.kind === "command" ? agent.command : presetCommand(agent, configFile, mcpServers);
    const keys = pickVariables(process.env, agent.variables);
    const result = await runProgram(command, {
      cwd: session.workspace,
      timeoutMs: agent.timeoutMs,
      input: prompt,
      env: { ...basics, ...keys, ESLINT_FACTORY_MCP_CONFIG: configFile },
    });
    if (result.exitCode !== 0) throw failureOf(command[0] ?? "", result, Object.values(keys));

    const calls = new Journal(folder).calls();
    if (Object.values(keys).some((key) => isSecret(key) && JSON.stringify(calls).includes(key))) {
      throw new FactoryError(
        "agent_leaked",
        "The agent put one of its own keys in an output.",
        "Nothing was delivered.",
      );
    }
    return calls;
  });
}

/** Long, and neither a path nor a URL. */
const isSecret = (value = ""): value is string =>
  value.length >= 16 && !/^(\/|[A-Za-z]:\\|https?:)/.test(value);

function failureOf(
  program: string,
  { timedOut, exitCode, signal, stderr, stdout }: ProgramResult,
  keys: (string | undefined)[],
): FactoryError {
  if (timedOut)
    return new FactoryError(
      "agent_timeout",
      `${program} ran out of time.`,
      'Raise "engine.timeout-minutes" if it needs longer.',
    );
  if (exitCode === undefined && signal === undefined) {
    return new FactoryError(
      "bad_settings",
      `The agent ${program} could not be started.`,
      'Install it, or correct "engine" in the settings.',
    );
  }
  // The end of its output goes into the ledger, so its keys are masked.
  const said = keys
    .filter(isSecret)
    .reduce((text, key) => text.replaceAll(key, "***"), stderr.trim() || stdout.trim());
  const lastLines = shorten(said.split("\n").slice(-3).join(" "), 500);
  return new FactoryError(
    "agent_crashed",
    `${program} ended with ${signal ?? `exit ${exitCode}`}: ${lastLines}`,
    "Nothing that it staged was delivered.",
  );
}
