import { Type } from "@sinclair/typebox";
import { isDashboard, ticksIn, withLateTicks } from "../../../plans/dashboard.ts";
import { FactoryError } from "../../../plans/errors.ts";
import { sha256 } from "../../../plans/hash.ts";
import { BRANCH_FOLDER, type Item } from "../../../plans/items.ts";
import { matches } from "../../../plans/schema.ts";
import { shorten } from "../../../prompts/markdown.ts";
import type { NewItem, ItemEdit, Tracker } from "../tracker.ts";
import type { Access } from "./app-access.ts";
import { afterBotCloses } from "./bot-closes.ts";
import type { Client } from "./client.ts";
import { assignCopilot, canAssignCopilot } from "./copilot.ts";
import { discussionBoard } from "./discussions.ts";
import { inert } from "./inert.ts";
import { issueBoard } from "./issues.ts";
import { lostDashboard, lostItem, recordedItems, type RecordedItem } from "./lost-items.ts";
import { mark, unmark, type Marked } from "./marker.ts";
import { itemOf, sameLogin, stateOf, watch, type Board, type Post } from "./post.ts";
import { trustedPosts, type Provenance } from "./provenance.ts";
import { pullRequests } from "./pull-requests.ts";
import type { GitHubRepository } from "./repository.ts";
import { withSignature } from "./signature.ts";
import { tickReader } from "./ticks.ts";

const COMMENT_LENGTH = 65_000;
const Answers = Type.Object({ answered: Type.Array(Type.String()) });

export interface TrackerOptions {
  /** A client with a user's token, which assigning Copilot takes. */
  copilot?: Client;
  /** A GitHub App that opens the pull requests, so that their checks start. Undefined where none is installed. */
  opener?(): Promise<Access | undefined>;
  /** Keeps to the items of one target, in a repository that holds those of several. */
  scope?: string;
  /** Nothing that is written refers back to another repository. */
  unlink?: boolean;
  /** Without it any marker of the login counts, which is enough only to look up an item that is already known. */
  provenance?(): Promise<Provenance>;
}

/** `login` is who the client's token writes as. A marker on anybody else's item is only text. */
export function githubTracker(
  client: Client,
  repository: GitHubRepository,
  login: string,
  { copilot, opener, scope, unlink, provenance }: TrackerOptions = {},
): Tracker {
  const { repository_id } = repository.identity;
  const issues = issueBoard(client, repository, login);
  let recorded: Provenance | undefined;
  const discussions = discussionBoard(client, repository, () => recorded?.numbers("create_discussion") ?? []);
  const pulls = pullRequests(client, repository);
  const ticksOf = tickReader(client, repository);
  /** The factory's logins, each with the readers of what it wrote. */
  const authors = new Map([
    [login, [issues, ...(repository.hasDiscussions ? [discussions] : [])].map(watch)],
  ]);
  const lookedUp = new Set<number>();
  let lost: { numbers: string; items: RecordedItem[] } | undefined;
  let identityChecked = false;
  let agents: Promise<boolean> | undefined;

  const isAuthor = (name?: string): boolean => [...authors.keys()].some((author) => sameLogin(author, name));

  function addAuthor(name?: string): void {
    if (name && !isAuthor(name)) authors.set(name, [watch(issueBoard(client, repository, name))]);
  }

  async function readPosts(): Promise<Post[]> {
    const posts = (await Promise.all([...authors.values()].flat().map((read) => read()))).flat();
    for (const { number } of posts) lookedUp.add(number);
    // A pull request that an App opened must still count once that App is gone.
    const missing = recorded?.numbers("create_pull_request").find((number) => !lookedUp.has(number));
    if (missing === undefined) return posts;
    lookedUp.add(missing);
    const post = await issues.get(missing);
    if (post?.kind === "pull_request") addAuthor(post.author);
    return readPosts();
  }

  function ours(post: Post): Marked | undefined {
    const marked = isAuthor(post.author) ? unmark(post, post.createdAt) : undefined;
    return marked?.facts.scope === scope ? marked : undefined;
  }

  /** The issues and pull requests that the ledger lists, and that are not among `found`. */
  async function lostItems(posts: readonly Post[], found: readonly Item[]): Promise<Item[]> {
    const missing = new Set(
      ["create_issue", "create_pull_request"].flatMap((type) => recorded?.numbers(type) ?? []),
    );
    for (const { number } of found) missing.delete(number);
    if (missing.size === 0 || !recorded?.history) return [];
    const numbers = [...missing].join();
    // An earlier review repository gave the same numbers to other items.
    const isWanted = (number: number, location: string): boolean =>
      missing.has(number) && location.startsWith(`${repository.webUrl}/`);
    if (lost?.numbers !== numbers)
      lost = { numbers, items: await recordedItems(await recorded.history(), isWanted) };
    const postOf = (item: RecordedItem): Post | undefined =>
      posts.find(({ number }) => number === item.number);
    const dashboard = found.some(isDashboard) ? undefined : lost.items.findLast(isDashboard);
    return lost.items.flatMap((item) => {
      if (item === dashboard) return lostDashboard(item);
      return isDashboard(item) ? [] : lostItem(item, postOf(item), client.clock.now());
    });
  }

  function ownItem(post: Post | undefined, location = post?.url): { post: Post; marked: Marked; item: Item } {
    const marked = post && ours(post);
    if (post && marked) return { post, marked, item: itemOf(post, marked) };
    throw new FactoryError("item_gone", `${location} is not the factory's.`, "It was left as it is.");
  }

  async function create({ kind, title, body, labels, category, change, ...rest }: NewItem): Promise<Item> {
    if (!identityChecked) await checkIdentity(client, login);
    identityChecked = true;
    const ticked = isDashboard({ kind, key: rest.key }) ? ticksIn(body) : undefined;
    const facts = {
      ...rest,
      scope,
      ticked,
      branch: change?.branch,
      completed: false,
      at: client.clock.now(),
    };
    const text = mark({ title, body, facts: withSignature(repository_id, facts) }, { unlink });
    if (kind === "discussion") return ownItem(await discussions.create(text, category)).item;
    if (!change) return ownItem(await issues.create(text, labels)).item;
    const app = await opener?.();
    addAuthor(app?.login);
    const post = await pulls.open(text, change, app?.client);
    await issues.addLabels(post.number, labels);
    return ownItem(post).item;
  }

  /** The tag names the edit, so that one which a crash interrupted does not comment twice. */
  async function commentOnce(board: Board, post: Post, comment: string, receipts: string[]): Promise<void> {
    const tag = `<!-- eslint-factory-comment ${sha256(JSON.stringify([comment, receipts])).slice(0, 16)} -->`;
    if (post.comments > 0 && (await board.comments(post)).some((body) => body.startsWith(tag))) return;
    await board.comment(post, `${tag}\n\n${shorten(inert(comment, { unlink }), COMMENT_LENGTH)}`);
  }

  async function edit(item: Item, change: ItemEdit): Promise<Item> {
    const board = item.kind === "discussion" ? discussions : issues;
    const { post, marked, item: current } = ownItem(await board.get(item.number), item.location);
    // A person rejected the item after it was read.
    if (current.state === "rejected" && item.state !== "rejected") return current;
    if (change.state === "withdrawn" && current.state === "merged") return current;

    const { title = current.title, data = current.data, receipts = current.receipts, state } = change;
    let { body = current.body } = change;
    let { ticked } = marked.facts;
    if (isDashboard(current) && change.body) {
      body = withLateTicks(body, matches(Answers, data) ? data.answered : [], await ticksOf(post, marked));
      ticked = ticksIn(body);
    }
    const facts = {
      ...marked.facts,
      ticked,
      data,
      receipts,
      ...(state && { completed: state === "completed" }),
      ...((state === "expired" || state === "withdrawn") && { [state]: true }),
    };
    const text = mark({ title, body, facts }, { unlink });
    if (item.kind !== "discussion") await issues.addLabels(item.number, change.labels ?? []);
    if (change.assignToAgent && !post.assignedToAgent)
      await assignCopilot(copilot ?? client, repository, item.number);
    if (change.comment) await commentOnce(board, post, change.comment, receipts);
    const edited = ownItem(await board.update(post, text, state)).item;
    // A marker can be edited to name any branch.
    const { branch } = edited;
    const hasOwnBranch = post.kind === "pull_request" && branch?.startsWith(BRANCH_FOLDER);
    // Nobody is to reopen it, and its branch would stay for ever. One that cannot be deleted does no harm.
    if (state === "withdrawn" && branch && hasOwnBranch) await pulls.deleteUntouched(branch).catch(() => {});
    return edited;
  }

  return {
    create,
    edit,
    gitDirWith: pulls.gitDirWith,
    refusalOf: pulls.refusalOf,
    hasConflicts: ({ number }) => pulls.hasConflicts(number),

    async capabilities() {
      const writable = !repository.archived;
      agents ??= copilot && canAssignCopilot(copilot, repository);
      return {
        issues: writable && repository.hasIssues,
        dashboard: writable && repository.hasIssues,
        pullRequests: writable && repository.hasPullRequests && pulls.allowed(),
        discussions: writable && repository.hasDiscussions,
        agents: writable && (await agents) === true,
      };
    },

    async list() {
      recorded = await provenance?.();
      addAuthor((await opener?.())?.login);
      const posts = await readPosts();
      const [items, dashboards]: [Item[], Item[]] = [[], []];
      for (const [post, marked] of trustedPosts(posts, ours, recorded, repository_id)) {
        const item = itemOf(post, marked);
        // A dashboard holds people's answers, so it neither expires nor is forgotten after a bot's close.
        const state = item.closedByBot ? "completed" : item.state;
        if (isDashboard(item))
          dashboards.push({ ...item, state, kept: true, ticks: await ticksOf(post, marked) });
        else items.push(item);
      }
      const unmarked = await lostItems(posts, [...items, ...dashboards]);
      return [...afterBotCloses(items, client.clock.now()), ...dashboards, ...unmarked].sort(
        (a, b) => a.number - b.number,
      );
    },

    async stateOf(kind, number) {
      const post = await issues.get(number);
      return post?.kind === kind ? stateOf(post, ours(post)?.facts) : undefined;
    },
  };
}

/** An item written as somebody else would never be found again, and so be filed anew every day. */
async function checkIdentity(client: Client, login: string): Promise<void> {
  const { viewer } = await client.graphql<{ viewer: { login: string } }>("query { viewer { login } }");
  if ([viewer.login, `${viewer.login}[bot]`].some((name) => sameLogin(name, login))) return;
  throw new FactoryError(
    "wrong_identity",
    `The token writes as ${viewer.login}, but the factory only looks for what ${login} wrote.`,
    `Set ESLINT_FACTORY_LOGIN to ${viewer.login}.`,
  );
}
