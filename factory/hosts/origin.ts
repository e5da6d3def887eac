import type { Caller } from "../../checkout/caller.ts";
import { git, gitIfPresent } from "../../checkout/git.ts";
import type { Repository } from "../../checkout/repository.ts";
import { FactoryError } from "../../plans/errors.ts";
import { endpointsFrom } from "./github/endpoints.ts";

/** The server and owner/name of the origin. Any user name or password in its URL is left behind. */
export async function originOf({ root }: Repository): Promise<{ server: string; name: string } | undefined> {
  const url = (await gitIfPresent(root, ["config", "--get", "remote.origin.url"])) ?? "";
  const parsed = URL.parse(url.replace(/^([^/:@]+@[^/:]+):(?!\/\/)/, "ssh://$1/"));
  const name = /([\w.-]+\/[\w.-]+?)(\.git)?\/?$/.exec(parsed?.pathname ?? "")?.[1];
  return parsed?.hostname && name ? { server: parsed.hostname, name } : undefined;
}

/** Permalinks need a commit that the server has, and a server whose URLs we know. */
export async function webUrlAt(repository: Repository, commit: string): Promise<string | undefined> {
  const origin = await originOf(repository);
  if (!origin || !/(^|\.)github\./.test(origin.server)) return undefined;
  const pushed = await git(repository.root, [
    "for-each-ref",
    "--count=1",
    "--contains",
    commit,
    "refs/remotes/origin",
  ]);
  return pushed ? `https://${origin.server}/${origin.name}` : undefined;
}

/** OWNER/NAME, from --repo or the origin. The origin never chooses the server, because the token is sent there. */
export async function githubName(caller: Caller, repo?: string): Promise<string> {
  if (repo !== undefined) return repo;
  const origin = await originOf(await caller.repository());
  const { hostname } = new URL(endpointsFrom(process.env).server);
  if (origin?.server === hostname) return origin.name;
  throw new FactoryError(
    "no_github_repository",
    origin
      ? `The origin is on ${origin.server}, not on ${hostname}.`
      : "This repository has no origin on GitHub.",
    "Name the repository with --repo OWNER/NAME. For GitHub Enterprise, set GITHUB_SERVER_URL.",
  );
}
