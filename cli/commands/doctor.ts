import { existsSync } from "node:fs";
import path from "node:path";
import { git } from "../../checkout/git.ts";
import { allowedMode, controlPolicy } from "../../factory/control/policy.ts";
import {
  attempt,
  examineGitHub,
  ok,
  problem,
  type Check,
  type Expectations,
  type CheckResult,
} from "../../factory/hosts/github/doctor.ts";
import { workflowFile } from "../../factory/hosts/github/names.ts";
import { DEFAULT_BRANCH } from "../../factory/queue/format.ts";
import type { DispatcherDeclaration, WorkerDeclaration } from "../../plans/declaration.ts";
import { plural } from "../../prompts/markdown.ts";
import { staleLocks } from "../../workflows/compile.ts";
import { readDispatchers } from "../../workflows/declarations.ts";
import { columns } from "../columns.ts";
import type { Invocation, Reply } from "../command.ts";
import { githubName } from "../github-name.ts";
import type { Queue } from "../open-factory.ts";
import { openGitHubQueue } from "../open-github-factory.ts";

const liveOnly = ["create_pull_request", "assign_to_agent"];

export default async function doctor(invocation: Invocation<{ repo?: string }>): Promise<Reply> {
  const { root } = await invocation.repository();
  const dispatchers = await readDispatchers(root);

  let remote: Check[] = [];
  const access = await attempt("access", async () => {
    const queue = await openGitHubQueue(await githubName(invocation));
    const { host } = queue;
    remote = [
      ...(await examineGitHub(host, await expectationsOf(root, dispatchers, queue))),
      ...(await attempt("ledger", () => examineLedger(queue))),
    ];
    return [ok(`${host.repository.repository}, as ${host.run.principal}.`)];
  });

  const checks = [...(await attempt("lock files", () => examineLocks(root))), ...access, ...remote];
  const problems = checks.filter(({ status }) => status === "problem").length;
  return {
    json: { ok: problems === 0, checks },
    exitCode: problems > 0 ? 1 : 0,
    text: () => describe(checks, problems),
  };
}

async function examineLocks(root: string): Promise<CheckResult[]> {
  const stale = await staleLocks(root);
  if (stale.length === 0) return [ok("They match their sources.")];
  return stale.map((message) =>
    problem(message, "Run `eslint-factory compile`, then commit and push .github."),
  );
}

async function examineLedger({ ledger }: Queue): Promise<CheckResult[]> {
  const { state } = await ledger.read();
  return [ok(state ? "It can be read, and replays." : "The first run creates it.")];
}

async function expectationsOf(
  root: string,
  dispatchers: DispatcherDeclaration[],
  { host, settings }: Queue,
): Promise<Expectations> {
  const workers = dispatchers.flatMap((dispatcher) => dispatcher.workers);
  const names = dispatchers.map(({ name }) => name);
  const locks = [...names, ...workers.map(({ profile }) => profile)].map(async (workflow) => {
    const file = `.github/workflows/${workflowFile(workflow)}`;
    return [
      workflow,
      existsSync(path.join(root, file)) ? await git(root, ["hash-object", "--", file]) : undefined,
    ] as const;
  });
  const outputsOf = ({ profile, outputs }: WorkerDeclaration): string[] => {
    const isLive = allowedMode(controlPolicy(settings), host.repository.repository, profile) === "live";
    return Object.keys(outputs).filter((type) => isLive || !liveOnly.includes(type));
  };
  return {
    locks: new Map(await Promise.all(locks)),
    dispatchers: names,
    outputs: new Set(workers.flatMap(outputsOf)),
    branches: [
      settings.ledger?.branch ?? DEFAULT_BRANCH,
      ...workers.flatMap(({ memory }) => (memory ? `${memory.branchPrefix}/claims/0` : [])),
    ],
  };
}

function describe(checks: Check[], problems: number): string {
  const rows = checks.flatMap((check) => [
    [check.status, check.name, check.message],
    ...(check.status === "ok" ? [] : [["", "", check.remedy]]),
  ]);
  return [
    ...columns(rows),
    "",
    problems > 0 ? `${plural(problems, "problem")} to fix.` : "No problems found.",
  ].join("\n");
}
