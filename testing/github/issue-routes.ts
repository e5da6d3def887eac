import { ACTIONS_LOGIN } from "../../factory/hosts/github/names.ts";
import { demand, isBot, may, refuse, type Level, type Scope } from "./access.ts";
import type { SimulatedPost, SimulatedRepository } from "./repository.ts";
import { pageOf, repositoryRoute, timestamp, type Answer, type RepositoryCall, type Route } from "./rest.ts";

const scopeOf = ({ kind }: SimulatedPost): Scope => (kind === "issue" ? "issues" : "pull-requests");

export function checkLengths({ title = "", body = "" }: { title?: string; body?: string }): void {
  if (title.length > 256) refuse(422, "title is too long (maximum is 256 characters)");
  if (body.length > 65_536) refuse(422, "body is too long (maximum is 65536 characters)");
}

function sharedJson({ url, id }: SimulatedRepository, post: SimulatedPost): object {
  const { number, title, body, closed } = post;
  return {
    number,
    title,
    body,
    node_id: `I_${id}_${number}`,
    html_url: `${url}/${post.kind === "issue" ? "issues" : "pull"}/${number}`,
    user: { login: post.author },
    state: closed ? "closed" : "open",
    assignees: post.assignees.map((login) => ({ login })),
    comments: post.comments.length,
    created_at: timestamp(post.createdAt),
    updated_at: timestamp(post.updatedAt),
    closed_at: closed ? timestamp(closed.at) : null,
  };
}

function issueJson(repository: SimulatedRepository, post: SimulatedPost): object {
  const { closed } = post;
  return {
    ...sharedJson(repository, post),
    labels: post.labels.map((name) => ({ name })),
    closed_by: closed ? { login: closed.by } : null,
    ...(post.kind === "issue"
      ? { state_reason: closed?.reason ?? null }
      : { pull_request: closed?.reason === "merged" ? { merged_at: timestamp(closed.at) } : {} }),
  };
}

/** An operation on one issue or pull request, which takes the permission for whichever it is. */
function postRoute(
  id: string,
  level: Level,
  resolve: (call: RepositoryCall, post: SimulatedPost) => Answer,
): Route {
  return repositoryRoute(id, "metadata", "read", (call) => {
    const { grant, repository, params } = call;
    const post =
      repository.posts.find(
        ({ kind, number }) => kind !== "discussion" && String(number) === params.issue_number,
      ) ?? refuse(404, "Not Found");
    demand(grant, repository, scopeOf(post), level);
    if (level === "write") repository.touch(post.number);
    return resolve(call, post);
  });
}

export const issueRoutes = [
  repositoryRoute("issues/list-for-repo", "issues", "read", (call) => {
    const { github, grant, repository } = call;
    const { creator, since, state = "open", direction = "desc" } = Object.fromEntries(call.url.searchParams);
    const posts = repository.posts
      .filter(
        (post) =>
          post.kind !== "discussion" &&
          may(grant, repository, scopeOf(post), "read") &&
          github.isListed(post),
      )
      .filter(
        ({ author, updatedAt }) => (creator ?? author) === author && !(updatedAt < Date.parse(since ?? "")),
      )
      .filter(({ closed }) => state === "all" || state === (closed ? "closed" : "open"));
    const { entries, headers } = pageOf(call, direction === "asc" ? posts : posts.reverse());
    return { headers, body: entries.map((post) => issueJson(repository, post)) };
  }),

  repositoryRoute("issues/create", "issues", "write", ({ grant, repository, body }) => {
    if (!repository.hasIssues) refuse(410, "Issues has been disabled in this repository.");
    checkLengths(body);
    return { status: 201, body: issueJson(repository, repository.addPost({ ...body, author: grant.login })) };
  }),

  postRoute("issues/get", "read", ({ repository }, post) => ({ body: issueJson(repository, post) })),

  postRoute(
    "issues/update",
    "write",
    ({ grant, repository, body: { state, state_reason, ...text } }, post) => {
      checkLengths(text);
      repository.editBody(post.number, text.body ?? post.body, grant.login);
      repository.touch(post.number, text);
      if (state === "open") repository.reopen(post.number);
      if (state === "closed" && !post.closed) {
        repository.close(
          post.number,
          post.kind === "issue" ? (state_reason ?? "completed") : "closed",
          grant.login,
        );
      }
      return { body: issueJson(repository, post) };
    },
  ),

  postRoute("issues/add-labels", "write", ({ body }, post) => {
    post.labels = [...new Set([...post.labels, ...body.labels])];
    return { body: post.labels.map((name) => ({ name })) };
  }),

  postRoute("issues/add-assignees", "write", ({ grant, repository, body }, post) => {
    const canAssign = repository.copilot && !isBot(grant.login);
    if (canAssign && body.assignees.includes("copilot-swe-agent[bot]")) post.assignees.push("Copilot");
    return { status: 201, body: issueJson(repository, post) };
  }),

  postRoute("issues/list-comments", "read", (call, post) => {
    const { entries, headers } = pageOf(call, post.comments);
    return { headers, body: entries.map(({ author, body }) => ({ body, user: { login: author } })) };
  }),

  postRoute("issues/create-comment", "write", ({ grant, body }, post) => {
    checkLengths(body);
    post.comments.push({ author: grant.login, body: body.body });
    return { status: 201, body };
  }),

  repositoryRoute("pulls/get", "pull-requests", "read", ({ repository, params }) => {
    const post =
      repository.posts.find(
        ({ kind, number }) => kind === "pull_request" && String(number) === params.pull_number,
      ) ?? refuse(404, "Not Found");
    return { body: { ...sharedJson(repository, post), ...repository.mergeability(post.number) } };
  }),

  repositoryRoute(
    "pulls/create",
    "pull-requests",
    "write",
    ({ grant, repository, body: { base, ...body } }) => {
      if (grant.login === ACTIONS_LOGIN && !repository.actionsMayOpenPullRequests) {
        refuse(403, "GitHub Actions is not permitted to create or approve pull requests.");
      }
      checkLengths(body);
      if (!repository.tip(base) || !repository.tip(body.head))
        refuse(422, "Validation Failed: no such branch");
      if (repository.posts.some(({ head, closed }) => head === body.head && !closed))
        refuse(422, "A pull request already exists");
      const post = repository.addPost({ ...body, kind: "pull_request", author: grant.login });
      return { status: 201, body: { ...sharedJson(repository, post), draft: post.draft } };
    },
  ),
];
