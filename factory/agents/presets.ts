import type { Agent } from "../../plans/engine.ts";

export type McpServers = Record<string, { command: string; args: string[]; env: NodeJS.ProcessEnv }>;

/** A gate can run the repository's whole test suite. */
const TOOL_TIMEOUT_S = 900;
const STARTUP_TIMEOUT_S = 120;

/** More fields for each server's entry in the configuration file. Copilot would give up on a call after minutes. */
export const serverOptions = (agent: Agent): { timeout?: number } =>
  agent.kind === "preset" && agent.preset === "copilot" ? { timeout: TOOL_TIMEOUT_S * 1000 } : {};

/**
 * Each lets the agent edit its folder and call our two servers. None turns off the program's own
 * sandbox or approvals, so anything else that needs approval is denied.
 */
export function presetCommand(
  { preset, model }: Extract<Agent, { kind: "preset" }>,
  configFile: string,
  servers: McpServers,
): string[] {
  const names = Object.keys(servers);
  const modelFlags = model ? ["--model", model] : [];
  switch (preset) {
    case "claude":
      return [
        ...["claude", "--print", "--no-session-persistence", ...modelFlags],
        // The repository's own settings could add hooks or permissions.
        ...["--setting-sources", "user", "--strict-mcp-config", "--mcp-config", configFile],
        ...[
          "--permission-mode",
          "acceptEdits",
          "--allowedTools",
          names.map((name) => `mcp__${name}`).join(","),
        ],
      ];
    case "codex":
      return [
        ...["codex", "exec", "--ephemeral", "--sandbox", "workspace-write", ...modelFlags],
        ...Object.entries(servers).flatMap(([name, { command, args }]) =>
          Object.entries({
            command,
            args,
            default_tools_approval_mode: "approve",
            // Codex would ask the model before a server that is not required has started, and offer none of its tools.
            required: true,
            startup_timeout_sec: STARTUP_TIMEOUT_S,
            tool_timeout_sec: TOOL_TIMEOUT_S,
          })
            // A JSON string, number or list of strings is also TOML.
            .flatMap(([key, value]) => ["--config", `mcp_servers.${name}.${key}=${JSON.stringify(value)}`]),
        ),
        "-",
      ];
    case "copilot":
      return [
        ...["copilot", "--no-ask-user", "--no-auto-update", ...modelFlags],
        ...["--disable-builtin-mcps", "--additional-mcp-config", `@${configFile}`],
        ...[...names, "write"].flatMap((name) => ["--allow-tool", name]),
      ];
  }
}
