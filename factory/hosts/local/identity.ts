import { mkdirSync } from "node:fs";
import path from "node:path";
import writeFileAtomic from "write-file-atomic";
import { git } from "../../../checkout/git.ts";
import type { Repository } from "../../../checkout/repository.ts";
import { readTextIfPresent } from "../../../checkout/text-file.ts";
import { FactoryError } from "../../../plans/errors.ts";
import type { RepositoryIdentity } from "../../../plans/repository.ts";
import { originOf } from "../origin.ts";

const identityFile = ({ stateDir }: Repository): string => path.join(stateDir, "repository.json");

/**
 * Every clone of a repository derives the same identity, from its first commit and its origin.
 * It is pinned at the first run, so that deepening a clone or moving its origin changes no payload.
 */
export async function localIdentity(repository: Repository): Promise<RepositoryIdentity> {
  const pinned = await readTextIfPresent(identityFile(repository));
  if (pinned) return parseIdentity(pinned, identityFile(repository));

  const [firstCommit, origin] = await Promise.all([
    git(repository.root, ["rev-list", "--first-parent", "--max-parents=0", "--ignore-missing", "HEAD", "--"]),
    originOf(repository),
  ]);
  const digits = firstCommit.slice(0, 12) || "0";
  return {
    host: "local",
    repository: origin?.name ?? `local/${digits}`,
    repository_id: decimalId(digits),
  };
}

function parseIdentity(text: string, file: string): RepositoryIdentity {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new FactoryError("bad_state", `${file} is damaged.`, "Delete it. The next run writes it again.", {
      cause,
    });
  }
}

/** A positive decimal id, as GitHub's are, from the start of a hash. */
export const decimalId = (hash: string): string => String(parseInt(hash.slice(0, 12), 16) + 1);

export function pinIdentity(repository: Repository, identity: RepositoryIdentity): void {
  mkdirSync(repository.stateDir, { recursive: true });
  writeFileAtomic.sync(identityFile(repository), JSON.stringify(identity));
}
