import { FactoryError } from "../../../plans/errors.ts";
import type { RepositoryIdentity } from "../../../plans/repository.ts";
import type { Client } from "./client.ts";

/** What GitHub says about a repository. */
export interface GitHubRepository {
  identity: RepositoryIdentity;
  /** As Octokit takes it. */
  at: { owner: string; repo: string };
  nodeId: string;
  webUrl: string;
  defaultBranch: string;
  /** public, internal or private. */
  visibility: string;
  archived: boolean;
  hasIssues: boolean;
  hasPullRequests: boolean;
  hasDiscussions: boolean;
}

export async function readRepository(
  { octokit, endpoints }: Client,
  name: string,
): Promise<GitHubRepository> {
  const [, owner, repo] = /^([\w-]+)\/(?!\.\.?$)([\w.-]+)$/.exec(name) ?? [];
  if (!owner || !repo) {
    throw new FactoryError(
      "bad_repository",
      `"${name}" does not name a repository.`,
      "Write it as OWNER/NAME.",
    );
  }
  const { data } = await octokit.rest.repos.get({ owner, repo });
  return {
    identity: {
      host: new URL(endpoints.server).hostname,
      repository: data.full_name,
      repository_id: String(data.id),
    },
    at: { owner: data.owner.login, repo: data.name },
    nodeId: data.node_id,
    webUrl: data.html_url,
    defaultBranch: data.default_branch,
    visibility: data.visibility ?? (data.private ? "private" : "public"),
    archived: data.archived,
    hasIssues: data.has_issues,
    // Older servers, and Octokit's types, do not know this setting.
    hasPullRequests: !("has_pull_requests" in data) || data.has_pull_requests !== false,
    hasDiscussions: data.has_discussions,
  };
}
