import { sha256 } from "../../../plans/hash.ts";
import { commitFiles } from "../../../checkout/store/write.ts";
import type { Clock } from "../host.ts";
import { remoteRefs, type Clone } from "./clone.ts";

export interface DiscussionIndex {
  numbers(): Promise<number[]>;
  add(number: number): Promise<void>;
}

/**
 * GitHub cannot list discussions by author, and a repository may have thousands. So each one that the factory
 * writes gets a ref, outside the branches. A ref only says where to look: the marker still decides.
 */
export function discussionIndex(clone: Clone, clock: Clock, scope?: string): DiscussionIndex {
  const prefix = `refs/eslint-factory/discussions/${scope === undefined ? "own" : sha256(scope).slice(0, 16)}/`;
  return {
    async numbers() {
      const refs = await remoteRefs(clone, `${prefix}*`);
      return [...refs.keys()]
        .map((ref) => ref.slice(prefix.length))
        .filter((name) => /^\d{1,9}$/.test(name))
        .map(Number);
    },
    async add(number) {
      await commitFiles(clone, prefix + number, {
        parent: undefined,
        files: {},
        message: `Discussion ${number}`,
        at: clock.now(),
      });
    },
  };
}
