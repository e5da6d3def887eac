import { createInterface } from "node:readline/promises";
import { readSettings } from "../../checkout/settings.ts";
import { COPILOT_TOKEN } from "../../factory/hosts/github/names.ts";
import { originOf } from "../../factory/hosts/local/identity.ts";
import { readWorkQueueSettings } from "../../factory/queue/settings.ts";
import { FactoryError } from "../../plans/errors.ts";
import { checkMode, checkRepositoryName, type Mode } from "../../plans/repository.ts";
import { applyChanges } from "../../workflows/changes.ts";
import { planCompilation } from "../../workflows/compile.ts";
import { planMode, planStarterFiles } from "../../workflows/starter-files.ts";
import type { Invocation, Reply } from "../command.ts";
import { describeChanges, listChanges } from "../file-changes.ts";

export default async function init(invocation: Invocation<{ repo?: string; mode?: string }>): Promise<Reply> {
  const { options, json, warn } = invocation;
  const repository = await invocation.repository();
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
  const canAsk = !json && process.stdin.isTTY && process.stderr.isTTY;
  const mode = checkMode(options.mode ?? earlier ?? (canAsk ? await askMode() : "review"));
  if (mode !== earlier) starters.unshift(await planMode(root, mode));

  await applyChanges(root, starters);
  const compiled = await planCompilation(root);
  await applyChanges(root, compiled.changes);

  compiled.notices.forEach(warn);
  const changes = [...starters, ...compiled.changes];
  const steps = remainingSteps(
    mode,
    name ? `https://${server}/${name}/settings` : "https://github.com/OWNER/NAME/settings",
    settings.ledger?.branch,
  );
  return {
    json: {
      repository: name ?? null,
      mode,
      files: listChanges(changes),
      notices: compiled.notices,
      next_steps: steps,
    },
    text: () =>
      [
        describeChanges(changes) || "Everything is up to date.",
        `The factory is in ${mode} mode. Still to do:`,
        steps.map((step, index) => `  ${index + 1}. ${step}`).join("\n"),
      ].join("\n\n"),
  };
}

async function askMode(): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  try {
    const answer = await terminal.question(
      "review  patches arrive as issues with a download; nothing is assigned\n" +
        "live    it opens draft pull requests, and may assign issues to Copilot\n" +
        "Which mode? [review] ",
    );
    return answer.trim().toLowerCase() || "review";
  } catch {
    throw new FactoryError("no_mode", "No mode was chosen.", "Answer the question, or pass --mode.");
  } finally {
    terminal.close();
  }
}

function remainingSteps(mode: Mode, settingsPage: string, ledgerBranch = "work-queue"): string[] {
  return [
    "Commit .github, and push it to the default branch.",
    `Turn on "Allow GitHub Actions to create and approve pull requests"${mode === "live" ? "" : " before you go live"}: ${settingsPage}/actions`,
    `If rules cover every branch, let Actions push to ${ledgerBranch}, memory/** and eslint-factory/**: ${settingsPage}/rules`,
    `Optional: turn on Discussions for the daily overviews, and add the secret ${COPILOT_TOKEN} to assign issues to Copilot.`,
    "Check the set-up with `eslint-factory doctor`. `eslint-factory launch` starts the first day without waiting for the schedule.",
  ];
}
