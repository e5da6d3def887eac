import path from "node:path";
import { execa } from "execa";
import { planInstallations, providing, type Installation } from "../../checkout/install.ts";
import type { Repository } from "../../checkout/repository.ts";
import { lintRoots } from "../../checkout/scan/roots.ts";
import { settingsPath } from "../../checkout/settings.ts";
import type { Activation } from "../../factory/worker-run.ts";
import type { Settings } from "../../plans/settings/settings.ts";

/** Installs the target's dependencies, and stops at the first command that fails. */
export async function installTarget(
  repository: Repository,
  { briefing: { assignment, refusals = [] }, settings }: Activation,
  progress: (message: string) => void,
): Promise<{ installations: Installation[]; failure?: string }> {
  // No code runs for Claims that the policy has stopped.
  const isRefused = refusals.length === assignment.claims.length;
  const installations = isRefused ? [] : await installationsOf(repository, settings);

  const commands = installations.flatMap(({ directory, command, provide }) => [
    ...(provide ? [{ directory, command: providing(provide) }] : []),
    { directory, command },
  ]);
  for (const { directory, command } of commands) {
    const [program = "", ...args] = command;
    progress(`${directory}: ${command.join(" ")}`);
    const cwd = path.join(repository.root, directory);
    const { failed } = await execa(program, args, {
      cwd,
      stdio: ["ignore", process.stderr, process.stderr],
      reject: false,
    });
    if (!failed) continue;
    const failure =
      `\`${command.join(" ")}\` failed in ${directory}; the run's log has its output. ` +
      `If a fresh clone needs another command, set "actions.install" in ${settingsPath}; ` +
      `if it needs a registry's token, "actions.install-secrets".`;
    return { installations, failure };
  }
  return { installations };
}

/** What the install step runs for these settings. */
export async function installationsOf(
  repository: Repository,
  { actions, scan }: Settings,
): Promise<Installation[]> {
  if (actions?.install) {
    const [own] = await planInstallations(repository.root, ["."]);
    return [{ ...own, directory: ".", command: ["bash", "-eo", "pipefail", "-c", actions.install] }];
  }
  const roots = await lintRoots(repository, scan);
  return planInstallations(
    repository.root,
    roots.map(({ directory }) => directory),
  );
}
