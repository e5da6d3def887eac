import path from "node:path";
import type { Repository } from "../../../checkout/repository.ts";
import type { Item } from "../../../plans/items.ts";
import type { RepositoryIdentity } from "../../../plans/repository.ts";
import type { Clock } from "../host.ts";
import type { Tracker } from "../tracker.ts";
import { defaultBranchOf } from "./default-branch.ts";
import { readNextRules } from "./next-rules.ts";
import { OutputFiles, type LocalOutput } from "./output-files.ts";
import { ensureBranch, hasConflicts, hasLanded, resolveCommit } from "./pull-requests.ts";

export interface LocalTracker extends Tracker {
  list(): Promise<LocalOutput[]>;
  listWithFleet(): Promise<LocalOutput[]>;
}

export interface LocalTrackerOptions {
  /** One of a fleet's clones. Its outputs are kept in `home` with all the others, so nothing is written to it. */
  target?: { repository: Repository; identity: RepositoryIdentity };
  /** Live, a pull request is a branch from the start. */
  live?: boolean;
}

export function localTracker(
  home: Repository,
  clock: Clock,
  { target, live }: LocalTrackerOptions = {},
): LocalTracker {
  const files = new OutputFiles(home);
  const repository = target?.repository ?? home;
  const about = target && {
    repository: target.identity.repository,
    repository_id: target.identity.repository_id,
    root: path.relative(home.root, repository.root),
  };
  const examined = new Set<string>();

  /** Nobody tells a local pull request that it was merged, so the default branch is searched for the open ones. */
  async function list(): Promise<LocalOutput[]> {
    const outputs = files.all().filter((output) => output.target?.repository_id === about?.repository_id);
    if (!outputs.some(isOpenPullRequest)) return outputs;
    const branch = await defaultBranchOf(repository);
    return Promise.all(
      outputs.map(async (output) => {
        const question = `${output.number} ${branch.commit}`;
        if (!isOpenPullRequest(output) || examined.has(question)) return output;
        if (await hasLanded(repository, files, output, branch))
          return files.update(output.number, { state: "merged", closedAt: clock.now() });
        examined.add(question);
        return output;
      }),
    );
  }

  return {
    list,
    listWithFleet: async () =>
      [...(await list()), ...files.all().filter((output) => output.target)].sort(
        (a, b) => a.number - b.number,
      ),
    nextRules: () => readNextRules(repository),
    capabilities: async () => ({ issues: true, pullRequests: true, discussions: true, agents: false }),

    async create({ category, change, ...newItem }) {
      const stored = {
        ...newItem,
        state: "open" as const,
        createdAt: clock.now(),
        comments: [],
        target: about,
      };
      if (!change) return files.add(stored);
      const { patch, ...origin } = change;
      // The branch comes first, because the output's receipt tells readback that all is there.
      const branch = live ? await ensureBranch(repository, change, newItem.title) : undefined;
      return files.add({ ...stored, change: { ...origin, appliedAs: branch?.commit } }, patch);
    },

    async edit({ number }, { comment, labels = [], assignToAgent, ...edit }) {
      const current = files.get(number);
      // Two runs can expire the same item, because expiry has no receipt and takes no lock.
      if (edit.state === "expired" && current && current.state !== "open") return current;
      return files.update(number, {
        ...edit,
        ...(edit.state && { closedAt: edit.state === "open" ? undefined : clock.now() }),
        labels: [...new Set([...(current?.labels ?? []), ...labels])],
        comments: [...(current?.comments ?? []), ...(comment ? [comment] : [])],
      });
    },

    async hasConflicts({ number }) {
      const output = files.get(number);
      return (
        output !== undefined && hasConflicts(repository, files, output, await defaultBranchOf(repository))
      );
    },

    gitDirWith: async (commit) => (await resolveCommit(repository, commit)) && repository.gitDir,
    stateOf: async (kind, number) =>
      (await list()).find((item) => item.kind === kind && item.number === number)?.state,
  };
}

function isOpenPullRequest({ kind, state }: Item): boolean {
  return kind === "pull_request" && state === "open";
}
