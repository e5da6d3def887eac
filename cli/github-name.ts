import { endpointsFrom } from "../factory/hosts/github/endpoints.ts";
import { originOf } from "../factory/hosts/local/identity.ts";
import { FactoryError } from "../plans/errors.ts";
import type { Invocation } from "./command.ts";

/** OWNER/NAME, from --repo or the origin. The origin never chooses the server, because the token is sent there. */
export async function githubName(invocation: Invocation<{ repo?: string }>): Promise<string> {
  if (invocation.options.repo !== undefined) return invocation.options.repo;
  const origin = await originOf(await invocation.repository());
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
