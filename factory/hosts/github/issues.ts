import type { RestEndpointMethodTypes } from "@octokit/rest";
import type { Client } from "./client.ts";
import { absentOn } from "./errors.ts";
import type { Text } from "./marker.ts";
import type { Board, Post } from "./post.ts";
import type { GitHubRepository } from "./repository.ts";
import { isCopilot } from "./copilot.ts";

type Issue = RestEndpointMethodTypes["issues"]["get"]["response"]["data"];

const PAGE = 100;
const closeReasons = {
  open: "reopened",
  completed: "completed",
  expired: "not_planned",
  withdrawn: "not_planned",
} as const;

export interface IssueBoard extends Board {
  create(text: Text, labels: string[]): Promise<Post>;
  addLabels(number: number, labels: string[]): Promise<void>;
}

/** Issues and pull requests, which GitHub lists and edits as one kind. */
export function issueBoard({ octokit }: Client, { at }: GitHubRepository, login: string): IssueBoard {
  const { issues } = octokit.rest;
  return {
    async changed(since) {
      // Oldest first, so that an issue filed meanwhile shifts no page.
      const all = await octokit.paginate(issues.listForRepo, {
        ...at,
        creator: login,
        state: "all",
        direction: "asc",
        per_page: PAGE,
        ...(since > 0 && { since: new Date(since).toISOString().replace(/\.\d+/, "") }),
      });
      return all.map(postOf);
    },

    get: (issue_number) =>
      issues.get({ ...at, issue_number }).then(({ data }) => postOf(data), absentOn(404, 410)),

    async comments({ number, comments }) {
      const page = Math.ceil(comments / PAGE);
      const { data } = await issues.listComments({ ...at, issue_number: number, per_page: PAGE, page });
      return data.map(({ body = "" }) => body);
    },

    async comment({ number }, body) {
      await issues.createComment({ ...at, issue_number: number, body });
    },

    async update({ number, kind }, text, state) {
      const { data } = await issues.update({
        ...at,
        issue_number: number,
        ...text,
        ...(state && { state: state === "open" ? "open" : "closed" }),
        ...(state && kind === "issue" && { state_reason: closeReasons[state] }),
      });
      return postOf(data);
    },

    create: async (text, labels) => postOf((await issues.create({ ...at, ...text, labels })).data),

    async addLabels(issue_number, labels) {
      if (labels.length > 0)
        await issues.addLabels({ ...at, issue_number, labels, request: { harmlessTwice: true } });
    },
  };
}

function postOf(issue: Issue): Post {
  return {
    kind: issue.pull_request ? "pull_request" : "issue",
    number: issue.number,
    nodeId: issue.node_id,
    url: issue.html_url,
    author: issue.user?.login,
    title: issue.title,
    body: issue.body ?? "",
    status: statusOf(issue),
    closedBy: issue.closed_by?.login,
    createdAt: Date.parse(issue.created_at),
    updatedAt: Date.parse(issue.updated_at),
    closedAt: issue.state === "closed" && issue.closed_at ? Date.parse(issue.closed_at) : undefined,
    comments: issue.comments,
    assignedToAgent: issue.assignees?.some(isCopilot) || undefined,
  };
}

function statusOf({ state, state_reason, pull_request }: Issue): Post["status"] {
  if (state === "open") return "open";
  if (pull_request) return pull_request.merged_at ? "merged" : "declined";
  return (state_reason ?? "completed") === "completed" ? "done" : "declined";
}
