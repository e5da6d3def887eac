import { existsSync } from "node:fs";
import path from "node:path";
import { git } from "../checkout/git.ts";
import { allowedMode, controlPolicy } from "../factory/control/policy.ts";
import type { Queue } from "../factory/factory.ts";
import {
  attempt,
  examineGitHub,
  ok,
  problem,
  type Check,
  type Expectations,
  type CheckResult,
} from "../factory/hosts/github/doctor.ts";
import type { GitHubHost } from "../factory/hosts/github/host.ts";
import { DEFAULT_BRANCH } from "../factory/queue/format.ts";
import type { DispatcherDeclaration, WorkerDeclaration } from "../plans/declaration.ts";
import { staleLocks } from "./compile.ts";
import { readDispatchers } from "./declarations.ts";
import { lockPath } from "./ownership.ts";

const liveOnly = ["create_pull_request", "assign_to_agent"];

/** Checks the lock files and GitHub. A failure of `open` is one of the results. */
export async function examineSetup(root: string, open: () => Promise<Queue<GitHubHost>>): Promise<Check[]> {
  const dispatchers = await readDispatchers(root);

  let remote: Check[] = [];
  const access = await attempt("access", async () => {
    const queue = await open();
    const { host } = queue;
    remote = [
      ...(await examineGitHub(host, await expectationsOf(root, dispatchers, queue))),
      ...(await attempt("ledger", () => examineLedger(queue))),
    ];
    return [ok(`${host.repository.repository}, as ${host.run.principal}.`)];
  });

  return [...(await attempt("lock files", () => examineLocks(root))), ...access, ...remote];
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
    const file = lockPath(workflow);
    const blob = existsSync(path.join(root, file)) ? await git(root, ["hash-object", "--", file]) : undefined;
    return [workflow, blob] as const;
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
