import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { getResponse, HttpResponse, type RequestHandler } from "msw";
import { systemClock } from "../../factory/hosts/clock.ts";
import type { Endpoints } from "../../factory/hosts/github/endpoints.ts";
import { ACTIONS_LOGIN } from "../../factory/hosts/github/names.ts";
import type { Clock } from "../../factory/hosts/host.ts";
import { refuse, Refusal, writeAll, type Grant, type Permissions } from "./access.ts";
import { actionRoutes } from "./action-routes.ts";
import { commitRoutes } from "./commit-routes.ts";
import { takeFault, type Fault } from "./faults.ts";
import { gitRoute } from "./git-route.ts";
import { graphqlRoute } from "./graphql-route.ts";
import { issueRoutes } from "./issue-routes.ts";
import { repositoryRoutes } from "./repository-routes.ts";
import { SimulatedRepository, type RepositoryFlags, type SimulatedRun } from "./repository.ts";
import type { Route } from "./rest.ts";

const TRUNCATE = "x-truncate";

export interface RecordedRequest {
  /** An operation id such as `issues/create`, `graphql FIELD`, or `git greeting`, `git fetch` or `git push`. */
  operation: string;
  repository?: string;
  token: string;
  /** It asked to change something. */
  writes: boolean;
  /** It did. */
  wrote: boolean;
}

export interface SimulatorOptions {
  clock?: Clock;
  /** An Enterprise Server: the API is under /api/v3, and a dispatch does not name its run. */
  enterprise?: boolean;
}

/** GitHub's API and git on a loopback port, with state. Child processes reach it too. */
export class Simulator {
  readonly endpoints: Endpoints;
  readonly clock: Clock;
  readonly enterprise: boolean;
  readonly repositories: SimulatedRepository[] = [];
  readonly requests: RecordedRequest[] = [];
  /** By token. */
  readonly grants = new Map<string, Grant>();
  /** Unexpected requests, and whatever broke GitHub's schemas. */
  readonly problems: string[] = [];
  readonly faults: Fault[] = [];
  /** How long a new post or run stays out of lists. */
  listLagMs = 0;
  readonly #handlers: RequestHandler[] = [];

  constructor(server: string, { clock = systemClock, enterprise = false }: SimulatorOptions) {
    this.endpoints = {
      server,
      api: `${server}/api${enterprise ? "/v3" : ""}`,
      graphql: `${server}/api/graphql`,
    };
    this.clock = clock;
    this.enterprise = enterprise;
    this.use(gitRoute, graphqlRoute, ...repositoryRoutes, ...commitRoutes, ...issueRoutes, ...actionRoutes);
  }

  /** Later routes win. */
  use(...routes: Route[]): void {
    this.#handlers.unshift(...routes.map((route) => route(this)));
  }

  /** `from` is a local repository whose HEAD becomes the default branch. */
  addRepository(
    fullName: string,
    { from, ...flags }: RepositoryFlags & { from?: string } = {},
  ): SimulatedRepository {
    const repository = Object.assign(
      new SimulatedRepository(fullName, `${this.endpoints.server}/${fullName}`, this.clock),
      flags,
    );
    if (from) repository.pushFrom(from);
    this.repositories.push(repository);
    return repository;
  }

  find(fullName: string): SimulatedRepository | undefined {
    return this.repositories.find(
      (repository) => repository.fullName.toLowerCase() === fullName.toLowerCase(),
    );
  }

  /** By default an administrator's own token. */
  token(grant: Partial<Grant> = {}): string {
    const token = `ghs_${randomUUID().replaceAll("-", "")}`;
    this.grants.set(token, {
      login: "maintainer",
      permissions: { ...writeAll, administration: "read", secrets: "read" },
      ...grant,
    });
    return token;
  }

  /** The environment of a person at a terminal. */
  env(token = this.token()): Record<string, string> {
    const { server, api, graphql } = this.endpoints;
    return {
      GITHUB_SERVER_URL: server,
      GITHUB_API_URL: api,
      GITHUB_GRAPHQL_URL: graphql,
      GITHUB_TOKEN: token,
    };
  }

  /** The environment of one job of a run, with a token that has only these permissions, on only its repository. */
  actionsEnv(run: SimulatedRun, permissions: Permissions = writeAll): Record<string, string> {
    const { fullName, id } = run.repository;
    return {
      ...this.env(this.token({ login: ACTIONS_LOGIN, permissions, repositories: [fullName] })),
      GITHUB_ACTIONS: "true",
      GITHUB_REPOSITORY: fullName,
      GITHUB_REPOSITORY_ID: String(id),
      GITHUB_RUN_ID: String(run.id),
      GITHUB_RUN_ATTEMPT: String(run.attempt),
      GITHUB_SHA: run.sha,
      GITHUB_REF: `refs/heads/${run.ref}`,
      GITHUB_EVENT_NAME: run.event,
      GITHUB_ACTOR: run.actor,
    };
  }

  inject(fault: Fault): void {
    this.faults.push({ ...fault });
  }

  /** Those that count against a rate limit. */
  apiRequests(): RecordedRequest[] {
    return this.requests.filter(({ operation }) => !operation.startsWith("git "));
  }

  isListed({ createdAt }: { createdAt: number }): boolean {
    return this.listLagMs === 0 || createdAt + this.listLagMs <= this.clock.now();
  }

  /** For routes: fails the request, and the test, if there are problems. */
  expect(subject: string, problems: readonly string[]): void {
    if (problems.length > 0) throw new Error(`${subject} breaks GitHub's schema: ${problems.join("; ")}`);
  }

  /** For routes: records the request, checks its token and applies any fault. */
  async serve(
    request: Request,
    facts: Omit<RecordedRequest, "token" | "wrote" | "repository"> & {
      repository?: string | readonly string[];
    },
    respond: (grant: Grant, record: RecordedRequest) => Promise<Response>,
  ): Promise<Response> {
    const [scheme, credential = ""] = request.headers.get("authorization")?.split(" ") ?? [];
    const token = scheme?.toLowerCase() === "basic" ? (atob(credential).split(":")[1] ?? "") : credential;
    const record = { ...facts, repository: facts.repository?.toString(), token, wrote: false };
    this.requests.push(record);

    const fault = takeFault(this.faults, record.operation);
    try {
      if (!fault || fault.afterEffect) {
        record.wrote = record.writes;
        const response = await respond(this.grants.get(token) ?? refuse(401, "Bad credentials"), record);
        if (!fault) return response;
      }
    } catch (error) {
      record.wrote = false;
      if (!(error instanceof Refusal)) throw error;
      return HttpResponse.json({ message: error.message }, error);
    }
    if (fault.truncated) return new Response(null, { headers: { [TRUNCATE]: "" } });
    return fault.status
      ? HttpResponse.json(fault.body ?? { message: "Injected fault" }, fault)
      : HttpResponse.error();
  }

  async answer(request: Request): Promise<Response> {
    try {
      const response = await getResponse(this.#handlers, request);
      if (response) return response;
      throw new Error(`Unexpected request: ${request.method} ${request.url}`);
    } catch (error) {
      this.problems.push(String(error));
      return HttpResponse.json({ message: String(error) }, { status: 400 });
    }
  }
}

export type RunningSimulator = Simulator & {
  /** Throws if any request was unexpected or invalid. */
  close(): Promise<void>;
};

/** Never point a synchronous child process at it: it answers on this process's event loop. */
export async function startGitHub(options: SimulatorOptions = {}): Promise<RunningSimulator> {
  const server = createServer().listen(0, "127.0.0.1");
  // Tests block the event loop for seconds. An idle connection that closed meanwhile would fail the next write.
  server.keepAliveTimeout = 0;
  await once(server, "listening");
  const github = new Simulator(`http://127.0.0.1:${(server.address() as AddressInfo).port}`, options);

  const listener = getRequestListener(
    async (incoming, { outgoing }) => {
      const { url, method, headers } = incoming;
      const body = method === "GET" ? undefined : await incoming.arrayBuffer();
      const response = await github.answer(new Request(url, { method, headers, body }));
      if (response.type === "error") outgoing.destroy();
      else if (response.headers.has(TRUNCATE)) {
        outgoing.setHeader("content-type", "application/json");
        (outgoing as ServerResponse).write("[", () => outgoing.socket?.end());
      } else return response;
      return RESPONSE_ALREADY_SENT;
    },
    { overrideGlobalObjects: false },
  );
  server.on("request", (request, response) => void listener(request, response));

  return Object.assign(github, {
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
      if (github.problems.length > 0) throw new Error(github.problems.join("\n"));
    },
  });
}
