import { git, gitIfPresent } from "../../../checkout/git.ts";
import { FactoryError } from "../../../plans/errors.ts";

/** Git fetches what a partial clone lacks one commit at a time, at about a second each. */
const MOST_ABSENT = 200;

export async function checkHistoryIsHere(root: string, commits: readonly string[]): Promise<void> {
  const filters = ["config", "--get-regexp", "^remote\\..*\\.partialclonefilter$", "^(blob:none|tree:)"];
  if (commits.length === 0 || !(await gitIfPresent(root, filters))) return;
  const objects = await git(
    root,
    ["rev-list", "--objects", "--missing=print", "--no-walk", "--quiet", "--stdin"],
    {
      input: `${commits.join("\n")}\n`,
    },
  );
  if ((objects.match(/^\?/gm)?.length ?? 0) <= MOST_ABSENT) return;
  throw new FactoryError(
    "partial_clone",
    "This partial clone lacks the old file versions that mining reads, and fetching them one by one could take hours.",
    "Fetch them at once with `git fetch --refetch --no-filter`.",
  );
}
