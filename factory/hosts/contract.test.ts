import { describe, expect, test } from "vitest";
import { tryPatch } from "../../checkout/patch.ts";
import { openRepository } from "../../checkout/repository.ts";
import { limits } from "../../plans/intents.ts";
import type { Item, ItemKind } from "../../plans/items.ts";
import { cli } from "../../testing/cli.ts";
import { stageGitHub } from "../../testing/github/stage.ts";
import { createRepository } from "../../testing/repository.ts";
import { readBlobs, readRef } from "../../checkout/store/read.ts";
import { commitFiles } from "../../checkout/store/write.ts";
import type { Host } from "./host.ts";
import { openLocalHost } from "./local/host.ts";
import type { NewItem } from "./tracker.ts";

/** A host, and what people do on it. */
interface Place {
  commit: string;
  /** As a new process would. */
  open(): Promise<Host>;
  reject(item: Item): unknown;
  reopen(item: Item): unknown;
  merge(item: Item): unknown;
  commitTo(branch: string, files: Record<string, string>): unknown;
}

const places: Record<string, () => Promise<Place>> = {
  async local() {
    const repository = createRepository({ "a.txt": "one\n" });
    const command = (name: string) => (item: Item) => cli(repository.root, [name, String(item.number)]);
    return {
      commit: repository.git("rev-parse", "HEAD"),
      open: async () => openLocalHost(await openRepository(repository.root)),
      reject: command("dismiss"),
      reopen: command("reopen"),
      async merge(item) {
        await command("apply")(item);
        repository.git("merge", item.branch!);
      },
      commitTo(branch, files) {
        repository.git("switch", "--force-create", branch);
        repository.commit("Change", files);
        repository.git("switch", "main");
      },
    };
  },

  async GitHub() {
    const { repository, local, open } = await stageGitHub({ hasDiscussions: true });
    return {
      open,
      commit: repository.tip("main")!,
      reject: ({ number }) => repository.close(number),
      reopen: ({ number }) => repository.reopen(number),
      merge: ({ number }) => repository.merge(number),
      commitTo(branch, files) {
        local.git("fetch", repository.gitDir, branch);
        local.git("reset", "--hard", "FETCH_HEAD");
        local.commit("Change", files);
        repository.pushFrom(local.root, branch);
      },
    };
  },
};

const kinds: ItemKind[] = ["issue", "pull_request", "discussion"];
const patch = "--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-one\n+two\n";

function draftOf(kind: ItemKind, baseCommit: string, more: Partial<NewItem> = {}): NewItem {
  const change = kind === "pull_request" ? { branch: "eslint-factory/fix-1", baseCommit, patch } : undefined;
  return {
    kind,
    change,
    worker: "eslint-monster",
    key: kind,
    title: "Title",
    body: "Body",
    labels: ["eslint"],
    receipts: ["r1"],
    ...more,
  };
}

describe.each(Object.keys(places))("the %s host", (name) => {
  const setUp = async () => {
    const place = await places[name]!();
    const host = await place.open();
    const createAll = async (more?: Partial<NewItem>) => {
      const items: Item[] = [];
      for (const kind of kinds) items.push(await host.tracker.create(draftOf(kind, place.commit, more)));
      return items;
    };
    return { ...place, ...host, createAll };
  };

  test("starts empty, and knows itself", async () => {
    const { tracker, runs, run, repository, store } = await setUp();
    expect(await tracker.list()).toEqual([]);
    expect(await tracker.capabilities()).toMatchObject({
      issues: true,
      pullRequests: true,
      discussions: true,
      agents: false,
    });
    expect(await tracker.stateOf("issue", 1)).toBeUndefined();
    expect(await runs.get(run.id)).toMatchObject({ ...run, repositoryId: repository.repository_id });
    expect((await runs.get(run.id))?.ended).toBeUndefined();
    expect(await runs.get("no-such-run")).toBeUndefined();
    expect(await runs.staged(run.id)).toBeUndefined();
    expect(
      await runs.find("d_1", { workflow: "eslint-miner", ref: "x" }, run.id, run.createdAt),
    ).toMatchObject({ runs: [] });
    expect(await readRef(store, "refs/heads/work-queue")).toBeUndefined();
  });

  test("gives each kind of item back to another process as it was written, at the largest size", async () => {
    const { createAll, open } = await setUp();
    const content = {
      title: "Fixes #1 for @octocat: 名前 <!-- x -->",
      body: "@team <!-- eslint-factory:1 AAAA -->\n```\ncloses #2\n```\n".padEnd(limits.body, "名前 "),
      key: "--> @key",
      data: { text: "-->".padEnd(limits.dataBytes - 20, "x") },
      receipts: ["r1", "r2"],
    };
    const created = await createAll(content);
    const listed = await (await open()).tracker.list();

    expect(listed).toEqual(created);
    expect(listed).toMatchObject(
      kinds.map((kind) => ({ ...content, kind, worker: "eslint-monster", state: "open" })),
    );
    expect(listed.map(({ branch }) => branch)).toEqual([undefined, "eslint-factory/fix-1", undefined]);
    expect(new Set(listed.map(({ number }) => number)).size).toBe(3);
  });

  test.each(["issue", "discussion"] as const)(
    "edits only the stated parts of one %s, closes and reopens it",
    async (kind) => {
      const { tracker, commit } = await setUp();
      let item = await tracker.create(draftOf(kind, commit, { data: { old: 1 } }));
      item = await tracker.edit(item, { body: "New", receipts: ["r1", "r2"] });
      expect(item).toMatchObject({ title: "Title", body: "New", data: { old: 1 }, receipts: ["r1", "r2"] });

      item = await tracker.edit(item, { title: "Done", data: null, state: "completed", comment: "Gone." });
      expect(await tracker.list()).toEqual([item]);
      expect(item).toMatchObject({
        title: "Done",
        body: "New",
        data: null,
        state: "completed",
        closedAt: expect.any(Number),
      });

      item = await tracker.edit(item, { state: "open" });
      expect([item.state, item.closedAt, item.kept]).toEqual(["open", undefined, undefined]);
    },
  );

  test("says that a pull request has conflicts, until a person adds to it", async () => {
    const { tracker, commit, commitTo } = await setUp();
    const item = await tracker.create(draftOf("pull_request", commit));
    commitTo("main", { "b.txt": "other\n" });
    expect(await tracker.hasConflicts(item)).toBe(false);
    commitTo("main", { "a.txt": "three\n" });
    expect(await tracker.hasConflicts(item)).toBe(true);
    commitTo(item.branch!, { "c.txt": "more\n" });
    expect(await tracker.hasConflicts(item)).toBe(false);
  });

  test("tells an expiry from a person's no, and keeps what a person reopened", async () => {
    const { tracker, createAll, reopen, reject } = await setUp();
    const standing = async () =>
      (await tracker.list()).map(({ state, kept }) => (kept ? `${state}, kept` : state));
    const items = await createAll();

    for (const item of items) await tracker.edit(item, { state: "expired", comment: "Expired." });
    expect(await standing()).toEqual(["expired", "expired", "expired"]);
    for (const item of items) await reopen(item);
    expect(await standing()).toEqual(["open, kept", "open, kept", "open, kept"]);
    for (const item of items.slice(0, 2)) await reject(item);
    expect(await standing()).toEqual(["rejected, kept", "rejected, kept", "open, kept"]);
    expect(await tracker.stateOf("issue", items[0]!.number)).toBe("rejected");
  });

  test("tells what a worker withdrew from a person's no", async () => {
    const { tracker, commit, reopen, reject } = await setUp();
    const states = async () => (await tracker.list()).map(({ state }) => state);
    const items = [];
    for (const kind of kinds.slice(0, 2)) items.push(await tracker.create(draftOf(kind, commit)));

    for (const item of items) await tracker.edit(item, { state: "withdrawn", comment: "Obsolete." });
    expect(await states()).toEqual(["withdrawn", "withdrawn"]);
    for (const item of items) await reopen(item);
    expect(await states()).toEqual(["open", "open"]);
    for (const item of items) await reject(item);
    expect(await states()).toEqual(["rejected", "rejected"]);
  });

  test("sees a pull request merged", async () => {
    const { tracker, commit, merge } = await setUp();
    const item = await tracker.create(draftOf("pull_request", commit));
    await merge(item);
    expect(await tracker.list()).toMatchObject([{ state: "merged", closedAt: expect.any(Number) }]);
    expect(await tracker.stateOf("pull_request", item.number)).toBe("merged");
    expect(await tracker.stateOf("issue", item.number)).toBeUndefined();
  });

  test("lends the repository's own commits for checking a patch, and no other", async () => {
    const { tracker, commit } = await setUp();
    expect(await tryPatch((await tracker.gitDirWith(commit))!, commit, patch)).toMatchObject([
      { path: "a.txt" },
    ]);
    expect(await tracker.gitDirWith("1".repeat(40))).toBeUndefined();
  });

  test("lets one of two writers move a ref of its store", async () => {
    const { store, open } = await setUp();
    const rival = (await open()).store;
    const ref = "refs/heads/work-queue";
    const change = (text: string, parent?: string) => ({
      parent,
      files: { log: text },
      message: text,
      at: 0,
    });

    const first = await commitFiles(store, ref, change("first"));
    expect(await commitFiles(rival, ref, change("late"))).toBeUndefined();
    expect(await readRef(rival, ref)).toBe(first);
    const second = await commitFiles(rival, ref, change("second", first));
    expect(await commitFiles(store, ref, change("stale", first))).toBeUndefined();
    expect(await readRef(store, ref)).toBe(second);
    expect(String(await readBlobs(store, [`${second}:log`]))).toBe("second");
  });
});
