import path from "node:path";
import { withoutCredentials } from "../checkout/program.ts";
import { headCommit, type Repository } from "../checkout/repository.ts";
import { controlledCourier } from "../factory/control/courier.ts";
import type { DayPlan } from "../factory/control/day-plan.ts";
import { expireOutputs } from "../factory/control/expiry.ts";
import { runUntilSettled } from "../factory/dispatch/until-settled.ts";
import { becomeDispatcher } from "../factory/hosts/local/host.ts";
import { localRoute } from "../factory/hosts/local/runs.ts";
import type { Policy } from "../factory/queue/fields.ts";
import { resolvePolicy } from "../factory/queue/policy.ts";
import { readWorkQueueSettings } from "../factory/queue/settings.ts";
import type { DispatcherDeclaration } from "../plans/declaration.ts";
import type { Invocation } from "./command.ts";
import { openFactory, type LocalFactory } from "./open-factory.ts";

/** A factory that is ready to dispatch on this machine, and has changed nothing yet. */
export interface LocalDay extends LocalFactory {
  repository: Repository;
  policy: Policy;
  progress(message: string): void;
}

export async function openLocalDay(invocation: Invocation, clonesOption?: string): Promise<LocalDay> {
  const { cwd, progress } = invocation;
  const repository = await invocation.repository();
  const clones = clonesOption && path.resolve(cwd, clonesOption);
  const env = { ...withoutCredentials(), ESLINT_FACTORY_CLONES: clones };
  const factory = await openFactory(repository, {
    clones,
    launcher: { commit: await headCommit(repository), env, progress },
  });
  const workers = (await factory.dispatchers()).flatMap((dispatcher) => dispatcher.workers);
  const routes = Object.fromEntries(
    workers.map(({ profile, pool }) => [profile, { ...localRoute(profile), pool }]),
  );
  return {
    ...factory,
    repository,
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
  await becomeDispatcher(day.repository, host);
  const notices: string[] = [];
  for (const [{ pool, maxDispatches }, plan] of plans) {
    const { nodes, withdraw } = plan;
    notices.push(...plan.skippedWorkers.map(({ summary }) => `Skipped: ${summary}`));
    if (nodes.length === 0 && !(await ledger.read()).state) continue;

    await expireOutputs(day, plan);
    const request = { pool, maxDispatches, maxClaims: Math.max(nodes.length, maxDispatches) };
    const courier = controlledCourier(day);
    notices.push(
      ...(await runUntilSettled({ host, ledger, policy, progress, courier, nodes, withdraw, ...request }))
        .notices,
    );
  }
  return notices;
}
