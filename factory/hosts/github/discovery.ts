import { FactoryError } from "../../../plans/errors.ts";
import { sameName } from "../../../plans/repository.ts";
import type { Candidate, Scope } from "../fleet.ts";
import type { App } from "./app-access.ts";
import type { Client } from "./client.ts";
import { absentOn } from "./errors.ts";
import type { GitHubHost } from "./host.ts";

/** The part of a repository listing that is read. */
interface Listed {
  id: number;
  full_name: string;
  private: boolean;
  visibility?: string;
  fork: boolean;
  archived?: boolean;
  disabled?: boolean;
  language?: string | null;
  pushed_at?: string | null;
}

const languages = ["JavaScript", "TypeScript", "Vue", "Svelte", "Astro"];
const byOpenness = ["private", "internal", "public"];

/** Visibility matters in every mode, because the ledger and the artifacts hold a target's code. */
export function exposure({ github }: GitHubHost, targetVisibility: string): string | undefined {
  if (byOpenness.indexOf(github.visibility) <= byOpenness.indexOf(targetVisibility)) return undefined;
  return `it is ${targetVisibility}, and the control repository is ${github.visibility}`;
}

/** One request lists a hundred repositories, and none is read on its own. */
export async function discoverRepositories(
  host: GitHubHost,
  app: App | undefined,
  scope: Scope,
  limit: number,
): Promise<Candidate[]> {
  const found = new Map<number, Listed>();
  for (const owner of scope.owners ?? []) {
    for await (const { data } of await pagesOf(host.client, app, owner)) {
      for (const listed of data) found.set(listed.id, listed);
      if (found.size > limit) break;
    }
  }
  return [...found.values()].map((listed) => ({
    identity: { host: host.repository.host, repository: listed.full_name, repository_id: String(listed.id) },
    activeAt: Date.parse(listed.pushed_at ?? "") || 0,
    unfit: unfitness(host, listed, scope),
  }));
}

async function pagesOf(
  own: Client,
  app: App | undefined,
  owner: string,
): Promise<AsyncIterable<{ data: Listed[] }>> {
  const per_page = 100;
  if (app) {
    const { octokit } = (await app.forListing(owner))?.client ?? {};
    if (octokit)
      return octokit.paginate.iterator(octokit.rest.apps.listReposAccessibleToInstallation, { per_page });
    throw new FactoryError(
      "app_not_installed",
      `The GitHub App is not installed for ${owner}.`,
      'Install it there, or take that owner out of "control-plane.scope".',
    );
  }
  const { paginate, rest } = own.octokit;
  const isOrganisation = await rest.repos.listForOrg({ org: owner, per_page: 1 }).catch(absentOn(404));
  return isOrganisation
    ? paginate.iterator(rest.repos.listForOrg, { org: owner, per_page, sort: "full_name" })
    : paginate.iterator(rest.repos.listForUser, { username: owner, per_page, sort: "full_name" });
}

function unfitness(host: GitHubHost, listed: Listed, { repositories = [] }: Scope): string | undefined {
  if (listed.archived || listed.disabled) return `it is ${listed.archived ? "archived" : "disabled"}`;
  const exposed = exposure(host, listed.visibility ?? (listed.private ? "private" : "public"));
  if (exposed || repositories.some((name) => sameName(name, listed.full_name))) return exposed;
  if (listed.fork) return "it is a fork, and allowed-repositories does not name it";
  if (languages.includes(listed.language ?? "")) return undefined;
  return `its main language is ${listed.language ?? "unknown"}, and allowed-repositories does not name it`;
}
