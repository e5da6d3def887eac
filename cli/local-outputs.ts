import type { Item, ItemKind } from "../plans/items.ts";

export const kindNames: Record<ItemKind, string> = {
  issue: "issue",
  pull_request: "pull request",
  discussion: "discussion",
};

/** The word for a state, in the terms of the commands that set it. */
export function stateName({ state }: Item): string {
  return state === "rejected" ? "dismissed" : state;
}

export function outputJson(output: Item): object {
  const { number, kind, worker: profile, title, location, branch } = output;
  return {
    id: String(number),
    type: `create_${kind}`,
    profile,
    state: stateName(output),
    title,
    location,
    branch,
  };
}
