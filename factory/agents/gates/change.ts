import { git } from "../../../checkout/git.ts";
import { tryPatch } from "../../../checkout/patch.ts";
import type { Repository } from "../../../checkout/repository.ts";
import type { Scan } from "../../../checkout/scan/result.ts";
import { scanCommit } from "../../../checkout/scan/scan-commit.ts";
import type { MissionContext } from "../../../workers/mission.ts";
import { fileProblems } from "../../delivery/patch-check.ts";
import { refuse } from "../tool.ts";

/** An agent's patch, applied to a scratch copy that the agent has never touched. */
export interface Change {
  copy: Repository;
  /** The scan from before the change. */
  base: Scan;
  added: string[];
  /** Edited or deleted. */
  edited: string[];
}

export const UNDO = "Undo that in your working folder and call again.";

export async function applyToCopy(
  { source, commit, settings, checkout }: MissionContext,
  patch: string,
): Promise<Change> {
  const files = patch ? await tryPatch(source.gitDir, commit, patch) : undefined;
  if (!files?.length)
    refuse("Your working folder holds no change that git can apply", "Edit the files first.");
  const problems = fileProblems(files);
  if (problems.length > 0) refuse(problems.join("; "), UNDO);

  const base = await scanCommit(source, commit, settings.scan, checkout);
  const copy = await checkout();
  await git(copy.root, ["apply", "--index", "--whitespace=nowarn"], { input: patch });
  const paths = (isNew: boolean): string[] =>
    files.filter(({ before }) => (Number(before) === 0) === isNew).map(({ path }) => path);
  return { copy, base, added: paths(true), edited: paths(false) };
}

export async function checkNoSilencing({ copy }: Change, files: readonly string[]): Promise<void> {
  if (files.length === 0) return;
  const diff = await git(copy.root, ["diff-index", "--cached", "--patch", "--text", "HEAD", "--", ...files], {
    env: { GIT_LITERAL_PATHSPECS: "1" },
  });
  const [line] =
    /^\+.*(\/[/*]\s*|<!--\s*|^\+\s*)(eslint-disable|eslint\s+\S+\s*:|@ts-(ignore|nocheck|expect-error)).*/m.exec(
      diff,
    ) ?? [];
  if (line) refuse(`The change silences a check: ${line.slice(1).trim()}`, UNDO);
}

/** For a worker that the user declared: any change that leaves the repository's checks as strict as they were. */
export async function checkPlainChange(change: Change): Promise<void> {
  const { isFixablePath } = await import("../../../workers/monster/fix/edit-guard.ts");
  const files = [...change.added, ...change.edited];
  const config = files.find((file) => !isFixablePath(file));
  if (config) refuse(`The change touches ${config}, which decides what is checked`, UNDO);
  await checkNoSilencing(change, files);
}
