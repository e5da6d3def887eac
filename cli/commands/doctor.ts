import { existsSync } from "node:fs";
import path from "node:path";
import { git } from "../../checkout/git.ts";
import { readSettings } from "../../checkout/settings.ts";
import {
  attempt,
  examineGitHub,
  type Check,
  type Expectations,
  type Finding,
} from "../../factory/hosts/github/doctor.ts";
import { openGitHubHost } from "../../factory/hosts/github/host.ts";
import { workflowFile } from "../../factory/hosts/github/names.ts";
import { openLedger } from "../../factory/queue/ledger.ts";
import { plural } from "../../prompts/markdown.ts";
import { staleLocks } from "../../workflows/compile.ts";
import { readDispatchers } from "../../workflows/declarations.ts";
import { columns } from "../columns.ts";
import type { Invocation, Reply } from "../command.ts";
import { githubName } from "../github-name.ts";

export default async function doctor(invocation: Invocation<{ repo?: string }>): Promise<Reply> {
  const { root } = await invocation.repository();
  const settings = await readSettings(root);
  const expected = await expectationsOf(root);

  const checks = await attempt("lock files", () => examineLocks(root));
  const connection = await attempt("access", async () => {
    const host = await openGitHubHost({ repo: await githubName(invocation) });
    const ledger = openLedger(host.store, { clock: host.clock, branch: settings.ledger?.branch });
    expected.branches.push(ledger.branch);
    checks.push(
      ...(await examineGitHub(host, expected)),
      ...(await attempt("ledger", async () => {
        const { state } = await ledger.read();
        return [
          {
            status: "ok",
            message: state
              ? `${ledger.branch} can be read, and replays.`
              : `The first run creates ${ledger.branch}.`,
          },
        ];
      })),
    );
    return [{ status: "ok", message: `${host.repository.repository}, as ${host.run.principal}.` }];
  });
  checks.unshift(...connection);

  const problems = checks.filter(({ status }) => status === "problem").length;
  return {
    json: { ok: problems === 0, checks },
    exitCode: problems > 0 ? 1 : 0,
    text: () => describe(checks, problems),
  };
}

async function examineLocks(root: string): Promise<Finding[]> {
  const remedy = "Run `eslint-factory compile`, then commit and push .github.";
  const stale = await staleLocks(root);
  if (stale.length === 0) return [{ status: "ok", message: "They match their sources." }];
  return stale.map((message) => ({ status: "problem", message, remedy }));
}

async function expectationsOf(root: string): Promise<Expectations> {
  const dispatchers = await readDispatchers(root);
  const workers = dispatchers.flatMap((dispatcher) => dispatcher.workers);
  const names = dispatchers.map(({ name }) => name);
  const locks = [...names, ...workers.map(({ profile }) => profile)].map(async (slug) => {
    const file = `.github/workflows/${workflowFile(slug)}`;
    return [
      slug,
      existsSync(path.join(root, file)) ? await git(root, ["hash-object", "--", file]) : undefined,
    ] as const;
  });
  return {
    locks: new Map(await Promise.all(locks)),
    dispatchers: names,
    outputs: new Set(workers.flatMap(({ outputs }) => Object.keys(outputs))),
    branches: workers.flatMap(({ memory }) => (memory ? `${memory.branchPrefix}/claims/0` : [])),
  };
}

function describe(checks: Check[], problems: number): string {
  const rows = checks.flatMap((check) => [
    [check.status, check.name, check.message],
    ...(check.status === "ok" ? [] : [["", "", `→ ${check.remedy}`]]),
  ]);
  return [
    ...columns(rows),
    "",
    problems > 0 ? `${plural(problems, "problem")} to fix.` : "No problems found.",
  ].join("\n");
}
