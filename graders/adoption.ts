import { git, gitIfPresent } from "../checkout/git.ts";
import { headCommit, type Repository } from "../checkout/repository.ts";
import { timestamp } from "../plans/date.ts";
import { FactoryError } from "../plans/errors.ts";
import { sourcePath } from "../workflows/source.ts";
import type { Definition } from "./contract.ts";

/** The commit that brought a worker's workflow onto this branch. */
export async function adoptionOf({ root }: Repository, profile: string): Promise<Definition["adoption"]> {
  const file = sourcePath(profile);
  const head = await headCommit({ root });
  if (!(await gitIfPresent(root, ["rev-parse", "--verify", "--quiet", `${head}:${file}`]))) {
    throw new FactoryError(
      "not_committed",
      `${file} is not committed, so ${profile} has no adoption commit yet.`,
      "Run `eslint-factory init` if you have not, commit what it wrote, then adopt.",
    );
  }
  const commit = await git(root, [
    "log",
    "-1",
    "--first-parent",
    "--diff-filter=A",
    "--no-renames",
    "--no-follow",
    "--no-show-signature",
    "--no-patch",
    "--format=%H",
    head,
    "--",
    file,
  ]);
  const shown = await git(root, ["rev-list", "-1", "--timestamp", "--parents", commit]);
  const [seconds, , parent] = shown.split(" ");
  // At the edge of a shallow clone, every file seems to have just been added.
  if (!parent && (await git(root, ["rev-parse", "--is-shallow-repository"])) === "true") {
    throw new FactoryError(
      "shallow_history",
      `This clone is too shallow to show which commit added ${file}.`,
      "Run `git fetch --unshallow`, then adopt.",
    );
  }
  return { commit, adoptedAt: timestamp(Number(seconds) * 1000) };
}

/** A workflow source with its evaluator named at the end of the frontmatter. Nothing else in it changes. */
export function withRegistration(source: string, evaluator: string): string {
  const newline = /\r\n?|\n/.exec(source)?.[0];
  const lines = ["graders:", "  operational-value:", `    run: ${evaluator}`, ""].join(newline);
  return source.replace(/^(\s*---.*?[\r\n])(?=---[ \t]*(?:[\r\n]|$))/s, (frontmatter) => frontmatter + lines);
}
