import { gitIfPresent } from "../../checkout/git.ts";
import { tryPatch, type ChangedFile } from "../../checkout/patch.ts";
import { limits, type IntentOf } from "../../plans/intents.ts";
import { isProtectedPath } from "../../plans/protected-paths.ts";
import type { Tracker } from "../hosts/tracker.ts";

const ABSENT = "000000";
const plainModes = [ABSENT, "100644", "100755"];

export async function patchProblems(
  tracker: Tracker,
  { base_commit, branch, patch }: IntentOf<"create_pull_request">,
): Promise<string[]> {
  const gitDir = await tracker.gitDirWith(base_commit);
  if (!gitDir) return [`the base commit ${base_commit} is not part of this repository's history`];
  if (
    !/^\w[\w./-]*$/.test(branch) ||
    (await gitIfPresent(gitDir, ["check-ref-format", `refs/heads/${branch}`])) === undefined
  ) {
    return [`"${branch}" is not a plain branch name`];
  }

  const files = await tryPatch(gitDir, base_commit, patch);
  if (!files) return [`the patch does not apply to ${base_commit}`];
  if (files.length === 0) return ["the patch changes nothing"];
  return fileProblems(files);
}

export function fileProblems(files: readonly ChangedFile[]): string[] {
  if (files.length > limits.patchFiles)
    return [`the patch changes ${files.length} files, and ${limits.patchFiles} are allowed`];
  return files.flatMap((file) => fileProblem(file) ?? []);
}

function fileProblem({ path, before, after }: ChangedFile): string | undefined {
  if (isProtectedPath(path)) return `the patch touches ${path}, which is protected`;
  if (!plainModes.includes(before) || !plainModes.includes(after))
    return `the patch touches ${path}, a symbolic link or submodule`;
  if (after === "100755" && before !== after) return `the patch makes ${path} executable`;
  return undefined;
}
