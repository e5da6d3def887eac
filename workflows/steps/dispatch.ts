import { settingsPath } from "../../checkout/settings.ts";
import type { DayFactory, DayOptions } from "../../factory/day.ts";
import type { Factory } from "../../factory/factory.ts";
import { stepVariable } from "../../factory/hosts/github/endpoints.ts";
import type { GitHubHost } from "../../factory/hosts/github/host.ts";
import type { Policy } from "../../factory/queue/fields.ts";
import type { DispatcherDeclaration } from "../../plans/declaration.ts";
import { FactoryError } from "../../plans/errors.ts";
import { parseNumber } from "../../plans/options.ts";
import { staleLocks } from "../compile.ts";
import { lockPath } from "../ownership.ts";
import { POLICY_VARIABLE, REQUEST_VARIABLE, type DispatcherInputs } from "../runner.ts";
import { sourcePath } from "../source.ts";
import { buildFolder } from "../vendored-build.ts";

const RECOMPILE = "Run `eslint-factory compile`, and commit the result.";

/** A workflow run is one dispatcher, and installs the Policy that was compiled into it. */
export async function openActionsDay(
  step: Factory<GitHubHost> & Pick<DayFactory, "progress" | "notice" | "prepare">,
): Promise<DayFactory> {
  const { host } = step;
  const { workflow } = host.run;
  const dispatcher = (await step.dispatchers()).find(({ name }) => name === workflow);
  if (!dispatcher)
    throw new FactoryError("no_dispatcher", `${sourcePath(workflow)} declares no dispatcher.`, RECOMPILE);
  // The check fails where an evaluator lies outside this sparse checkout, and the day can do without it.
  const stale = await staleLocks(step.repository.root).catch(() => []);
  for (const problem of stale) step.notice(`${problem} ${RECOMPILE}`);
  return {
    ...step,
    dispatchers: async () => [dispatcher],
    policyOf: async () => pinnedPolicy(await host.workerRevision(filesOfWorkers(dispatcher))),
  };
}

/** What a person asked of this run. */
export function requestedOptions(): DayOptions {
  const inputs = JSON.parse(process.env[REQUEST_VARIABLE] || "null") as DispatcherInputs | null;
  const given = (name: keyof DispatcherInputs): string | undefined => inputs?.[name]?.trim() || undefined;
  const maxRepos = given("max_repos");
  return {
    mode: given("safe_output_mode"),
    maxRepos: maxRepos === undefined ? undefined : parseNumber("max_repos", maxRepos),
    target: given("target_repo"),
    reviewRepository: given("safe_output_repo"),
  };
}

/** All that a worker reads from its own revision. While these stay the same, so does the pinned revision. */
function filesOfWorkers({ name, workers }: DispatcherDeclaration): string[] {
  const workflows = workers.flatMap(({ profile }) => [sourcePath(profile), lockPath(profile)]);
  return [buildFolder, settingsPath, sourcePath(name), ...workflows];
}

/** The compiled Policy, with every route at this revision. */
function pinnedPolicy(revision: string): Policy {
  const policy = JSON.parse(stepVariable(POLICY_VARIABLE)) as Policy;
  for (const route of Object.values(policy.pools).flatMap(({ profiles }) => Object.values(profiles)))
    route.ref = revision;
  return policy;
}
