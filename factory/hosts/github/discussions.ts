import { FactoryError } from "../../../plans/errors.ts";
import type { Client } from "./client.ts";
import type { Text } from "./marker.ts";
import type { Board, Post } from "./post.ts";
import type { GitHubRepository } from "./repository.ts";

const PAGE = 100;
const fields = `id number url title body closed stateReason createdAt updatedAt closedAt
  author { __typename login } comments { totalCount }`;

interface Discussion extends Text {
  id: string;
  number: number;
  url: string;
  closed: boolean;
  stateReason: string | null;
  createdAt: string;
  updatedAt: string;
  closedAt: string | null;
  author: { __typename: string; login: string } | null;
  comments: { totalCount: number };
}

interface Page {
  nodes: Discussion[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

interface Category {
  id: string;
  name: string;
  slug: string;
  isAnswerable: boolean;
}

export interface DiscussionBoard extends Board {
  create(text: Text, category: string | undefined): Promise<Post>;
}

/** GitHub cannot list discussions by author, and a repository may have thousands. `known` says where to look. */
export function discussionBoard(
  client: Client,
  { at, nodeId }: GitHubRepository,
  known: () => number[],
): DiscussionBoard {
  async function ask<Data>(parameters: string, selection: string, variables: object): Promise<Data> {
    const query = `query ($owner: String!, $repo: String!, ${parameters}) { repository(owner: $owner, name: $repo) { ${selection} } }`;
    return (await client.graphql<{ repository: Data }>(query, { ...at, ...variables })).repository;
  }

  async function change(name: string, input: object): Promise<Post> {
    const type = `${name.charAt(0).toUpperCase()}${name.slice(1)}Input`;
    const mutation = `mutation ($input: ${type}!) { result: ${name}(input: $input) { discussion { ${fields} } } }`;
    return postOf(
      (await client.graphql<{ result: { discussion: Discussion } }>(mutation, { input })).result.discussion,
    );
  }

  /** Those that were deleted are left out. */
  async function numbered(numbers: number[]): Promise<Post[]> {
    if (numbers.length === 0) return [];
    const selection = numbers
      .slice(0, PAGE)
      .map((number) => `d${number}: discussion(number: ${number}) { ${fields} }`);
    const found = Object.values(await ask<Record<string, Discussion | null>>("", selection.join("\n"), {}));
    return [
      ...found.flatMap((discussion) => (discussion ? postOf(discussion) : [])),
      ...(await numbered(numbers.slice(PAGE))),
    ];
  }

  async function latest(after: string | null): Promise<Page> {
    const selection = `discussions(first: ${PAGE}, after: $after, orderBy: { field: UPDATED_AT, direction: DESC }) {
      nodes { ${fields} } pageInfo { hasNextPage endCursor }
    }`;
    return (await ask<{ discussions: Page }>("$after: String", selection, { after })).discussions;
  }

  return {
    async changed(since) {
      let page = await latest(null);
      const posts = page.nodes.map(postOf);
      if (since === 0 && page.pageInfo.hasNextPage) {
        const older = known().filter((number) => !posts.some((post) => post.number === number));
        return [...posts, ...(await numbered(older))];
      }
      while (page.pageInfo.hasNextPage && (posts.at(-1)?.updatedAt ?? 0) >= since) {
        page = await latest(page.pageInfo.endCursor);
        posts.push(...page.nodes.map(postOf));
      }
      return posts;
    },

    get: async (number) => (await numbered([number]))[0],

    async comments({ number }) {
      const selection = "discussion(number: $number) { comments(last: 100) { nodes { body } } }";
      const { discussion } = await ask<{ discussion: { comments: { nodes: Text[] } } }>(
        "$number: Int!",
        selection,
        { number },
      );
      return discussion.comments.nodes.map(({ body }) => body);
    },

    async comment({ nodeId: discussionId }, body) {
      const mutation =
        "mutation ($input: AddDiscussionCommentInput!) { addDiscussionComment(input: $input) { comment { id } } }";
      await client.graphql(mutation, { input: { discussionId, body } });
    },

    async update({ nodeId: discussionId, status }, text, state) {
      if (state === "open" && status !== "open") await change("reopenDiscussion", { discussionId });
      if (state && state !== "open" && status === "open") {
        await change("closeDiscussion", {
          discussionId,
          reason: state === "expired" ? "OUTDATED" : "RESOLVED",
        });
      }
      return change("updateDiscussion", { discussionId, ...text });
    },

    async create(text, category) {
      const selection = "discussionCategories(first: 100) { nodes { id name slug isAnswerable } }";
      const { discussionCategories } = await ask<{ discussionCategories: { nodes: Category[] } }>(
        "",
        selection,
        {},
      );
      const categoryId = chooseCategory(discussionCategories.nodes, category).id;
      return change("createDiscussion", { repositoryId: nodeId, categoryId, ...text });
    },
  };
}

/** No API makes a category, so one that is missing gives way to General, or to any that takes plain posts. */
function chooseCategory(categories: Category[], wanted = "general"): Category {
  const named = (name: string): Category | undefined =>
    categories.find((category) => [category.slug, category.name.toLowerCase()].includes(name.toLowerCase()));
  const isPlain = ({ slug, isAnswerable }: Category): boolean =>
    !isAnswerable && !["announcements", "polls"].includes(slug);
  const chosen = named(wanted) ?? named("general") ?? categories.find(isPlain) ?? categories[0];
  if (chosen) return chosen;
  throw new FactoryError(
    "no_category",
    "This repository has no discussion category.",
    `Add one named "${wanted}".`,
  );
}

function postOf({
  id,
  author,
  closed,
  stateReason,
  createdAt,
  updatedAt,
  closedAt,
  comments,
  ...rest
}: Discussion): Post {
  const closedAs = stateReason === "RESOLVED" ? "done" : "declined";
  return {
    ...rest,
    kind: "discussion",
    nodeId: id,
    // GraphQL leaves the suffix off, which would let a person pass for the bot of the same name.
    author: author?.__typename === "Bot" ? `${author.login}[bot]` : author?.login,
    status: closed ? closedAs : "open",
    createdAt: Date.parse(createdAt),
    updatedAt: Date.parse(updatedAt),
    closedAt: closed && closedAt ? Date.parse(closedAt) : undefined,
    comments: comments.totalCount,
  };
}
