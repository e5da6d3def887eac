import type { Repository } from "../checkout/repository.ts";
import { systemClock } from "../factory/hosts/clock.ts";
import { OutputFiles, type LocalOutput } from "../factory/hosts/local/output-files.ts";
import { localTracker } from "../factory/hosts/local/tracker.ts";
import { FactoryError } from "../plans/errors.ts";
import type { Item, ItemKind } from "../plans/items.ts";

export const kindNames: Record<ItemKind, string> = {
  issue: "issue",
  pull_request: "pull request",
  discussion: "discussion",
};

/** This repository's outputs, and those about a fleet's clones. */
export async function listOutputs(repository: Repository): Promise<LocalOutput[]> {
  const aboutClones = new OutputFiles(repository).all().filter(({ target }) => target);
  const own = await localTracker(repository, systemClock).list();
  return [...own, ...aboutClones].sort((a, b) => a.number - b.number);
}

export function noSuchOutput(id: string): FactoryError {
  return new FactoryError(
    "no_such_output",
    `There is no output "${id}".`,
    "List them with `eslint-factory show`.",
  );
}

export async function findOutput(repository: Repository, id = ""): Promise<LocalOutput> {
  const output = (await listOutputs(repository)).find(
    ({ number }) => String(number) === id.replace(/^#/, ""),
  );
  if (!output) throw noSuchOutput(id);
  return output;
}

/** The word for a state, in the terms of the commands that set it. */
export function stateName({ state }: Item): string {
  return state === "rejected" ? "dismissed" : state;
}

export function outputJson(output: Item): object {
  const { number, kind, worker, title, location, branch } = output;
  return {
    id: String(number),
    type: `create_${kind}`,
    profile: worker,
    state: stateName(output),
    title,
    location,
    branch,
  };
}
