import { http, HttpResponse, type RequestHandler } from "msw";
import { demand, refuse, type Grant, type Level, type Scope } from "./access.ts";
import { API_VERSION, operationNamed } from "./openapi.ts";
import type { SimulatedRepository } from "./repository.ts";
import type { Simulator } from "./simulator.ts";

/** One endpoint. Add your own with `github.use`. */
export type Route = (github: Simulator) => RequestHandler;

export interface Call {
  github: Simulator;
  grant: Grant;
  url: URL;
  /** The path's parameters, named as in GitHub's description. */
  params: Record<string, string>;
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- checked against GitHub's description
  body: any;
}

/** Required fields that `body` leaves out are filled in. To fail, throw a Refusal. */
export interface Answer {
  status?: number;
  body?: unknown;
  headers?: Record<string, string>;
}

/** Serves an operation of GitHub's OpenAPI description, and holds the request and the answer to it. */
export function route(id: string, resolve: (call: Call) => Answer | Promise<Answer>): Route {
  const operation = operationNamed(id);
  return (github) =>
    http[operation.method](
      github.endpoints.api + operation.path.replace(/\{(\w+)\}/g, ":$1"),
      ({ request, params }) => {
        const repository = params.repo && `${params.owner}/${params.repo}`;
        return github.serve(
          request,
          { operation: id, repository, writes: operation.method !== "get" },
          async (grant) => {
            const url = new URL(request.url);
            const body = JSON.parse((await request.text()) || "null");
            const version = github.enterprise ? "2022-11-28" : API_VERSION;
            if (request.headers.get("x-github-api-version") !== version)
              refuse(400, `Ask for API version ${version}`);
            github.expect(`the request for ${id}`, operation.checkRequest(url.searchParams, body));

            const {
              status = 200,
              headers,
              ...answer
            } = await resolve({ github, grant, url, body, params: params as Call["params"] });
            if (answer.body === undefined) return new HttpResponse(null, { status, headers });
            const completed = operation.complete(status, answer.body);
            github.expect(`the answer to ${id}`, completed.problems);
            return HttpResponse.json(completed.body as object, { status, headers });
          },
        );
      },
    );
}

export type RepositoryCall = Call & { repository: SimulatedRepository };

/** An operation under `/repos/{owner}/{repo}` that takes one permission. */
export function repositoryRoute(
  id: string,
  scope: Scope,
  level: Level,
  resolve: (call: RepositoryCall) => Answer | Promise<Answer>,
): Route {
  return route(id, (call) => {
    const repository =
      call.github.find(`${call.params.owner}/${call.params.repo}`) ?? refuse(404, "Not Found");
    demand(call.grant, repository, scope, level);
    return resolve({ ...call, repository });
  });
}

/** The page that the request asks for, and the header that leads to the next. */
export function pageOf<Entry>(
  { url }: Call,
  all: readonly Entry[],
): { entries: Entry[]; headers: Record<string, string> } {
  const size = Math.min(Number(url.searchParams.get("per_page") ?? 30), 100);
  const page = Number(url.searchParams.get("page") ?? 1);
  const next = new URL(url);
  next.searchParams.set("page", String(page + 1));
  return {
    entries: all.slice((page - 1) * size, page * size),
    headers: page * size < all.length ? { link: `<${next}>; rel="next"` } : {},
  };
}

/** GitHub's times have no fraction of a second. */
export const timestamp = (at: number): string => new Date(at).toISOString().replace(/\.\d+/, "");
