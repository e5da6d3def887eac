import { existsSync, readdirSync, realpathSync } from "node:fs";
import path from "node:path";
import { git } from "../../../checkout/git.ts";
import { headCommit, openRepository, type Repository } from "../../../checkout/repository.ts";
import { describeError, FactoryError } from "../../../plans/errors.ts";
import { sha256 } from "../../../plans/hash.ts";
import type { RepositoryIdentity } from "../../../plans/repository.ts";
import type { Candidate } from "../fleet.ts";
import { originOf } from "../origin.ts";
import { decimalId } from "./identity.ts";

/** A clone is known by its folder's name: two clones can share an origin, or have none. */
const idOf = (name: string): string => decimalId(sha256(name.normalize()));

function cloneNames(folder: string): string[] {
  if (!existsSync(folder)) {
    throw new FactoryError(
      "no_folder",
      `${folder} does not exist.`,
      "Name the folder that holds the clones.",
    );
  }
  return readdirSync(folder)
    .filter((name) => existsSync(path.join(folder, name, ".git")))
    .sort();
}

/** Its cache lives with the control repository's, so that working on a clone writes nothing in it. */
async function open(home: Repository, folder: string, name: string): Promise<Repository> {
  const root = realpathSync(path.join(folder, name));
  const clone = await openRepository(root, path.join(home.cacheDir, "targets", idOf(name)));
  // Git passes over a damaged .git and answers for a repository further up.
  if (clone.root === root) return clone;
  throw new FactoryError("not_a_repository", `${name} has a damaged .git folder.`, "Clone it again.");
}

export async function openClone(
  home: Repository,
  folder: string,
  { repository_id }: RepositoryIdentity,
): Promise<Repository | undefined> {
  const name = cloneNames(folder).find((other) => idOf(other) === repository_id);
  return name === undefined ? undefined : open(home, folder, name);
}

export async function discoverClones(home: Repository, folder: string, limit: number): Promise<Candidate[]> {
  const found = new Map<string, Candidate>();
  for (const name of cloneNames(folder).slice(0, limit + 1)) {
    const candidate = await describeClone(home, folder, name);
    const { repository, repository_id } = candidate.identity;
    const twin = found.has(repository.toLowerCase());
    found.set(
      twin ? repository_id : repository.toLowerCase(),
      twin ? { ...candidate, unfit: `${name} is a second clone of it` } : candidate,
    );
  }
  return [...found.values()];
}

async function describeClone(home: Repository, folder: string, name: string): Promise<Candidate> {
  const repository_id = idOf(name);
  const plain = name.replace(/[^\w.-]+/g, "-");
  const identity = {
    host: "local",
    repository: `local/${plain === name ? name : `${plain}-${repository_id.slice(-4)}`}`,
    repository_id,
  };
  try {
    const clone = await open(home, folder, name);
    const commit = await headCommit(clone);
    const [origin, time, code] = await Promise.all([
      originOf(clone),
      git(clone.root, ["log", "-1", "--no-show-signature", "--format=%ct", commit]),
      git(clone.root, ["ls-files", "--", "*.[jt]s", "*.[cm][jt]s", "*.[jt]sx"]),
    ]);
    const unfit =
      clone.root === home.root
        ? "it is the control repository"
        : code
          ? undefined
          : "it has no JavaScript or TypeScript";
    return {
      identity: { ...identity, repository: origin?.name ?? identity.repository },
      activeAt: Number(time) * 1000,
      unfit,
    };
  } catch (error) {
    if (!(error instanceof FactoryError)) throw error;
    return { identity, activeAt: 0, unfit: describeError(error) };
  }
}
