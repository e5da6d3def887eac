import path from "node:path";
import { execa } from "execa";
import { planInstallations, type Installation } from "../../../checkout/install.ts";
import type { Repository } from "../../../checkout/repository.ts";
import { lintRoots } from "../../../checkout/scan/roots.ts";
import { settingsPath } from "../../../checkout/settings.ts";
import type { Settings } from "../../../plans/settings/settings.ts";
import type { Invocation, Reply } from "../../command.ts";
import { readActivation } from "./job-files.ts";
import { stepLog } from "./log.ts";
import { stage } from "./work.ts";

/** A failure is staged too, so that the ledger gives its cause and not just a run that ended. */
export default async function install(invocation: Invocation): Promise<Reply> {
  const activation = await readActivation();
  const repository = await invocation.repository();
  const { assignment, refusals = [] } = activation.briefing;
  // No code runs for Claims that the policy has stopped.
  const isRefused = refusals.length === assignment.claims.length;
  const installations = isRefused ? [] : await installationsOf(repository, activation.settings);

  for (const { directory, command } of installations) {
    const [program = "", ...args] = command;
    stepLog(invocation).progress(`${directory}: ${command.join(" ")}`);
    const cwd = path.join(repository.root, directory);
    const { failed } = await execa(program, args, {
      cwd,
      stdio: ["ignore", process.stderr, process.stderr],
      reject: false,
    });
    if (!failed) continue;
    const summary =
      `\`${command.join(" ")}\` failed in ${directory}; the run's log has its output. ` +
      `If a fresh clone needs another command, set "actions.install" in ${settingsPath}.`;
    return stage(invocation, activation, async () => ({
      kind: "failed",
      reason: "install_failed",
      lasting: false,
      summary,
    }));
  }
  return { json: { installations }, text: () => "Installed." };
}

async function installationsOf(repository: Repository, { actions, scan }: Settings): Promise<Installation[]> {
  if (actions?.install)
    return [{ directory: ".", command: ["bash", "-eo", "pipefail", "-c", actions.install] }];
  const roots = await lintRoots(repository, scan);
  return planInstallations(
    repository.root,
    roots.map(({ directory }) => directory),
  );
}
