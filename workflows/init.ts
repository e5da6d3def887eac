import type { Repository } from "../checkout/repository.ts";
import { readSettings } from "../checkout/settings.ts";
import { APP_ID, APP_KEY, COPILOT_TOKEN } from "../factory/hosts/github/names.ts";
import { originOf } from "../factory/hosts/origin.ts";
import { DEFAULT_BRANCH } from "../factory/queue/format.ts";
import { readWorkQueueSettings } from "../factory/queue/settings.ts";
import { checkMode, checkRepositoryName, type Mode } from "../plans/repository.ts";
import { applyChanges, type FileChange } from "./changes.ts";
import { planCheckWorkflow } from "./check-workflow.ts";
import { compile } from "./compile.ts";
import { describeInstallation, missingInstallSecrets } from "./install-advice.ts";
import { planMode, planStarterFiles } from "./starter-files.ts";
import { installationsOf } from "./steps/install.ts";

/** Writes the settings and workflow sources that are missing, and compiles them. */
export async function setUpActions(
  repository: Repository,
  options: { repo?: string; mode?: string; check?: boolean; askMode?(): Promise<string> },
): Promise<{
  name?: string;
  mode: Mode;
  changes: FileChange[];
  notices: string[];
  installs: string[];
  steps: string[];
}> {
  const { root } = repository;
  const origin = await originOf(repository);
  const name = options.repo === undefined ? origin?.name : checkRepositoryName(options.repo);
  const server = origin && origin.name === name ? origin.server : "github.com";

  // All that is there is read first, so that bad input changes nothing.
  const [settings, starters] = await Promise.all([
    readSettings(root),
    planStarterFiles(root),
    readWorkQueueSettings(root),
  ]);
  const earlier = settings["control-plane"]?.defaults?.mode;
  const mode = checkMode(options.mode ?? earlier ?? (await options.askMode?.()) ?? "review");
  if (mode !== earlier) starters.unshift(await planMode(root, mode));
  if (options.check) starters.push(await planCheckWorkflow(repository, settings));

  await applyChanges(root, starters);
  const compiled = await compile(root);

  const steps = remainingSteps(
    mode,
    name ? `https://${server}/${name}/settings` : "https://github.com/OWNER/NAME/settings",
    settings.ledger?.branch,
  );
  // Where the lint's scope cannot be read, the first run says why.
  const installations = await installationsOf(repository, settings).catch(() => []);
  return {
    name,
    mode,
    changes: [...starters, ...compiled.changes],
    notices: compiled.notices,
    installs: installations.map(describeInstallation),
    steps: [...(await missingInstallSecrets(root, installations, settings)), ...steps],
  };
}

function remainingSteps(mode: Mode, settingsPage: string, ledgerBranch = DEFAULT_BRANCH): string[] {
  return [
    "Commit .github, and push it to the default branch.",
    `Turn on "Allow GitHub Actions to create and approve pull requests"${mode === "live" ? "" : " before you go live"}: ${settingsPage}/actions`,
    `If rules cover every branch, let Actions push to ${ledgerBranch}, memory/** and eslint-factory/**: ${settingsPage}/rules`,
    `Optional: checks do not start by themselves on a pull request that Actions opens. To have a GitHub App open it, add the secrets ${APP_ID} and ${APP_KEY}.`,
    `Optional: turn on Discussions for the daily overviews, and add the secret ${COPILOT_TOKEN} to assign issues to Copilot.`,
    "Check the set-up with `eslint-factory doctor`. `eslint-factory launch` starts the first day without waiting for the schedule.",
  ];
}
