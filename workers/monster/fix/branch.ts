import { git, gitIfPresent } from "../../../checkout/git.ts";
import { commitIdentity, commitPatch } from "../../../checkout/patch.ts";
import type { Repository } from "../../../checkout/repository.ts";
import { groupBy } from "../../../plans/group-by.ts";
import { plural } from "../../../prompts/markdown.ts";
import type { Fixes, StagePatch } from "./engine.ts";
import type { Stage } from "./job.ts";
import { fileRows } from "./tally.ts";

/** Commits each stage on top of `base`. No branch is ever moved, and one that already holds the result is reused. */
export async function createBranch(
  repository: Repository,
  base: string,
  stages: readonly Stage[],
  { patches }: Fixes,
): Promise<string> {
  const { root, gitDir } = repository;
  const identity = await commitIdentity(repository);
  let tip = base;
  for (const each of patches)
    tip = await commitPatch(gitDir, tip, each.patch, messageOf(stages[each.stage] as Stage, each), identity);

  const commitOf = (branch: string): Promise<string | undefined> =>
    gitIfPresent(root, ["rev-parse", "--verify", "--quiet", `refs/heads/${branch}`]);
  const describe = (revision: string): Promise<string> =>
    Promise.all([
      git(root, ["rev-parse", `${revision}^{tree}`]),
      gitIfPresent(root, ["merge-base", base, revision]),
    ]).then(String);
  // Git allows no branch below another.
  const name = (await commitOf("eslint-factory")) ? "eslint-factory-fix" : "eslint-factory/fix";
  for (let number = 1; ; number++) {
    const branch = number === 1 ? name : `${name}-${number}`;
    const existing = await commitOf(branch);
    if (!existing)
      await git(root, ["update-ref", "-m", "eslint-factory fix", `refs/heads/${branch}`, tip, ""]);
    if (!existing || (await describe(existing)) === (await describe(tip))) return branch;
  }
}

function messageOf({ rules, layout }: Stage, { versions, pruned }: StagePatch): string {
  const edits = versions.flatMap((version) => version.edits);
  const byRule = [...groupBy(edits, ({ rule, basis }) => `${rule} (${basis})`)].map(
    ([name, own]) => `- ${name}: ${plural(own.length, "edit")}`,
  );
  const files = fileRows(versions).map(
    ({ file, bases, checkedBy }) => `- ${file}: ${bases}${checkedBy ? "; type-checked" : ""}`,
  );
  const subject = layout && rules.length > 1 ? "Fix layout findings" : `Fix ${rules.join(", ")}`;
  return `${[[subject], byRule, [...files, ...pruned.map((file) => `- ${file}: pruned`)]].map((lines) => lines.join("\n")).join("\n\n")}\n`;
}
