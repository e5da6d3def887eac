import type { Grant } from "./access.ts";
import type { SimulatedRepository } from "./repository.ts";

/** One change of a ref. An undefined commit stands for a ref that does not exist. */
export interface RefUpdate {
  ref: string;
  from: string | undefined;
  to: string | undefined;
}

/** One push, or one change of a ref through the API. Webhooks tell build services of both alike. */
export interface Push {
  login: string;
  updates: RefUpdate[];
}

/** The commands that lead the body of a push. */
export function updatesIn(body: Buffer): RefUpdate[] {
  const commands = body.toString("latin1").split("0000PACK")[0] ?? "";
  const present = (commit = ""): string | undefined => (/^0+$/.test(commit) ? undefined : commit);
  const updates: RefUpdate[] = [];
  for (let at = 0, size; (size = parseInt(commands.slice(at, at + 4), 16)); at += size) {
    const [from, to, ref] = commands.slice(at + 4, at + size).split(/[ \0\n]/);
    if (ref?.startsWith("refs/")) updates.push({ ref, from: present(from), to: present(to) });
  }
  return updates;
}

/** Why GitHub would refuse this change of a branch. `to` must be a commit that it already holds. */
export function refusalOf(
  repository: SimulatedRepository,
  grant: Grant,
  { ref, from, to }: RefUpdate,
): string | undefined {
  if (!ref.startsWith("refs/heads/")) return undefined;
  const rules = repository.branchRules(ref.slice("refs/heads/".length));
  if (rules.includes(!to ? "deletion" : !from ? "creation" : "update"))
    return "push declined due to repository rule violations";
  if (!to || from || grant.permissions.workflows === "write") return undefined;

  // A workflow file counts as written unless the default branch has the very same one.
  const differing = repository.git(
    "diff-tree",
    "-r",
    "--name-only",
    "--diff-filter=AM",
    repository.defaultBranch,
    to,
    "--",
    ".github/workflows",
  );
  return differing
    ? `refusing to allow a GitHub App to create or update workflow \`${differing.split("\n")[0]}\` without \`workflows\` permission`
    : undefined;
}

/** The branches of a push that Vercel would build, or that a service which reads commit messages would. */
export function builtBranches(repository: SimulatedRepository, { updates }: Push): string[] {
  const optsOut = (commit: string): boolean =>
    repository.git("log", "-1", "--format=%s", commit).includes("[skip ci]") &&
    repository.git("ls-tree", commit, "vercel.json") !== "" &&
    JSON.parse(repository.git("show", `${commit}:vercel.json`)).git?.deploymentEnabled === false;
  return updates.flatMap(({ ref, to }) =>
    ref.startsWith("refs/heads/") && to && !optsOut(to) ? ref.slice("refs/heads/".length) : [],
  );
}
