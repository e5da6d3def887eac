import { stringify } from "yaml";
import { branchTips } from "../checkout/check/base.ts";
import { providing } from "../checkout/install.ts";
import type { Repository } from "../checkout/repository.ts";
import type { Settings } from "../plans/settings/settings.ts";
import type { FileChange } from "./changes.ts";
import { factoryCommand, factoryJob, inInput, inScript } from "./jobs/steps.ts";
import { enablePackageManagers } from "./jobs/worker.ts";
import { expression, type Lock, type Step } from "./lock-file.ts";
import { pinned } from "./pinned-actions.ts";
import { checkouts } from "./runner.ts";
import { workflowsFolder } from "./source.ts";
import { starter } from "./starter-files.ts";
import { installationsOf } from "./steps/install.ts";

const heading = `# Fails a pull request on the ESLint findings that it adds. It has no write token and no secret.
# \`eslint-factory init --check\` wrote this file once, and it is yours to edit.
`;

/** The workflow that runs `check`, unless the repository has it already. It writes nothing. */
export async function planCheckWorkflow(repository: Repository, settings: Settings): Promise<FileChange> {
  const { name: branch = "main" } = await branchTips(repository.root, settings["default-branch"]);
  const installs = (await installationsOf(repository, settings)).map(
    ({ directory, command, provide }): Step => ({
      name: `Install the dependencies of ${directory === "." ? "the repository" : directory}`,
      "working-directory": directory === "." ? checkouts.target : `${checkouts.target}/${directory}`,
      run: [
        ...(provide ? [providing(provide).join(" ")] : []),
        settings.actions?.install ?? command.join(" "),
      ].join("\n"),
    }),
  );
  const prefix = "eslint-factory/check/";
  const job = factoryJob(settings.actions ?? {}, {
    name: "New findings",
    "timeout-minutes": 45,
    permissions: { contents: "read" },
    env: { COREPACK_ENABLE_AUTO_PIN: 0 },
    steps: [
      {
        name: "Check out the change and its base",
        uses: pinned("actions/checkout"),
        with: {
          path: checkouts.target,
          // A merge queue may put any number of commits on its base.
          "fetch-depth": expression("github.event.merge_group && '0' || '2'"),
          "persist-credentials": false,
        },
      },
      enablePackageManagers,
      ...installs,
      {
        name: "Restore the cache",
        uses: pinned("actions/cache"),
        with: { path: inInput("cache"), key: prefix + expression("github.run_id"), "restore-keys": prefix },
      },
      {
        name: "Check",
        run: factoryCommand("target", "--cache-dir", inScript("cache"), 'check --base "$BASE"'),
        // The base of a pull request is the first parent of its merge commit. A push only fills the cache.
        env: {
          BASE: expression("github.event.merge_group.base_sha || (github.base_ref && 'HEAD^') || 'HEAD'"),
        },
      },
    ],
  });
  const workflow: Omit<Lock, "env"> = {
    name: "ESLint check",
    on: { pull_request: {}, merge_group: {}, push: { branches: [branch] } },
    permissions: {},
    jobs: { check: job },
  };
  const text = heading + stringify(workflow, { lineWidth: 0, aliasDuplicateObjects: false });
  return starter(repository.root, `${workflowsFolder}/eslint-factory-check.yml`, text);
}
