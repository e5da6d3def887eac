import path from "node:path";
import type { Caller } from "../../../checkout/caller.ts";
import { withoutCredentials } from "../../../checkout/program.ts";
import { headCommit, type Repository } from "../../../checkout/repository.ts";
import { checkLintable, isPluginWithoutConfig } from "../../../checkout/scan/roots.ts";
import { agentFor, pickVariables } from "../../../plans/engine.ts";
import { FactoryError } from "../../../plans/errors.ts";
import { plural } from "../../../prompts/markdown.ts";
import type { DayFactory } from "../../day.ts";
import type { Declared, Queue } from "../../factory.ts";
import { resolvePolicy } from "../../queue/policy.ts";
import { readWorkQueueSettings } from "../../queue/settings.ts";
import { unfinishedWorks } from "../../queue/state.ts";
import { defaultBranchOf, pinDefaultBranch } from "./default-branch.ts";
import { openLocalFactory } from "./factory.ts";
import { becomeDispatcher } from "./host.ts";
import { OutputFiles } from "./output-files.ts";
import { localRoute } from "./runs.ts";

/**
 * Changes nothing yet. Without `fleet` the day serves only this repository, whatever the settings say.
 * It works on the default branch, and only a preview works on HEAD.
 */
export async function openLocalDay(
  { cwd, progress, warn }: Caller,
  repository: Repository,
  declared: Declared,
  { fleet, isPreview }: { fleet?: { clones?: string }; isPreview?: boolean } = {},
): Promise<DayFactory> {
  const clones = fleet?.clones && path.resolve(cwd, fleet.clones);
  const env = { ...withoutCredentials(), ESLINT_FACTORY_CLONES: clones };
  const branch = await defaultBranchOf(repository);
  const commit = isPreview ? await headCommit(repository) : branch.commit;
  const factory = await openLocalFactory(repository, declared, {
    clones,
    launcher: { commit, env, progress },
  });
  const { settings } = factory;
  const workers = (await factory.dispatchers()).flatMap((dispatcher) => dispatcher.workers);
  // The only credentials that a worker gets are those that its agent was given by name.
  const agentVariables = workers.flatMap(
    ({ profile }) => agentFor(settings.engine, profile)?.variables ?? [],
  );
  Object.assign(env, pickVariables(process.env, agentVariables));
  const routes = Object.fromEntries(
    workers.map(({ profile, pool }) => [profile, { ...localRoute(profile), pool }]),
  );
  const policy = resolvePolicy(await readWorkQueueSettings(repository.root), routes);

  if (fleet && !factory.clones && settings["control-plane"]?.scope) {
    throw new FactoryError(
      "no_fleet",
      '"control-plane.scope" describes a fleet, but nothing says where it is.',
      'Name a folder of clones with --clones or "control-plane.inventory.folder", or the control repository on GitHub with --repo.',
    );
  }
  const servesFleet = Boolean(fleet && factory.clones);
  return {
    ...factory,
    progress,
    notice: warn,
    agentCommit: commit,
    servesFleet: async () => servesFleet,
    policyOf: async () => policy,
    async prepare(plans) {
      if (!servesFleet && !(await isPluginWithoutConfig(repository, settings.scan)))
        await checkLintable(repository, settings.scan);
      if (!factory.clones) await refuseUnfinishedFleet(factory);
      new OutputFiles(repository).check();
      await becomeDispatcher(repository, factory.host);
      pinDefaultBranch(repository, branch);
      return plans.flatMap(({ skippedWorkers }) =>
        skippedWorkers.map(({ summary }) => `Skipped: ${summary}`),
      );
    },
  };
}

/** The scheduler would grant a fleet's Work too, and without its clones it could only be cancelled. */
async function refuseUnfinishedFleet({ ledger }: Queue): Promise<void> {
  const { state } = await ledger.read();
  const waiting = state ? unfinishedWorks(state).filter(({ payload }) => payload.control) : [];
  if (waiting.length === 0) return;
  throw new FactoryError(
    "fleet_unfinished",
    `The queue holds ${plural(waiting.length, "unfinished task")} of a fleet, and its clones were not named.`,
    "Finish them with `eslint-factory orchestrate --clones DIR`, or drop them with `eslint-factory queue cancel`.",
  );
}
