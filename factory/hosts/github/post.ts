import type { Item, ItemKind, ItemState } from "../../../plans/items.ts";
import type { ItemEdit } from "../tracker.ts";
import type { Facts, Marked, Text } from "./marker.ts";

/** An issue, pull request or discussion as GitHub has it, whoever wrote it. */
export interface Post extends Text {
  kind: ItemKind;
  number: number;
  nodeId: string;
  url: string;
  /** A login, with `[bot]` where it is one. */
  author: string | undefined;
  /** `declined` is closed unmerged, as not planned, as outdated or as a duplicate. */
  status: "open" | "done" | "merged" | "declined";
  closedBy?: string;
  createdAt: number;
  updatedAt: number;
  closedAt?: number;
  comments: number;
  assignedToAgent?: boolean;
}

/** The requests that differ between issues and discussions. */
export interface Board {
  /** At least the factory's posts that changed at or after `since`. */
  changed(since: number): Promise<Post[]>;
  get(number: number): Promise<Post | undefined>;
  /** The bodies of its latest comments. */
  comments(post: Post): Promise<string[]>;
  comment(post: Post, body: string): Promise<void>;
  /** The text is written last, or in the same request as the state. */
  update(post: Post, text: Text, state: ItemEdit["state"]): Promise<Post>;
}

export const sameLogin = (a: string | undefined, b: string | undefined): boolean =>
  a?.toLowerCase() === b?.toLowerCase();

const isBot = (login = ""): boolean => login.endsWith("[bot]");

/** What the factory closed it as, if it was the factory. Only the marker tells it from other bots. */
function closedByFactory({ status, author, closedBy = author }: Post, facts?: Facts): ItemState | undefined {
  // A person who reopens an item and closes it again has the last word, whatever the factory did before.
  if (!isBot(closedBy) && !sameLogin(closedBy, author)) return undefined;
  if (status === "done") return (facts?.completed ?? sameLogin(closedBy, author)) ? "completed" : undefined;
  return facts?.withdrawn ? "withdrawn" : facts?.expired ? "expired" : undefined;
}

const isClosedByBot = (post: Post, facts?: Facts): boolean =>
  ["done", "declined"].includes(post.status) && isBot(post.closedBy) && !closedByFactory(post, facts);

export function stateOf(post: Post, facts?: Facts): ItemState {
  const { status } = post;
  if (status === "done") return "completed";
  if (status !== "declined") return status;
  return closedByFactory(post, facts) ?? (isClosedByBot(post, facts) ? "expired" : "rejected");
}

export function itemOf(post: Post, { title, body, facts }: Marked): Item {
  const { number, kind, url: location, createdAt, closedAt, assignedToAgent } = post;
  const { worker, key, data, receipts, branch } = facts;
  const state = stateOf(post, facts);
  const kept = facts.expired && state !== "expired" ? true : undefined;
  return {
    number,
    kind,
    worker,
    key,
    title,
    body,
    data,
    state,
    location,
    createdAt,
    closedAt,
    branch,
    assignedToAgent,
    kept,
    closedByBot: isClosedByBot(post, facts) || undefined,
    receipts,
  };
}

const OVERLAP_MS = 1_800_000;

/**
 * Reads a board whole once, and from then on only what changed. Going back further than the last change
 * covers writes that were slow to show, and notices that a recent post was deleted.
 */
export function watch(board: Board): () => Promise<Post[]> {
  let known: Post[] = [];
  return async () => {
    const since = known.reduce((latest, { updatedAt }) => Math.max(latest, updatedAt - OVERLAP_MS), 0);
    const settled = known.filter(({ updatedAt }) => updatedAt < since);
    const posts = [...settled, ...(await board.changed(since))];
    known = [...new Map(posts.map((post) => [post.number, post])).values()];
    return known;
  };
}
