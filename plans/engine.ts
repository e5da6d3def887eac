import { FactoryError } from "./errors.ts";
import type { EngineSettings, WorkerEngine } from "./settings/engine.ts";

export type Preset = "claude" | "codex" | "copilot";

/** The versions are those whose flags were checked. */
export const presets: Record<Preset, { package: string; key: string; variables: string[] }> = {
  claude: {
    package: "@anthropic-ai/claude-code@2.1.358",
    key: "ANTHROPIC_API_KEY",
    variables: ["CLAUDE_CODE_OAUTH_TOKEN", "ANTHROPIC_BASE_URL", "CLAUDE_CONFIG_DIR"],
  },
  codex: { package: "@openai/codex@0.177.4", key: "CODEX_API_KEY", variables: ["CODEX_HOME"] },
  copilot: { package: "@github/copilot@1.0.102", key: "COPILOT_GITHUB_TOKEN", variables: ["COPILOT_HOME"] },
};

export type Agent = {
  /** The names of the environment variables that it gets. */
  variables: string[];
  /** Those of them that a workflow takes from secrets. */
  secrets: string[];
  timeoutMs: number;
} & ({ kind: "preset"; preset: Preset; model?: string } | { kind: "command"; command: string[] });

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
  if (command) return { kind: "command", command, variables: env, secrets: env, timeoutMs };
  if (!preset || preset === "built-in") return undefined;
  const { key: own, variables } = presets[preset];
  return {
    kind: "preset",
    preset,
    model,
    variables: [own, ...variables, ...env],
    secrets: [own, ...env],
    timeoutMs,
  };
}

export function pickVariables(env: NodeJS.ProcessEnv, names: readonly string[]): NodeJS.ProcessEnv {
  return Object.fromEntries(names.flatMap((name) => (env[name] ? [[name, env[name]]] : [])));
}
