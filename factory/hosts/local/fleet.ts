import { gitBytes, gitIfPresent } from "../../../checkout/git.ts";
import type { Repository } from "../../../checkout/repository.ts";
import { readSettings, settingsFrom, settingsPath } from "../../../checkout/settings.ts";
import { FactoryError } from "../../../plans/errors.ts";
import { sameRepository, type RepositoryIdentity } from "../../../plans/repository.ts";
import type { Fleet } from "../fleet.ts";
import type { Host } from "../host.ts";
import { discoverClones, openClone } from "./clones.ts";
import { defaultBranchOf } from "./default-branch.ts";
import { localTracker } from "./tracker.ts";

export interface LocalFleet extends Fleet {
  /** The repository whose code a worker reads. */
  sourceOf(target: RepositoryIdentity): Promise<Repository>;
}

/** The repository itself, and the clones in `folder`. Outputs stay on this machine, so none can be too public. */
export function localFleet(home: Repository, host: Host, folder?: string): LocalFleet {
  const isHome = (target: RepositoryIdentity): boolean => sameRepository(target, host.repository);
  const find = async (target: RepositoryIdentity): Promise<Repository | undefined> =>
    isHome(target) ? home : folder === undefined ? undefined : openClone(home, folder, target);
  const lost = ({ repository }: RepositoryIdentity): string => `There is no clone of ${repository} here.`;

  async function sourceOf(target: RepositoryIdentity): Promise<Repository> {
    const source = await find(target);
    if (source) return source;
    throw new FactoryError(
      "no_such_target",
      lost(target),
      "Pass its folder to `eslint-factory orchestrate --clones`.",
    );
  }

  return {
    sourceOf,
    discover: async (_scope, limit) => (folder === undefined ? [] : discoverClones(home, folder, limit)),
    workflowProblem: async () => undefined,
    routeProblem: async ({ target }) => ((await find(target)) ? undefined : lost(target)),

    async settingsOf(target) {
      if (isHome(target)) return readSettings(home.root);
      // Read the committed settings, so that an uncommitted edit cannot grant authority.
      const source = await sourceOf(target);
      const [{ root }, { commit }] = [source, await defaultBranchOf(source)];
      const blob = await gitIfPresent(root, [
        "rev-parse",
        "--verify",
        "--quiet",
        `${commit}:${settingsPath}`,
      ]);
      return blob
        ? settingsFrom(
            new TextDecoder().decode(await gitBytes(root, ["cat-file", "blob", blob])),
            target.repository,
          )
        : {};
    },

    async destination({ target, mode }) {
      if (isHome(target) && mode === "review") return { tracker: host.tracker };
      const clone = isHome(target) ? undefined : { repository: await sourceOf(target), identity: target };
      return { tracker: localTracker(home, host.clock, { target: clone, live: mode === "live" }) };
    },
  };
}
