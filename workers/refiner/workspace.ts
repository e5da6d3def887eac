import path from "node:path";
import { withTempFolder } from "../../checkout/cleanup.ts";
import { gitRecords } from "../../checkout/git.ts";
import type { Repository } from "../../checkout/repository.ts";
import { runInLintRoot } from "../../checkout/scan/child-process.ts";
import { lintRoots, obstacleIn, rootOf, type LintRoot } from "../../checkout/scan/roots.ts";
import { isDeclarationFile, isScriptFile } from "../../checkout/source-files.ts";
import { readTextIfPresent } from "../../checkout/text-file.ts";
import type { ScanSettings } from "../../plans/settings/scan.ts";
import { shorten } from "../../prompts/markdown.ts";
import type { Answer, Job, Task, Tasks } from "./protocol.ts";

export const isSourceFile = (file: string): boolean =>
  isScriptFile(file) && !isDeclarationFile(file) && !/(^|\/)node_modules\//.test(file);

/** One lint root of a checkout, in which rules can be run. */
export interface Workspace {
  repository: Pick<Repository, "root">;
  root: LintRoot;
  /** Every file of the repository that git does not ignore. */
  files: string[];
}

/** One for each lint root. Throws if ESLint cannot start in one. */
export async function openWorkspaces(
  repository: Pick<Repository, "root">,
  settings?: ScanSettings,
): Promise<Workspace[]> {
  const [roots, files] = await Promise.all([
    lintRoots(repository, settings),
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
    if (obstacle) throw obstacle;
    return { repository, root, files };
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

/** One answer for each request, from as few child processes as possible. */
export async function ask<Kind extends Task>(
  workspace: Workspace,
  task: Kind,
  requests: Tasks[Kind]["request"][],
): Promise<Answer<Tasks[Kind]["reply"]>[]> {
  if (requests.length === 0) return [];
  const { repository, root } = workspace;
  const files = workspace.files.filter((file) => isSourceFile(file) && rootOf([root], file));
  const { answers, stderr } = await withTempFolder(async (folder) => {
    const answersFile = path.join(folder, "answers.jsonl");
    const job: Job<Kind> = {
      repositoryRoot: repository.root,
      directory: root.directory,
      flags: root.flags,
      files,
      task,
      requests,
      answersFile,
    };
    const { stderr } = await runInLintRoot(repository, root, "rule-runner", { input: JSON.stringify(job) });
    const lines = (await readTextIfPresent(answersFile))?.split("\n").slice(0, -1) ?? [];
    return { answers: lines.map((line) => JSON.parse(line) as Answer<Tasks[Kind]["reply"]>), stderr };
  });
  if (answers.length === requests.length) return answers;

  const message = `The process that runs the rule died. ${shorten(stderr.trim(), 600)}`.trim();
  const failure = { code: "eslint_failed", message, remedy: "Check that ESLint itself runs here." };
  return [...answers, { failure }, ...(await ask(workspace, task, requests.slice(answers.length + 1)))];
}
