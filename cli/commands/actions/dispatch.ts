import { settingsPath } from "../../../checkout/settings.ts";
import { controlledWriter } from "../../../factory/control/controlled-writer.ts";
import { expireOutputs } from "../../../factory/control/expiry.ts";
import type { FleetRequest } from "../../../factory/control/orchestrator.ts";
import { runDispatcher } from "../../../factory/dispatch/dispatcher.ts";
import type { Policy } from "../../../factory/queue/fields.ts";
import type { DispatcherDeclaration } from "../../../plans/declaration.ts";
import { FactoryError } from "../../../plans/errors.ts";
import { parseNumber } from "../../../plans/options.ts";
import { plural } from "../../../prompts/markdown.ts";
import { staleLocks } from "../../../workflows/compile.ts";
import { lockPath } from "../../../workflows/ownership.ts";
import { POLICY_VARIABLE, REQUEST_VARIABLE, type DispatcherInputs } from "../../../workflows/runner.ts";
import { sourcePath } from "../../../workflows/source.ts";
import { buildFolder } from "../../../workflows/vendored-build.ts";
import { planActionsDay } from "../../actions-day.ts";
import type { Invocation, Reply } from "../../command.ts";
import { fleetRequest } from "../../day-request.ts";
import { planMarkdown } from "../../fleet-summary.ts";
import { stepVariable } from "./job-files.ts";
import { openTrustedStep, type TrustedStep } from "./trusted-step.ts";

const RECOMPILE = "Run `eslint-factory compile`, and commit the result.";

export default async function dispatch(invocation: Invocation): Promise<Reply> {
  const step = await openTrustedStep(invocation);
  const { host, ledger, repository, progress, notice } = step;
  const dispatcher = await ownDispatcher(step);
  // Only advice: it cannot be given where an evaluator lies outside this sparse checkout.
  const stale = await staleLocks(repository.root).catch(() => []);
  for (const problem of stale) notice(`${problem} ${RECOMPILE}`);

  const request = requestOf(step);
  const { date } = request;
  const plan = await planActionsDay(step, dispatcher, request);
  await step.summarize(planMarkdown(date, plan));
  if (plan.nodes.length === 0 && !(await ledger.read()).state) {
    return {
      json: { date, launched: [], notices: [] },
      text: () => `Factory day ${date}: nothing to admit.`,
    };
  }

  (await expireOutputs(step, plan)).forEach(notice);
  const { notices, errors, launched } = await runDispatcher({
    host,
    ledger,
    progress,
    writer: controlledWriter(step),
    policy: pinnedPolicy(await host.workerRevision(filesOfWorkers(dispatcher))),
    nodes: plan.nodes,
    withdraw: plan.withdraw,
    pool: dispatcher.pool,
    maxClaims: dispatcher.maxDispatches,
    maxDispatches: dispatcher.maxDispatches,
  }).finally(step.conclude);

  notices.forEach(notice);
  return {
    json: { date, launched, notices },
    text: () => `Factory day ${date}: launched ${plural(launched.length, "worker")}.`,
    exitCode: errors.length > 0 ? 2 : 0,
  };
}

async function ownDispatcher({ host, dispatchers }: TrustedStep): Promise<DispatcherDeclaration> {
  const { workflow } = host.run;
  const dispatcher = (await dispatchers()).find(({ name }) => name === workflow);
  if (dispatcher) return dispatcher;
  throw new FactoryError("no_dispatcher", `${sourcePath(workflow)} declares no dispatcher.`, RECOMPILE);
}

function requestOf({ host }: TrustedStep): FleetRequest {
  const inputs = JSON.parse(process.env[REQUEST_VARIABLE] || "null") as DispatcherInputs | null;
  const given = (name: keyof DispatcherInputs): string | undefined => inputs?.[name]?.trim() || undefined;
  const maxRepos = given("max_repos");
  const options = {
    mode: given("safe_output_mode"),
    maxRepos: maxRepos === undefined ? undefined : parseNumber("max_repos", maxRepos),
    target: given("target_repo"),
  };
  return { ...fleetRequest(options, host.run.createdAt), reviewRepository: given("safe_output_repo") };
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
