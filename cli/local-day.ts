import path from "node:path";
import { withoutCredentials } from "../checkout/program.ts";
import { headCommit, type Repository } from "../checkout/repository.ts";
import type { Requests } from "../factory/agents/dispatcher-tools.ts";
import { controlledWriter } from "../factory/control/controlled-writer.ts";
import type { DayPlan } from "../factory/control/day-plan.ts";
import { expireOutputs } from "../factory/control/expiry.ts";
import { submit } from "../factory/dispatch/admit.ts";
import { runUntilSettled } from "../factory/dispatch/until-settled.ts";
import { becomeDispatcher } from "../factory/hosts/local/host.ts";
import { localRoute } from "../factory/hosts/local/runs.ts";
import type { Policy } from "../factory/queue/fields.ts";
import { resolvePolicy } from "../factory/queue/policy.ts";
import { readWorkQueueSettings } from "../factory/queue/settings.ts";
import { toSnapshot, unfinishedWorks } from "../factory/queue/state.ts";
import type { DispatcherDeclaration } from "../plans/declaration.ts";
import { agentFor, namedAgent, pickVariables } from "../plans/engine.ts";
import { FactoryError } from "../plans/errors.ts";
import { plural } from "../prompts/markdown.ts";
import type { Invocation } from "./command.ts";
import { openFactory, type LocalFactory } from "./open-factory.ts";

/** A factory that is ready to dispatch on this machine, and has changed nothing yet. */
export interface LocalDay extends LocalFactory {
  repository: Repository;
  commit: string;
  policy: Policy;
  progress(message: string): void;
}

export async function openLocalDay(invocation: Invocation, clonesOption?: string): Promise<LocalDay> {
  const { cwd, progress } = invocation;
  const repository = await invocation.repository();
  const clones = clonesOption && path.resolve(cwd, clonesOption);
  const env = { ...withoutCredentials(), ESLINT_FACTORY_CLONES: clones };
  const commit = await headCommit(repository);
  const factory = await openFactory(repository, { clones, launcher: { commit, env, progress } });
  const workers = (await factory.dispatchers()).flatMap((dispatcher) => dispatcher.workers);
  // The only credentials that a worker gets are those that its agent was given by name.
  const agentVariables = workers.flatMap(
    ({ profile }) => agentFor(factory.settings.engine, profile)?.variables ?? [],
  );
  Object.assign(env, pickVariables(process.env, agentVariables));
  const routes = Object.fromEntries(
    workers.map(({ profile, pool }) => [profile, { ...localRoute(profile), pool }]),
  );
  return {
    ...factory,
    repository,
    commit,
    progress,
    policy: resolvePolicy(await readWorkQueueSettings(repository.root), routes),
  };
}

/** Carries out each dispatcher's plan to its end, and gives what the maintainer should be told. */
export async function carryOut(
  day: LocalDay,
  plans: readonly (readonly [DispatcherDeclaration, DayPlan])[],
): Promise<string[]> {
  const { host, ledger, policy, progress } = day;
  if (!day.clones) await refuseUnfinishedFleet(day);
  await becomeDispatcher(day.repository, host);
  const notices: string[] = [];
  for (const [dispatcher, plan] of plans) {
    notices.push(...plan.skippedWorkers.map(({ summary }) => `Skipped: ${summary}`));
    if (plan.nodes.length === 0 && !(await ledger.read()).state) continue;

    notices.push(...(await expireOutputs(day, plan)));
    const { nodes, grant } = await requestsOf(day, dispatcher, plan);
    if (grant) {
      const request = { ...grant, nodes, pool: dispatcher.pool, withdraw: plan.withdraw };
      const writer = controlledWriter(day);
      notices.push(
        ...(await runUntilSettled({ host, ledger, policy, progress, writer, ...request })).notices,
      );
    } else {
      await submit(day, policy, nodes);
      notices.push(`The agent of ${dispatcher.name} asked for nothing to be dispatched.`);
    }
  }
  return notices;
}

/** The scheduler would grant a fleet's Work too, and without its clones it could only be cancelled. */
async function refuseUnfinishedFleet({ ledger }: LocalDay): Promise<void> {
  const { state } = await ledger.read();
  const waiting = state ? unfinishedWorks(state).filter(({ payload }) => payload.control) : [];
  if (waiting.length === 0) return;
  throw new FactoryError(
    "fleet_unfinished",
    `The queue holds ${plural(waiting.length, "unfinished task")} of a fleet, and its clones were not named.`,
    "Finish them with `eslint-factory orchestrate --clones DIR`, or drop them with `eslint-factory queue cancel`.",
  );
}

/** A dispatcher stages its whole plan, unless it was given an agent to do that. */
async function requestsOf(
  day: LocalDay,
  dispatcher: DispatcherDeclaration,
  { nodes }: DayPlan,
): Promise<Requests> {
  const { name, maxDispatches } = dispatcher;
  const agent = namedAgent(day.settings.engine, name);
  if (!agent)
    return { nodes: [...nodes], grant: { maxDispatches, maxClaims: Math.max(nodes.length, maxDispatches) } };

  const { askDispatcherAgent } = await import("../factory/agents/dispatcher.ts");
  const { state } = await day.ledger.read();
  return askDispatcherAgent(agent, day.repository, day.commit, {
    dispatcher,
    plan: nodes,
    queue: state && toSnapshot(state),
  });
}
