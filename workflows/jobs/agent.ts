import { presets, type Agent } from "../../plans/engine.ts";
import { expression, type Step } from "../lock-file.ts";
import { script, secretVariables } from "./steps.ts";

interface AgentSetUp {
  steps: Step[];
  /** For the step that runs the agent, and no other. */
  env?: Record<string, string>;
}

const RESTRICTION = "kernel.apparmor_restrict_unprivileged_userns";

/** Ubuntu 24.04 denies the user namespaces of Codex's sandbox. A self-hosted runner is its owner's to change. */
const allowSandbox: Step = {
  name: "Let Codex build its sandbox",
  if: expression("runner.environment == 'github-hosted'"),
  run: script(`sudo sysctl --ignore --write ${RESTRICTION}=0`),
};

/** What the work job needs for an agent. The built-in engine needs nothing, and gets no secret. */
export function agentSetUp(agent: Agent | undefined): AgentSetUp {
  if (!agent) return { steps: [] };
  const preset = agent.kind === "preset" ? presets[agent.preset] : undefined;
  const { secrets } = agent;
  return {
    steps: [
      ...(preset
        ? [{ name: "Install the agent", run: `npm install --global --no-audit --no-fund ${preset.package}` }]
        : []),
      ...(preset === presets.codex ? [allowSandbox] : []),
    ],
    env: secretVariables(secrets),
  };
}
