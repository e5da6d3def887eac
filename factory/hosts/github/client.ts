import { retry } from "@octokit/plugin-retry";
import { throttling } from "@octokit/plugin-throttling";
import { Octokit } from "@octokit/rest";
import Bottleneck from "bottleneck";
import { EnvHttpProxyAgent, fetch, type RequestInit, type Response } from "undici";
import type { GitStore } from "../../../checkout/store/store.ts";
import { systemClock } from "../clock.ts";
import { gitRemote } from "../git-remote.ts";
import type { Clock } from "../host.ts";
import { isEnterpriseServer, type Endpoints } from "./endpoints.ts";
import { GitHubError } from "./errors.ts";

const TIMEOUT_MS = 30_000;
const LIMIT_WAITS = 3;
const LONGEST_WAIT_S = 900;

const Resilient = Octokit.plugin(retry, throttling);

// The plugin would space out every write, and every GraphQL read, by seconds. A Claim makes too few to need it.
const unpaced = new Bottleneck.Group();

/** One token's access to one GitHub. Whatever fails throws a GitHubError. */
export interface Client {
  endpoints: Endpoints;
  clock: Clock;
  /**
   * Give a write `request: { once: true }` if it must not be sent again even after a rate limit,
   * or `request: { harmlessTwice: true }` if it may be retried like a read.
   */
  octokit: Octokit;
  /** What is missing inside a repository is null. A missing repository throws. */
  graphql<Data>(query: string, variables?: object): Promise<Data>;
  /** The git address of `owner/name`. */
  remote(repository: string): NonNullable<GitStore["remote"]>;
}

/** Reads are retried. A write is sent again only when a rate limit proves that it did not happen. */
export function createClient(endpoints: Endpoints, token: string, clock: Clock = systemClock): Client {
  async function waitOut(
    seconds: number,
    options: { request?: object },
    _: unknown,
    waits: number,
  ): Promise<boolean> {
    if ("once" in (options.request ?? {}) || waits >= LIMIT_WAITS || seconds > LONGEST_WAIT_S) return false;
    await clock.sleep(Math.max(seconds, 2 ** waits) * 1000);
    return true;
  }

  // Node's own fetch ignores HTTPS_PROXY and NO_PROXY, which git obeys.
  const dispatcher = new EnvHttpProxyAgent();
  const octokit = new Resilient({
    auth: token,
    baseUrl: endpoints.api,
    userAgent: "eslint-factory",
    log: { debug: ignore, info: ignore, warn: ignore, error: ignore },
    request: { fetch: (url: string, init: RequestInit) => fetchWhole(url, { ...init, dispatcher }) },
    // The throttling plugin handles rate limits (403 and 429), so they are not retried here.
    retry: { retryAfterBaseValue: 100, doNotRetry: [400, 401, 403, 404, 410, 422, 429, 451] },
    throttle: {
      write: unpaced,
      notifications: unpaced,
      // The handlers wait on our own clock.
      retryAfterBaseValue: 0,
      /* eslint-disable @typescript-eslint/no-misused-promises -- The plugin awaits these, though its types say void. */
      onRateLimit: waitOut,
      onSecondaryRateLimit: waitOut,
      /* eslint-enable @typescript-eslint/no-misused-promises */
    },
  });

  octokit.hook.before("request", (options) => {
    options.headers["x-github-api-version"] = isEnterpriseServer(endpoints) ? "2022-11-28" : "2026-03-10";
    const reads = options.method === "GET" || /^\s*query\b/.test(String(options.query));
    if (!reads && !options.request?.harmlessTwice) options.request = { ...options.request, retries: 0 };
  });
  octokit.hook.error("request", (error, options) => {
    const { method, url } = octokit.request.endpoint.parse(options);
    throw new GitHubError(`${method} ${new URL(url).pathname}`, error);
  });

  return {
    endpoints,
    clock,
    octokit,
    remote: (repository) => gitRemote(endpoints.server, repository, token),
    async graphql<Data>(query: string, variables = {}) {
      try {
        return await octokit.graphql<Data>(query, {
          ...variables,
          baseUrl: endpoints.graphql.replace(/\/graphql$/, ""),
        });
      } catch (error) {
        const { errors, data } = error as { errors?: { type?: string; path?: unknown[] }[]; data: Data };
        if (errors?.every(({ type, path = [] }) => type === "NOT_FOUND" && path.length > 1)) return data;
        throw error instanceof GitHubError ? error : new GitHubError("a GraphQL request", error);
      }
    },
  };
}

/** Octokit takes an answer that was cut short for an empty one, and so a lost page for an empty list. */
async function fetchWhole(url: string, init: RequestInit): Promise<Response> {
  const response = await fetch(url, { ...init, signal: AbortSignal.timeout(TIMEOUT_MS) });
  await response.clone().arrayBuffer();
  return response;
}

function ignore(): void {}
