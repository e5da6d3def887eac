import type { Policy } from "../../factory/queue/fields.ts";
import type { WorkerDeclaration } from "../../plans/declaration.ts";
import { sha256 } from "../../plans/hash.ts";
import type { ActionsSettings } from "../../plans/settings/actions.ts";
import type { DispatcherWorkflow } from "../declarations.ts";
import { expression, type Job, type Lock } from "../lock-file.ts";
import { POLICY_VARIABLE, REQUEST_VARIABLE, type DispatcherInputs } from "../runner.ts";
import type { DispatcherSource } from "../source.ts";
import { toDeliver } from "./permissions.ts";
import { credentials, factoryCommand, factoryJob, script, trusted, uploadReviewBundles } from "./steps.ts";

export interface DispatcherContext {
  settings: ActionsSettings;
  policy: Policy;
  /** Of every pool: a dispatcher finishes any delivery that a crash interrupted. */
  workers: readonly WorkerDeclaration[];
}

const inputs: Record<keyof DispatcherInputs, object> = {
  safe_output_mode: { description: "Set to review to stay below what the settings allow.", type: "string" },
  max_repos: { description: "For a fleet, serve at most this many repositories.", type: "string" },
  target_repo: { description: "For a fleet, serve only this OWNER/NAME.", type: "string" },
  safe_output_repo: { description: "For a fleet, send review outputs to this OWNER/NAME.", type: "string" },
};

export function dispatcherLock(
  { source }: DispatcherWorkflow,
  context: DispatcherContext,
): Omit<Lock, "env"> {
  return {
    name: source.name,
    on: { schedule: scheduleOf(source), workflow_dispatch: { inputs } },
    permissions: {},
    concurrency: { group: source.name, "cancel-in-progress": false },
    jobs: { dispatch: dispatchJob(source, context) },
  };
}

function scheduleOf({ name, frontmatter }: DispatcherSource): { cron: string }[] | undefined {
  const schedule = frontmatter.on?.schedule;
  if (typeof schedule !== "string") return schedule;
  // GitHub drops runs at the top of the hour, and a run delayed past midnight would skip a date.
  const minute = 5 + (parseInt(sha256(name).slice(0, 4), 16) % 50);
  return [{ cron: `${minute} 4 * * *` }];
}

function dispatchJob(
  { frontmatter }: DispatcherSource,
  { settings, policy, workers }: DispatcherContext,
): Job {
  return factoryJob(settings, {
    name: "Dispatch",
    ...trusted,
    "timeout-minutes": frontmatter["timeout-minutes"] ?? trusted["timeout-minutes"],
    permissions: { ...toDeliver(workers), actions: "write" },
    steps: [
      {
        name: "Admit today's work and start the workers",
        run: factoryCommand("control", "actions dispatch"),
        env: {
          ...credentials(),
          [REQUEST_VARIABLE]: expression("toJSON(inputs)"),
          [POLICY_VARIABLE]: script(JSON.stringify(policy, undefined, 2)),
        },
      },
      uploadReviewBundles(),
    ],
  });
}
