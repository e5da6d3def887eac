import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { factoryIdentity, git } from "../../../checkout/git.ts";
import { commitPatch } from "../../../checkout/patch.ts";
import { FactoryError } from "../../../plans/errors.ts";
import { limits } from "../../../plans/intents.ts";
import type { Item } from "../../../plans/items.ts";
import { shellWord } from "../../../prompts/markdown.ts";
import type { RunIdentity } from "../runs.ts";
import type { BranchPatch, NewItem, Tracker } from "../tracker.ts";
import type { GitHubRepository } from "./repository.ts";

const STAND_IN = "pull request: ";
const HEADING = "\n\n### Proposed change\n\n";

export interface Review {
  /** Of the review repository. */
  tracker: Tracker;
  target: GitHubRepository;
  /** Reads the target, and is never asked to write. */
  source: Pick<Tracker, "gitDirWith">;
  run: RunIdentity;
  bundleFolder: string;
}

/** In review nothing is pushed and nobody is assigned. An issue and a git bundle stand in for a pull request. */
export function reviewTracker(review: Review): Tracker {
  const { tracker, source } = review;
  return {
    ...tracker,
    gitDirWith: source.gitDirWith,
    hasConflicts: async () => false,
    list: async () => (await tracker.list()).map(asProposed),
    edit: async (item, edit) => asProposed(await tracker.edit(item, edit)),

    async capabilities() {
      const own = await tracker.capabilities();
      return { ...own, pullRequests: own.issues, agents: false };
    },

    async create({ change, ...newItem }) {
      if (!change) return tracker.create(newItem);
      const note = await bundle(review, newItem, change);
      return asProposed(
        await tracker.create({
          ...newItem,
          kind: "issue",
          key: STAND_IN + newItem.key,
          body: newItem.body + HEADING + note,
        }),
      );
    },
  };
}

/** In live mode the items filed in review are ignored, except those that a person rejected. */
export function liveTracker(tracker: Tracker, reviewed?: Tracker): Tracker {
  return {
    ...tracker,
    async list() {
      const items = await tracker.list();
      const refused = [...items.filter(isStandIn), ...((await reviewed?.list()) ?? [])].filter(
        ({ state }) => state === "rejected",
      );
      // Review items get negative numbers, so that they cannot be mistaken for the target's own.
      return [
        ...items.filter((item) => !isStandIn(item)),
        ...refused.map((item) => ({ ...asProposed(item), number: -item.number })),
      ];
    },
  };
}

const isStandIn = ({ kind, key }: Item): boolean => kind === "issue" && key.startsWith(STAND_IN);

function asProposed(item: Item): Item {
  if (!isStandIn(item)) return item;
  const state = item.state === "completed" ? "merged" : item.state;
  return {
    ...item,
    state,
    kind: "pull_request",
    key: item.key.slice(STAND_IN.length),
    body: item.body.split(HEADING)[0] ?? "",
  };
}

/** Writes the change where the workflow uploads it, and gives the text that says how to use it. */
async function bundle(
  { target, source, run, bundleFolder }: Review,
  newItem: NewItem,
  { branch, baseCommit, patch }: BranchPatch,
): Promise<string> {
  const gitDir = await source.gitDirWith(baseCommit);
  if (!gitDir)
    throw new FactoryError(
      "base_gone",
      `${baseCommit} has left the target's history.`,
      "The next day starts from its new head.",
    );
  const name = branch.replaceAll("/", "-");
  const folder = path.join(bundleFolder, name);
  await mkdir(folder, { recursive: true });

  const env = { GIT_DIR: gitDir };
  const ref = `refs/heads/${branch}`;
  await git(
    gitDir,
    ["update-ref", ref, await commitPatch(gitDir, baseCommit, patch, newItem.title, factoryIdentity)],
    { env },
  );
  await git(
    gitDir,
    ["bundle", "create", "--quiet", path.join(folder, "change.bundle"), ref, `^${baseCommit}`],
    { env },
  );
  const manifest = {
    target_repo: target.identity.repository,
    requested_output: "create_pull_request",
    base_branch: target.defaultBranch,
    base_sha: baseCommit,
    summary: newItem.title,
    workflow: newItem.worker,
    run_id: run.id,
    run_attempt: run.attempt,
  };
  await writeFile(path.join(folder, "bundle-manifest.json"), `${JSON.stringify(manifest, null, 2)}\n`);

  const { render } = await import("../../../prompts/render.ts");
  return render("review-patch", {
    folder: name,
    target: manifest.target_repo,
    command: `git fetch ${shellWord(`${name}/change.bundle`)} ${shellWord(`${branch}:${branch}`)}`,
    // Artifacts expire, so the issue keeps a copy where there is room.
    patch: newItem.body.length + patch.length < limits.body - 1000 && patch,
  });
}
