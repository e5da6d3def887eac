import path from "node:path";
import { FactoryError } from "../../plans/errors.ts";
import { BRANCH_FOLDER } from "../../plans/items.ts";
import { git, gitIfPresent } from "../git.ts";
import { headCommit, type Repository } from "../repository.ts";
import { readTextIfPresent } from "../text-file.ts";

export interface Base {
  /** What it is the merge base with. */
  ref: string;
  commit: string;
  tree: string;
}

/** Where GitHub Actions and GitLab CI name the branch that a change is to be merged into. */
const targetVariables = ["GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME"];
/** In a fork, `origin` may lag far behind `upstream`. */
const remotes = ["upstream", "origin"];

interface Choice {
  ref?: string;
  defaultBranch?: string;
  /** How the caller spells the option that gives `ref`. */
  option: string;
}

/** The merge base of HEAD with `ref`, or else with the pull request's target, or else with the default branch. */
export async function findBase(
  repository: Repository,
  { ref, defaultBranch, option }: Choice,
): Promise<Base> {
  const { root, gitDir } = repository;
  const cutOff = (await readTextIfPresent(path.join(gitDir, "shallow")))?.split("\n").filter(Boolean) ?? [];
  const target = targetVariables.map((name) => process.env[name]).find(Boolean) ?? defaultBranch;
  const { name, refs } =
    ref === undefined ? await branchTips(root, target) : { name: ref, refs: [ref, `origin/${ref}`] };
  const tips = await commitsOf(root, refs, ref === undefined ? refs.length : 1);
  if (tips.length === 0) {
    await headCommit(repository);
    throw noSuchBase(name, option, cutOff.length > 0);
  }

  // Given several tips, git takes the nearest merge base of any.
  const commit = await gitIfPresent(root, ["merge-base", "HEAD", ...tips]).catch(async (error: unknown) => {
    await headCommit(repository);
    throw error;
  });
  if (cutOff.length > 0 && !(commit && (await isCertain(root, commit, tips, cutOff)))) {
    const message = `This clone is shallow, and lacks the history in which HEAD and ${name} part.`;
    throw new FactoryError("shallow_clone", message, `Run \`git fetch --unshallow origin\`. ${onActions}`);
  }
  if (!commit || !name) {
    throw new FactoryError(
      "no_merge_base",
      `HEAD and ${name} share no history.`,
      `Name another ref with ${option}.`,
    );
  }
  return { ref: name, commit, tree: await git(root, ["rev-parse", `${commit}^{tree}`]) };
}

const onActions = "On GitHub Actions, give actions/checkout `fetch-depth: 0`.";

async function commitsOf(root: string, refs: readonly string[], most: number): Promise<string[]> {
  const input = refs.map((ref) => `${ref}^{commit}\n`).join("");
  const lines = await git(root, ["cat-file", "--batch-check=%(objectname)"], { input });
  return lines
    .split("\n")
    .filter((line) => /^[0-9a-f]+$/.test(line))
    .slice(0, most);
}

/** A branch, by default the default one, with its local and remote refs. */
export async function branchTips(root: string, named?: string): Promise<{ name?: string; refs: string[] }> {
  const listing = await git(root, [
    "for-each-ref",
    "--format=%(refname) %(symref) %(HEAD)",
    "refs/heads",
    "refs/remotes",
  ]);
  const all = listing
    .split("\n")
    .filter(Boolean)
    .map((line) => {
      const [ref = "", target = "", mark] = line.split(" ");
      return { ref, target, isCurrent: mark === "*" };
    });
  const refsOf = (branch: string): string[] => {
    const remote = all.filter(({ ref }) => remotes.some((name) => ref === `refs/remotes/${name}/${branch}`));
    // On the branch itself, the change is what has not been pushed.
    const local = all.filter(
      ({ ref, isCurrent }) => ref === `refs/heads/${branch}` && !(isCurrent && remote.length > 0),
    );
    return [...remote, ...local].map(({ ref }) => ref);
  };
  const declared = remotes.flatMap((remote) => {
    const folder = `refs/remotes/${remote}/`;
    return all.find(({ ref }) => ref === `${folder}HEAD`)?.target.slice(folder.length) ?? [];
  });
  const own = all.filter(({ ref }) => !ref.startsWith(`refs/heads/${BRANCH_FOLDER}`));
  const sole = own.length === 1 ? own.map(({ ref }) => ref.replace("refs/heads/", "")) : [];
  const name = named ?? [...declared, "main", "master", ...sole].find((branch) => refsOf(branch).length > 0);
  return { name, refs: name === undefined ? [] : refsOf(name) };
}

/** Where history is cut off on the way to a merge base, a nearer one may lie behind the cut. */
async function isCertain(root: string, base: string, tips: string[], cutOff: string[]): Promise<boolean> {
  if (tips.every((tip) => tip === base)) return true;
  const between = await git(root, ["rev-list", "HEAD", ...tips, `^${base}`]);
  return !cutOff.some((commit) => between.includes(commit));
}

function noSuchBase(name: string | undefined, option: string, isShallow: boolean): FactoryError {
  const branch = name?.replace(/^origin\//, "") ?? "BRANCH";
  const isBranch = !/[~^@:\s]|^[0-9a-f]{7,}$|^$/.test(branch);
  const what = isBranch ? ` +refs/heads/${branch}:refs/remotes/origin/${branch}` : "";
  const fetch = `\`git fetch${isShallow ? " --unshallow" : ""} origin${what}\``;
  const clone = isShallow ? "This shallow clone" : "This repository";
  return new FactoryError(
    isShallow ? "shallow_clone" : "no_base",
    name === undefined
      ? `${clone} has no default branch to compare with.`
      : `${clone} has no commit named "${name}".`,
    `Fetch it with ${fetch}, or name another ref with ${option}.${isShallow ? ` ${onActions}` : ""}`,
  );
}
