import { ASSIGNMENT_INPUT, runName, stagedArtifact } from "../../factory/hosts/github/names.ts";
import type { Agent } from "../../plans/engine.ts";
import type { ActionsSettings } from "../../plans/settings/actions.ts";
import type { WorkerWorkflow } from "../declarations.ts";
import { expression, type Job, type Lock, type Step } from "../lock-file.ts";
import { pinned } from "../pinned-actions.ts";
import { ASSIGNMENT_VARIABLE, checkouts, TARGET_BUNDLE, type ActivationOutputs } from "../runner.ts";
import { agentSetUp } from "./agent.ts";
import { readOnly, toDeliver } from "./permissions.ts";
import {
  credentials,
  download,
  factoryCommand,
  factoryJob,
  inInput,
  inScript,
  script,
  secretVariables,
  trusted,
  upload,
  uploadReviewBundles,
} from "./steps.ts";

const WORK_MINUTES = 60;
const COREPACK = "corepack@0.34.6";
/** A later dispatcher reads them if `settle` could not finish. */
const STAGED_DAYS = 14;

const activationArtifact = "eslint-factory-activation";
const staged = stagedArtifact(expression("github.run_attempt"));
const activated = (output: keyof ActivationOutputs): string => `needs.activate.outputs.${output}`;

export function workerLock(
  worker: WorkerWorkflow,
  settings: ActionsSettings,
  agent?: Agent,
): Omit<Lock, "env"> {
  const { name } = worker.source;
  const input = {
    description: "Set by the dispatcher. One that is typed in is refused.",
    type: "string",
    required: true,
  };
  return {
    name,
    "run-name": runName(name),
    on: { workflow_dispatch: { inputs: { [ASSIGNMENT_INPUT]: input } } },
    permissions: {},
    jobs: {
      activate: activateJob(settings),
      work: workJob(worker, settings, agent),
      settle: settleJob(worker, settings),
    },
  };
}

function assignedVariables(): Record<string, string> {
  return { ...credentials(), [ASSIGNMENT_VARIABLE]: expression(`inputs.${ASSIGNMENT_INPUT}`) };
}

/** Trusted. It proves the assignment against the ledger, and hands over all that the worker may know. */
function activateJob(settings: ActionsSettings): Job {
  const outputs: (keyof ActivationOutputs)[] = ["target", "repository-id"];
  return factoryJob(settings, {
    name: "Activate",
    ...trusted,
    permissions: readOnly,
    outputs: Object.fromEntries(outputs.map((name) => [name, expression(`steps.activate.outputs.${name}`)])),
    steps: [
      {
        name: "Check the assignment against the ledger",
        id: "activate",
        run: factoryCommand("control", "actions activate"),
        env: assignedVariables(),
      },
      upload("Hand over the briefing", "activation", activationArtifact, 1),
    ],
  });
}

/** Untrusted: the only job that runs repository code, and so the only one with a cache. */
function workJob({ source }: WorkerWorkflow, settings: ActionsSettings, agent?: Agent): Job {
  const forAgent = agentSetUp(agent);
  const forInstall = secretVariables(settings["install-secrets"]);
  return factoryJob(settings, {
    name: "Work",
    needs: ["activate"],
    // Not the trusted jobs' environment, whose secrets must stay away from repository code.
    environment: (forAgent.env ?? forInstall) && { name: "eslint-factory-agent", deployment: false },
    "timeout-minutes": source.frontmatter["timeout-minutes"] ?? WORK_MINUTES,
    permissions: { contents: "read" },
    // An older Corepack would write its choice into package.json.
    env: { COREPACK_ENABLE_AUTO_PIN: 0 },
    steps: [
      download("Receive the briefing", "activation", activationArtifact),
      ...getTarget(),
      {
        name: "Install the factory's dependencies",
        "working-directory": inInput("build"),
        run: script(
          "cp dist/lockfile.json package-lock.json",
          "npm ci --omit=dev --ignore-scripts --no-audit --no-fund",
        ),
      },
      ...forAgent.steps,
      enablePackageManagers,
      {
        name: "Install the repository's dependencies",
        run: factoryCommand("target", "actions install"),
        env: forInstall,
      },
      keepCache(source.name),
      {
        name: "Do the work",
        run: factoryCommand("target", "--cache-dir", inScript("cache"), "actions work"),
        env: forAgent.env,
      },
      upload("Hand over the proposals", "staged", staged, STAGED_DAYS),
    ],
  });
}

/** The run's own revision is the factory's pinned one. The code to work on is today's, with its history. */
function getTarget(): Step[] {
  const isFrom = (origin: ActivationOutputs["target"]): string =>
    expression(`${activated("target")} == '${origin}'`);
  return [
    {
      name: "Check out the default branch",
      if: isFrom("checkout"),
      uses: pinned("actions/checkout"),
      with: {
        path: checkouts.target,
        ref: `refs/heads/${expression("github.event.repository.default_branch")}`,
        "fetch-depth": 0,
        "persist-credentials": false,
      },
    },
    {
      name: "Clone the target repository",
      if: isFrom("bundle"),
      run: `git clone --quiet ${inScript("activation", TARGET_BUNDLE)} ${checkouts.target}`,
    },
  ];
}

/** For the install, and for the repository's own checks. Node 25 and later come without Corepack. */
export const enablePackageManagers: Step = {
  name: "Provide pnpm and Yarn",
  run: script(
    `command -v corepack || npm install --global --force --no-audit --no-fund ${COREPACK}`,
    `mkdir -p ${inScript("bin")}`,
    `corepack enable --install-directory ${inScript("bin")}`,
    `echo ${inScript("bin")} >> "$GITHUB_PATH"`,
  ),
};

function keepCache(name: string): Step {
  const prefix = `eslint-factory/${name}/${expression(activated("repository-id"))}/`;
  return {
    name: "Keep the cache between days",
    uses: pinned("actions/cache"),
    // An entry cannot be replaced, so each run saves its own and the next one restores the newest.
    with: { path: inInput("cache"), key: prefix + expression("github.run_id"), "restore-keys": prefix },
  };
}

/** Trusted. It takes nothing from `work` but the intents, as data. */
function settleJob({ declaration }: WorkerWorkflow, settings: ActionsSettings): Job {
  return factoryJob(settings, {
    name: "Settle",
    needs: ["activate", "work"],
    if: expression("!cancelled() && needs.activate.result == 'success'"),
    ...trusted,
    permissions: toDeliver([declaration]),
    steps: [
      {
        name: "Check, deliver and verify the proposals",
        run: factoryCommand("control", "actions settle"),
        env: assignedVariables(),
      },
      uploadReviewBundles(),
    ],
  });
}
