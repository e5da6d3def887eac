import { readdir } from "node:fs/promises";
import { availableParallelism, totalmem } from "node:os";
import path from "node:path";
import { withTempFolder } from "../../checkout/cleanup.ts";
import { gitRecords } from "../../checkout/git.ts";
import type { Repository } from "../../checkout/repository.ts";
import { LINT_NODE_FLAGS, runInLintRoot } from "../../checkout/scan/child-process.ts";
import { failureOf } from "../../checkout/scan/failure.ts";
import { placesOf } from "../../checkout/scan/places.ts";
import { lintRoots, obstacleIn, rootOf, type LintRoot } from "../../checkout/scan/roots.ts";
import { readTextIfPresent } from "../../checkout/text-file.ts";
import type { ScanSettings } from "../../plans/settings/scan.ts";
import { isSourceFile, ruleCandidates } from "./candidate-files.ts";
import type { Answer, Failure, Job, Task, Tasks } from "./protocol.ts";

/** One lint root of a checkout, in which rules can be run. */
export interface Workspace {
  repository: Pick<Repository, "root">;
  root: LintRoot;
  /** Every file of the repository that git does not ignore. */
  files: string[];
  /** Those that look as if they define a rule. */
  candidates: string[];
}

/** One for each lint root. Throws if ESLint cannot start in one. */
export async function openWorkspaces(
  repository: Pick<Repository, "root">,
  settings?: ScanSettings,
): Promise<Workspace[]> {
  const [roots, candidates, files] = await Promise.all([
    lintRoots(repository, settings),
    ruleCandidates(repository.root),
    gitRecords(repository.root, [
      "ls-files",
      "-z",
      "--cached",
      "--others",
      "--exclude-standard",
      "--exclude=node_modules",
      "--deduplicate",
    ]),
  ]);
  return roots.map((root) => {
    const obstacle = obstacleIn(repository, root);
    // A plugin may lint itself with another tool, and its rules run without a config.
    if (obstacle && !(obstacle.code === "no_config" && candidates.length > 0)) throw obstacle;
    return { repository, root, files, candidates };
  });
}

/** The one whose lint root holds a file, or else the first. */
export function workspaceFor(workspaces: readonly Workspace[], file = ""): Workspace {
  const root = rootOf(
    workspaces.map((workspace) => workspace.root),
    file,
  );
  const found = workspaces.find((workspace) => workspace.root === root) ?? workspaces[0];
  if (!found) throw new Error("There is no lint root.");
  return found;
}

/** A child loads the config and the tests for itself, which pays only if it then examines a few rules. */
const LEAST_PER_CHILD = 3;
const BYTES_PER_CHILD = 800e6;

const nodeFlags = [...LINT_NODE_FLAGS, "--v8-pool-size=1"];

/** One answer for each request. Examinations are spread over all cores. */
export async function ask<Kind extends Task>(
  { repository, root, files, candidates }: Workspace,
  task: Kind,
  requests: Tasks[Kind]["request"][],
): Promise<Answer<Tasks[Kind]["reply"]>[]> {
  // Early versions of ESLint 8 install a loader that cannot require an ES module.
  const env = { ...root.env, DISABLE_V8_COMPILE_CACHE: "1" };
  const sources = files.filter(isSourceFile);
  const most = Math.min(
    availableParallelism(),
    requests.length / LEAST_PER_CHILD,
    totalmem() / 2 / BYTES_PER_CHILD,
  );
  const children = task === "examine" ? Math.max(Math.floor(most), 1) : 1;
  return withTempFolder(async (answersFolder) => {
    const job: Job<Kind> = {
      repositoryRoot: repository.root,
      directory: root.directory,
      flags: root.flags,
      files: sources.filter((file) => rootOf([root], file)),
      sources,
      candidates,
      task,
      requests,
      answersFolder,
      takesForMs: root.timeoutSeconds * 500,
    };
    const taken = async (): Promise<number> => (await readdir(answersFolder)).length;
    let failure: Failure = {
      code: "eslint_failed",
      message: "The rule ended the process that ran it.",
      remedy: "Check that ESLint itself runs here.",
    };
    const keepWorking = async (): Promise<void> => {
      for (let last = -1, now = 0; now > last && now < requests.length; [last, now] = [now, await taken()]) {
        const input = JSON.stringify(job);
        const exit = await runInLintRoot(repository, { ...root, env }, "rule-runner", { input, nodeFlags });
        if (exit.exitCode !== 0) failure = failureOf(exit, placesOf(repository), root);
      }
    };
    await Promise.all(Array.from({ length: children }, keepWorking));

    const answers: Answer<Tasks[Kind]["reply"]>[] = [];
    for (const index of requests.keys()) {
      const text = await readTextIfPresent(path.join(answersFolder, String(index)));
      answers.push(text?.endsWith("\n") ? (JSON.parse(text) as Answer<Tasks[Kind]["reply"]>) : { failure });
    }
    return answers;
  });
}
