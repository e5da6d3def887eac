import path from "node:path";
import writeFileAtomic from "write-file-atomic";
import { git, gitIfPresent } from "../../../checkout/git.ts";
import { headCommit, type Repository } from "../../../checkout/repository.ts";
import { readSettings, settingsPath } from "../../../checkout/settings.ts";
import { readTextIfPresent } from "../../../checkout/text-file.ts";
import { FactoryError } from "../../../plans/errors.ts";
import { BRANCH_FOLDER } from "../../../plans/items.ts";

/** The line of history that items follow. */
export interface DefaultBranch {
  /** Absent where the factory has only ever seen a detached HEAD, as on CI. Items then follow HEAD. */
  name?: string;
  commit: string;
  isCheckedOut: boolean;
}

const [LOCAL, REMOTE] = ["refs/heads/", "refs/remotes/origin/"];
const pinFile = ({ stateDir }: Repository): string => path.join(stateDir, "default-branch");

export async function defaultBranchOf(repository: Repository): Promise<DefaultBranch> {
  const { root } = repository;
  const [head, headRef, listing, pinned, { "default-branch": named }] = await Promise.all([
    headCommit(repository),
    gitIfPresent(root, ["symbolic-ref", "--quiet", "HEAD"]),
    git(root, ["for-each-ref", "--format=%(refname) %(objectname) %(symref)", LOCAL, REMOTE]),
    readTextIfPresent(pinFile(repository)),
    readSettings(root),
  ]);
  const refs = new Map(
    listing.split("\n").map((line) => {
      const [ref = "", commit = "", target = ""] = line.split(" ");
      return [ref, { commit, target }];
    }),
  );
  const tipsOf = (branch = ""): string[] =>
    [LOCAL, REMOTE].flatMap((folder) => refs.get(folder + branch)?.commit ?? []);
  const current = headRef?.slice(LOCAL.length);
  const own = [...refs.keys()]
    .filter((ref) => ref.startsWith(LOCAL) && !ref.startsWith(LOCAL + BRANCH_FOLDER))
    .map((ref) => ref.slice(LOCAL.length));
  const origins = refs.get(`${REMOTE}HEAD`)?.target.slice(REMOTE.length);
  const guesses = [
    own.find((branch) => branch === origins),
    pinned,
    own.length === 1 ? own[0] : origins,
    current === "master" ? current : "main",
    "master",
    current,
  ];

  const mayGuess = current !== undefined || pinned !== undefined;
  const name = named ?? (mayGuess ? guesses.find((branch) => tipsOf(branch).length > 0) : undefined);
  const tips = tipsOf(name);
  const [tip] = tips;
  if (tip === undefined && current !== undefined) {
    throw new FactoryError(
      "bad_settings",
      `There is no branch "${name}".`,
      `Correct "default-branch" in ${settingsPath}.`,
    );
  }
  if (tip === undefined) return { commit: head, isCheckedOut: true };
  const isCheckedOut = current === undefined ? tips.includes(head) : current === name;
  return { name, commit: isCheckedOut ? head : tip, isCheckedOut };
}

/** A sole branch is the default whatever its name, and must stay so when others appear. */
export function pinDefaultBranch(repository: Repository, { name }: DefaultBranch): void {
  if (name !== undefined) writeFileAtomic.sync(pinFile(repository), name);
}
