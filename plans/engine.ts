import { FactoryError } from "./errors.ts";
import type { EngineSettings, WorkerEngine } from "./settings/engine.ts";

export type Preset = "claude" | "codex" | "copilot";

/** The versions are those whose flags were checked. The first variable is the key that a workflow needs. */
export const presets: Record<Preset, { package: string; variables: string[] }> = {
  claude: {
    package: "@anthropic-ai/claude-code@2.1.358",
    variables: ["ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN", "ANTHROPIC_BASE_URL", "CLAUDE_CONFIG_DIR"],
  },
  codex: { package: "@openai/codex@0.177.4", variables: ["CODEX_API_KEY", "CODEX_HOME"] },
  copilot: { package: "@github/copilot@1.0.102", variables: ["COPILOT_GITHUB_TOKEN", "COPILOT_HOME"] },
};

export type Agent = { variables: string[]; timeoutMs: number } & (
  { kind: "preset"; preset: Preset; model?: string } | { kind: "command"; command: string[] }
);

/** The agent that does a worker's job, or undefined for the built-in engine. */
export function agentFor(settings: EngineSettings = {}, profile: string): Agent | undefined {
  return ownEngine(settings, profile) ? namedAgent(settings, profile) : agentOf(settings, "engine");
}

/** An agent that was set for this very workflow. A dispatcher never inherits one. */
export function namedAgent(settings: EngineSettings = {}, workflow: string): Agent | undefined {
  const own = ownEngine(settings, workflow);
  return own && agentOf(own, `engine.workers.${workflow}`);
}

function ownEngine({ workers = {} }: EngineSettings, workflow: string): WorkerEngine | undefined {
  return Object.hasOwn(workers, workflow) ? workers[workflow] : undefined;
}

function agentOf(
  { preset, command, model, env = [], "timeout-minutes": minutes = 20 }: WorkerEngine,
  key: string,
): Agent | undefined {
  if (preset && command)
    throw new FactoryError(
      "bad_settings",
      `"${key}" has both a preset and a command.`,
      "Keep one of the two.",
    );
  const timeoutMs = minutes * 60_000;
  if (command) return { kind: "command", command, variables: env, timeoutMs };
  if (!preset || preset === "built-in") return undefined;
  return { kind: "preset", preset, model, variables: [...presets[preset].variables, ...env], timeoutMs };
}

export function pickVariables(env: NodeJS.ProcessEnv, names: readonly string[]): NodeJS.ProcessEnv {
  return Object.fromEntries(names.flatMap((name) => (env[name] ? [[name, env[name]]] : [])));
}
