import { APP_ID, APP_KEY, COPILOT_TOKEN } from "../../factory/hosts/github/names.ts";
import type { ActionsSettings } from "../../plans/settings/actions.ts";
import { expression, type Job, type Step } from "../lock-file.ts";
import { pinned } from "../pinned-actions.ts";
import { checkouts, runnerFolder, type RunnerFolder } from "../runner.ts";
import { buildArchive } from "../vendored-build.ts";

/** For a job that is given `credentials`. Secrets kept in this environment reach no other workflow's jobs. */
export const trusted = {
  environment: { name: "eslint-factory", deployment: false },
  "timeout-minutes": 20,
};

/** A folder as a `run` script names it, and as an action's input does. */
export const inScript = (folder: RunnerFolder, file = ""): string =>
  `"${runnerFolder("$RUNNER_TEMP", folder)}${file && `/${file}`}"`;
export const inInput = (folder: RunnerFolder): string => runnerFolder(expression("runner.temp"), folder);

/** A job that has the factory's build. It needs no installed package unless it runs ESLint. */
export function factoryJob(
  settings: ActionsSettings,
  { name, needs, if: condition, steps, ...rest }: Omit<Job, "runs-on">,
): Job {
  const runner = settings["runs-on"] ?? "ubuntu-latest";
  return { name, needs, if: condition, "runs-on": runner, ...rest, steps: [...setUp(settings), ...steps] };
}

function setUp(settings: ActionsSettings): Step[] {
  const version = String(settings["node-version"] ?? 24);
  return [
    {
      name: "Check out the factory",
      uses: pinned("actions/checkout"),
      with: { path: checkouts.control, "sparse-checkout": ".github", "persist-credentials": false },
    },
    {
      name: "Set up Node.js",
      uses: pinned("actions/setup-node"),
      // Without the x, YAML would take the version for a number.
      with: { "node-version": version.replace(/^\d+(\.\d+)?$/, "$&.x"), "package-manager-cache": false },
    },
    {
      name: "Unpack the factory",
      run: script(
        `mkdir -p ${inScript("build")}`,
        `tar -xzf ${checkouts.control}/${buildArchive} -C ${inScript("build")}`,
      ),
    },
  ];
}

export const script = (...lines: string[]): string => `${lines.join("\n")}\n`;

/** The vendored command, acting on one of the checkouts. */
export function factoryCommand(checkout: keyof typeof checkouts, ...args: string[]): string {
  return ["node", inScript("build", "dist/eslint-factory.js"), "-C", checkouts[checkout], ...args].join(" ");
}

/** For steps that run no repository code. Each secret is optional, and empty where it is not set. */
export function credentials(): Record<string, string> {
  return { GITHUB_TOKEN: expression("github.token"), ...secretVariables([COPILOT_TOKEN, APP_ID, APP_KEY]) };
}

/** Each secret as the variable of the same name. */
export function secretVariables(names: readonly string[] = []): Record<string, string> | undefined {
  if (names.length === 0) return undefined;
  return Object.fromEntries(names.map((name) => [name, expression(`secrets.${name}`)]));
}

/** Also after a failed step. An empty folder makes no artifact. */
export function upload(name: string, folder: RunnerFolder, artifact: string, days: number): Step {
  return {
    name,
    if: expression("!cancelled()"),
    uses: pinned("actions/upload-artifact"),
    with: { name: artifact, path: inInput(folder), "if-no-files-found": "ignore", "retention-days": days },
  };
}

export function download(name: string, folder: RunnerFolder, artifact: string): Step {
  return { name, uses: pinned("actions/download-artifact"), with: { name: artifact, path: inInput(folder) } };
}

/** A dispatcher settles too, for a worker run that could not. */
export function uploadReviewBundles(): Step {
  return upload(
    "Keep the patches for review",
    "review-bundles",
    `review-bundles-${expression("github.run_attempt")}`,
    30,
  );
}
