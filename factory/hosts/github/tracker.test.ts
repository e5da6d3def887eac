import { chmodSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { graphqlLimit, primaryLimit, secondaryLimit } from "../../../testing/github/faults.ts";
import { stageGitHub, type Stage } from "../../../testing/github/stage.ts";
import { hostWriter } from "../../delivery/host-writer.ts";
import { receiptOf } from "../../delivery/receipt.ts";
import { withKey } from "../../queue/delivery-keys.ts";
import type { NewItem } from "../tracker.ts";
import { mark, unmark } from "./marker.ts";
import { ACTIONS_LOGIN, COPILOT_TOKEN } from "./names.ts";
import { ownPlaces, provenanceIn } from "./provenance.ts";
import { ownPublicKey } from "./signature.ts";
import { githubTracker } from "./tracker.ts";

const DAY = 86_400_000;
const issue: NewItem = {
  kind: "issue",
  worker: "eslint-monster",
  key: "key",
  title: "Title",
  body: "Body",
  labels: ["eslint"],
  receipts: ["r1"],
};
const discussion: NewItem = { ...issue, kind: "discussion", labels: [] };

function pullRequest(baseCommit: string): NewItem {
  const patch = "--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-one\n+two\n";
  return {
    ...issue,
    kind: "pull_request",
    title: "Fixes #1",
    change: { branch: "eslint-factory/fix", baseCommit, patch },
  };
}

/** The API requests that an action makes. */
async function cost({ github }: Stage, action: () => Promise<unknown>): Promise<number> {
  const before = github.apiRequests().length;
  await action();
  return github.apiRequests().length - before;
}

describe("listing", () => {
  test("counts a marker only on what the factory's identity wrote", async () => {
    const { repository, open } = await stageGitHub({ hasDiscussions: true });
    const { tracker } = await open();
    const own = await tracker.create(issue);
    const { body } = repository.post(own.number);
    repository.addPost({ body, author: "someone" });
    repository.addPost({ body, author: "github-actions", kind: "discussion" });
    repository.addPost({ body: "Another workflow's", author: ACTIONS_LOGIN });
    expect(await tracker.list()).toEqual([own]);
  });

  test("counts of a failed delivery only what its deliverer signed, however late, and no copy", async () => {
    const { clock, open, repository } = await stageGitHub();
    const [works, files] = [new Map(), {}];
    const view = {
      state: { works },
      files: async (paths) => paths.map((file) => files[file]),
      list: async () => [],
    };
    const listed = async () => {
      const { client, github, login } = await open();
      const provenance = provenanceIn({ read: async () => view }, ownPlaces("1"));
      return (await githubTracker(client, github, login, { provenance }).list()).map(({ title }) => title);
    };
    const fail = (claim_id) => {
      const status = { state: "delivery_failed", disposition: "partial" };
      works.set(claim_id, { payload: {}, claims: [{ claim_id }], status });
    };
    const unsigned = (key, receipt, more = {}) => {
      const facts = { worker: issue.worker, key, receipts: [receipt], at: clock.now(), ...more };
      repository.addPost({ ...mark({ title: key, body: key, facts }), author: ACTIONS_LOGIN });
    };
    const record = async (claimId, isTakeover) => {
      Object.assign(
        files,
        await withKey(view, claimId, { key: ownPublicKey(), at: clock.now(), isTakeover }),
      );
      await clock.sleep(DAY);
    };

    const older = repository.addPost({ author: ACTIONS_LOGIN });
    await (await open()).tracker.create(issue);
    for (const claimId of ["released", "taken over", "signed"]) fail(claimId);
    unsigned("before the upgrade", receiptOf("released", 0));
    unsigned("forged early", receiptOf("signed", 0));
    await record("signed", false);
    unsigned("before the takeover", receiptOf("taken over", 0));
    await record("taken over", true);
    for (const claimId of works.keys()) unsigned("forged", receiptOf(claimId, 1), { signature: "AAAA" });

    await clock.sleep(20 * DAY);
    const late = await (
      await open()
    ).tracker.create({ ...issue, key: "late", title: "late", receipts: [receiptOf("signed", 0)] });
    const post = repository.post(late.number);
    repository.addPost({ title: "A copy", body: post.body, author: ACTIONS_LOGIN });
    unsigned("reused", receiptOf("signed", 2), { signature: unmark(post, 0).facts.signature });
    older.body = post.body;
    post.body += "\nA maintainer's note.";
    expect(await listed()).toEqual(["before the upgrade", "before the takeover", "late"]);
  });

  test("takes one request among 1,000 foreign issues, and pages through 250 of its own only once", async () => {
    const stage = await stageGitHub();
    const { repository, clock } = stage;
    for (let count = 0; count < 1000; count++) repository.addPost({});
    const { tracker } = await stage.open();
    expect(await cost(stage, tracker.list)).toBe(1);

    for (let age = 250; age > 0; age--) {
      const text = mark({
        title: "Old",
        body: "Old",
        facts: { worker: "eslint-refiner", key: `${age}`, receipts: [], at: 0 },
      });
      repository.addPost({ ...text, author: ACTIONS_LOGIN, createdAt: clock.now() - age * DAY });
    }
    expect(await cost(stage, tracker.list)).toBe(3);
    repository.close(1001);
    expect(await cost(stage, tracker.list)).toBe(1);
    const items = await tracker.list();
    expect([items.length, items[0]?.state]).toEqual([250, "rejected"]);
  });

  test("finds its old discussions under 1,000 newer ones in two requests, and passes over a deleted one", async () => {
    const stage = await stageGitHub({ hasDiscussions: true });
    const { repository, clock, open } = stage;
    const first = (await open()).tracker;
    const [, kept] = [await first.create(discussion), await first.create({ ...discussion, key: "other" })];
    repository.posts.shift();
    for (let count = 0; count < 1000; count++) {
      await clock.sleep(DAY / 24);
      repository.addPost({ kind: "discussion" });
    }
    const { client, github, login } = await open();
    const provenance = async () => ({
      numbers: (type) => (type === "create_discussion" ? [1, 2] : []),
      lists: () => true,
    });
    const tracker = githubTracker(client, github, login, { provenance });
    expect(await cost(stage, tracker.list)).toBe(1 + 2);
    expect(await tracker.list()).toEqual([kept]);
  });

  test("keeps the items of each target apart in a shared repository", async () => {
    const { repository, open } = await stageGitHub();
    const { client, github, login, tracker } = await open();
    const scoped = (scope: string) => githubTracker(client, github, login, { scope, unlink: true });
    const item = await scoped("acme/one").create({ ...issue, body: "See acme/one#1" });
    expect([await scoped("acme/one").list(), await scoped("acme/two").list(), await tracker.list()]).toEqual([
      [item],
      [],
      [],
    ]);
    expect(repository.post(item.number).body).not.toContain("#1");
  });

  test("throws on a denied read, naming the permission", async () => {
    const { open } = await stageGitHub({ hasDiscussions: true });
    const list = async (permissions: object) =>
      (await open({ permissions: { actions: "read", ...permissions } })).tracker.list();
    await expect(list({ discussions: "read" })).rejects.toMatchObject({
      code: "github_denied",
      remedy: "The token needs issues=read.",
    });
    await expect(list({ issues: "read" })).rejects.toThrow(/not accessible/);
  });
});

describe("a bot's close", () => {
  test.each([
    ["an issue", "not_planned", ACTIONS_LOGIN],
    ["a pull request", "closed", "stale[bot]"],
  ])("of %s is no refusal, and each one doubles the rest", async (kind, reason, bot) => {
    const { repository, clock, open } = await stageGitHub();
    const { tracker } = await open();
    for (const days of [90, 180]) {
      const { number } = await tracker.create(
        kind === "an issue" ? issue : pullRequest(repository.tip("main")!),
      );
      repository.close(number, reason, bot);
      await clock.sleep((days - 1) * DAY);
      expect(await tracker.list()).toMatchObject([{ number, state: "expired", closedByBot: true }]);
      await clock.sleep(2 * DAY);
      expect(await tracker.list()).toEqual([]);
    }
    repository.close(1, reason);
    expect(await tracker.list()).toMatchObject([{ number: 1, state: "rejected" }]);
  });

  test("as completed is believed once, and the factory's own always", async () => {
    const { repository, open } = await stageGitHub();
    const { tracker } = await open();
    for (let round = 0; round < 2; round++) {
      await tracker.edit(await tracker.create(issue), { state: "completed" });
      repository.close((await tracker.create(issue)).number, "completed", ACTIONS_LOGIN);
    }
    expect((await tracker.list()).map(({ state }) => state)).toEqual([
      "completed",
      "completed",
      "completed",
      "expired",
    ]);
  });
});

describe("writing", () => {
  test("sends titles, bodies and comments inert", async () => {
    const { repository, open } = await stageGitHub();
    const { tracker } = await open();
    const text = "@octocat closes #7";
    await tracker.edit(await tracker.create({ ...issue, title: text, body: text }), { comment: text });
    expect(repository.posts[0]?.comments).toHaveLength(1);
    expect(JSON.stringify(repository.posts)).not.toMatch(/@octocat|closes/);
  });

  test("comments once when an edit is interrupted, and writes the receipt last", async () => {
    const { github, repository, open } = await stageGitHub();
    const { tracker } = await open();
    const item = await tracker.create(issue);
    const edit = { state: "completed" as const, comment: "Fixed.", labels: ["done"], receipts: ["r1", "r2"] };
    github.inject({ operation: "issues/update", status: 502 });
    await expect(tracker.edit(item, edit)).rejects.toThrow(/502/);
    expect(await tracker.list()).toMatchObject([{ state: "open", receipts: ["r1"] }]);

    await tracker.edit(item, edit);
    expect(repository.posts).toMatchObject([
      { labels: ["eslint", "done"], comments: [{}], closed: { reason: "completed" } },
    ]);
  });

  test("leaves alone what a person rejected since it was read", async () => {
    const { github, repository, open } = await stageGitHub();
    const { tracker } = await open();
    const item = await tracker.create(issue);
    repository.close(item.number, "duplicate");
    expect(await tracker.edit(item, { state: "open", body: "New" })).toMatchObject({
      state: "rejected",
      body: "Body",
    });
    expect(github.requests.filter(({ writes }) => writes)).toHaveLength(1);
  });

  test.each([{ archived: true }, { hasIssues: false, hasPullRequests: false }])(
    "offers nothing where %j",
    async (flags) => {
      const { tracker } = await (await stageGitHub(flags)).open();
      expect(Object.values(await tracker.capabilities())).not.toContain(true);
    },
  );

  test("files a discussion under General when its category is missing", async () => {
    const { repository, open } = await stageGitHub({ hasDiscussions: true });
    const { tracker } = await open();
    for (const category of ["ideas", "audits"]) await tracker.create({ ...discussion, category });
    expect(repository.posts.map(({ category }) => category)).toEqual(["Ideas", "General"]);
  });

  test("assigns Copilot only with a user's token that can, and reads the assignment back", async () => {
    const { github, repository, open } = await stageGitHub({ copilot: true });
    const withToken = async (token: string) => (await open({ env: { [COPILOT_TOKEN]: token } })).tracker;
    for (const token of ["", "expired"])
      expect((await (await withToken(token)).capabilities()).agents).toBe(false);

    const tracker = await withToken(github.token());
    expect((await tracker.capabilities()).agents).toBe(true);
    const assign = async () => tracker.edit(await tracker.create(issue), { assignToAgent: "copilot" });
    expect(await assign()).toMatchObject({ assignedToAgent: true });
    repository.copilot = false;
    await expect(assign()).rejects.toMatchObject({ code: "agent_not_assigned" });
  });

  test("writes nothing with a person's token that it would not find again", async () => {
    const { github, repository, open } = await stageGitHub();
    const env = { GH_TOKEN: github.token({ login: "someone" }) };
    await expect((await open({ env })).tracker.create(issue)).rejects.toMatchObject({
      code: "wrong_identity",
    });
    const { tracker } = await open({ env: { ...env, ESLINT_FACTORY_LOGIN: "someone" } });
    expect(repository.posts).toEqual([]);
    expect([await tracker.create(issue)]).toEqual(await tracker.list());
  });
});

describe("pull requests", () => {
  test("converge when a crash comes between the branch and the draft", async () => {
    const { github, repository, local, open } = await stageGitHub();
    const draft = pullRequest(repository.tip("main")!);
    github.inject({ operation: "pulls/create", status: 500 });
    await expect((await open()).tracker.create(draft)).rejects.toThrow(/500/);
    const pushed = repository.tip("eslint-factory/fix");

    local.commit("Move on", { "b.txt": "b\n" });
    repository.pushFrom(local.root);
    await (await open()).tracker.create(draft);
    expect(repository.tip("eslint-factory/fix")).toBe(pushed);
    expect(repository.posts).toMatchObject([{ draft: true, head: "eslint-factory/fix", labels: ["eslint"] }]);
    expect(repository.git("show", `${pushed}:a.txt`)).toBe("two");
    expect(repository.git("log", "-1", "--format=%s", pushed!)).toBe("Fi\u2063xes #1");
  });

  test("get their labels when that request fails, or when delivery is resumed after a crash", async () => {
    const { github, repository, open } = await stageGitHub();
    const { change } = pullRequest(repository.tip("main")!);
    const declaration = {
      profile: "eslint-monster",
      outputs: { create_pull_request: { max: 1, labels: ["eslint"] } },
    };
    const writer = hostWriter(await open(), async () => declaration);
    const deliver = (title: string) => {
      const intent = {
        type: "create_pull_request",
        title,
        body: "Body",
        branch: "fix",
        base_commit: change!.baseCommit,
        patch: change!.patch,
      };
      return writer.deliver({
        profile: "eslint-monster",
        claim: { claim_id: title, work: {} },
        intents: [intent],
      });
    };

    github.inject({ operation: "issues/add-labels", status: 502 });
    await deliver("One");
    github.inject({ operation: "pulls/create", afterEffect: true });
    await expect(deliver("Two")).rejects.toThrow(/pulls/);
    await deliver("Two");
    expect(repository.posts).toMatchObject(Array(2).fill({ labels: ["eslint"] }));
  });

  test("never start outside the default branch's history, or overwrite a branch", async () => {
    const { repository, local, open } = await stageGitHub();
    const foreign = local.commit("Not merged", { "b.txt": "b\n" });
    repository.pushFrom(local.root, "eslint-factory/fix");
    const { tracker } = await open();
    expect(await tracker.gitDirWith(foreign)).toBeUndefined();
    await expect(tracker.create(pullRequest(foreign))).rejects.toMatchObject({ code: "base_not_in_history" });
    await expect(tracker.create(pullRequest(repository.tip("main")!))).rejects.toMatchObject({
      code: "branch_taken",
    });
    expect([repository.tip("eslint-factory/fix"), repository.posts]).toEqual([foreign, []]);
  });

  test("are signed commits on the current tip, with the patch's exact bytes and modes", async () => {
    const { repository, local, open } = await stageGitHub();
    local.write({ "run.sh": "a\n", "old é.txt": "a\n", "latin.txt": "a\n" });
    chmodSync(`${local.root}/run.sh`, 0o755);
    const baseCommit = local.commit("More");
    writeFileSync(`${local.root}/latin.txt`, Buffer.from([0, 0xe9]));
    local.commit("Wanted", { "run.sh": "\uFEFFb\r\nc\n", "old é.txt": null, "new/é.txt": "" });
    const patch = `${local.git("diff", "--binary", baseCommit)}\n`;
    local.git("reset", "--hard", baseCommit);
    const tip = local.commit("Change a workflow", { ".github/workflows/eslint-miner.lock.yml": "on: {}\n" });
    repository.pushFrom(local.root);

    const { tracker } = await open();
    const item = await tracker.create({
      ...pullRequest(baseCommit),
      change: { branch: "eslint-factory/fix", baseCommit, patch },
    });
    const commit = repository.tip("eslint-factory/fix")!;
    expect([repository.git("rev-parse", `${commit}^`), repository.signed.has(commit)]).toEqual([tip, true]);
    expect(`${repository.git("diff", "--binary", tip, commit)}\n`).toBe(patch);

    const withdraw = async (head) => {
      repository.git("update-ref", "refs/heads/eslint-factory/fix", head);
      await tracker.edit(item, { state: "withdrawn" });
    };
    await withdraw(repository.git("commit-tree", "-m", "Amended by a person", "-p", tip, `${commit}^{tree}`));
    expect(repository.branches()).toHaveLength(2);
    for (const [kind, branch] of [
      ["issue", "eslint-factory/fix"],
      ["pull_request", "theirs"],
    ]) {
      repository.git("update-ref", `refs/heads/${branch}`, commit);
      const text = mark({ ...issue, facts: { worker: "worker", key: "key", receipts: [], at: 0, branch } });
      const { number } = kind === "issue" ? await tracker.create(issue) : item;
      const { body } = repository.post(number);
      repository.post(number).body = text.body;
      await tracker.edit({ ...item, kind, number }, { state: "withdrawn" });
      expect(repository.tip(branch)).toBe(commit);
      repository.post(number).body = body;
    }
    repository.git("update-ref", "-d", "refs/heads/theirs");
    await withdraw(commit);
    expect(repository.branches()).toEqual(["main"]);
  });

  test("that GitHub refuses are skipped with its reason, and the other outputs go out", async () => {
    const { repository, local, open } = await stageGitHub();
    const { change } = pullRequest(repository.tip("main")!);
    local.commit("Move on", { "a.txt": "three\n", ".github/workflows/eslint-miner.lock.yml": "on: {}\n" });
    repository.pushFrom(local.root);
    const writer = hostWriter(await open(), async (profile) => ({ profile, outputs: {} }));
    const text = { title: "Title", body: "Body" };
    const intents = [
      {
        type: "create_pull_request",
        ...text,
        branch: "fix",
        base_commit: change!.baseCommit,
        patch: change!.patch,
      },
      { type: "create_issue", ...text },
    ];
    const delivery = { profile: "eslint-monster", claim: { claim_id: "c", work: {} }, intents };
    await expect(writer.deliver(delivery)).rejects.toThrow(/workflows/);
    expect(await writer.readBack(delivery)).toMatchObject({
      kind: "verified",
      outputs: [{ type: "create_issue" }],
      skipped: [expect.stringContaining("without `workflows` permission")],
    });
  });

  test("leave no branch where Actions may not open them", async () => {
    const { repository, open } = await stageGitHub({ actionsMayOpenPullRequests: false });
    const { tracker } = await open();
    await expect(tracker.create(pullRequest(repository.tip("main")!))).rejects.toMatchObject({
      remedy: expect.stringContaining("Allow GitHub Actions"),
    });
    expect(repository.branches()).toEqual(["main"]);
    expect((await tracker.capabilities()).pullRequests).toBe(false);
  });
});

describe("failing requests", () => {
  test.each([
    ["the primary limit", issue, "issues/create", primaryLimit],
    ["the secondary limit", issue, "issues/create", secondaryLimit],
    ["GraphQL's limit", discussion, "graphql createDiscussion", graphqlLimit],
  ])("waits out %s, and writes once", async (_, draft, operation, limit) => {
    const { github, repository, clock, open } = await stageGitHub({ hasDiscussions: true, enterprise: true });
    const { tracker } = await open();
    const start = clock.now();
    github.inject({ operation, ...limit(600) });
    await tracker.create(draft);
    expect(clock.now() - start).toBeGreaterThan(400_000);
    expect(repository.posts).toHaveLength(1);
  });

  test("never takes an answer that was cut short for an empty list", async () => {
    const { github, open } = await stageGitHub();
    const { tracker } = await open();
    const item = await tracker.create(issue);
    github.inject({ operation: "issues/list-for-repo", truncated: true });
    expect(await tracker.list()).toEqual([item]);
  });

  test("gives up on a limit that lasts, and says so", async () => {
    const { github, open } = await stageGitHub();
    const { tracker } = await open();
    for (const fault of [primaryLimit(3000), { ...secondaryLimit(60), times: 100 }]) {
      github.inject({ operation: "issues/list-for-repo", ...fault });
      await expect(tracker.list()).rejects.toMatchObject({ code: "github_rate_limited" });
    }
  });

  test.each([502, undefined])("retries a read and never a write that fails with %s", async (status) => {
    const { github, repository, open } = await stageGitHub({ hasDiscussions: true });
    const { tracker } = await open();
    github.inject({ operation: /issues\/create|createDiscussion/, status, afterEffect: true, times: 2 });
    for (const draft of [issue, discussion])
      await expect(tracker.create(draft)).rejects.toMatchObject({ code: "github_unavailable" });
    expect(repository.posts).toHaveLength(2);

    for (const operation of ["issues/list-for-repo", "graphql repository"])
      github.inject({ operation, status });
    expect(await tracker.list()).toHaveLength(2);
  });
});
