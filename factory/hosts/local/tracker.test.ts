import { expect, test } from "vitest";
import { openRepository } from "../../../checkout/repository.ts";
import { createRepository } from "../../../testing/repository.ts";
import { systemClock } from "../clock.ts";
import { localTracker } from "./tracker.ts";

const draft = { worker: "w", key: "k", title: "Title", body: "Body", labels: [], receipts: ["r"] };

test("a live pull request leaves no receipt until its branch exists", async () => {
  const repo = createRepository({ "a.js": "1\n" });
  const tracker = localTracker(await openRepository(repo.root), systemClock, { live: true });
  repo.write({ "a.js": "2\n" });
  const change = {
    branch: "ours/fix",
    baseCommit: repo.git("rev-parse", "HEAD"),
    patch: `${repo.git("diff")}\n`,
  };
  repo.git("branch", "ours");
  await expect(tracker.create({ ...draft, kind: "pull_request", change })).rejects.toThrow("update-ref");
  expect(await tracker.list()).toEqual([]);

  repo.git("branch", "-D", "ours");
  await tracker.create({ ...draft, kind: "pull_request", change });
  expect(await tracker.list()).toMatchObject([{ change: { appliedAs: repo.git("rev-parse", "ours/fix") } }]);
});

test("a pull request that was squashed and then edited is merged, and one that only conflicts is open", async () => {
  const repo = createRepository({ "a.js": "1\n", "b.js": "1\n" });
  const tracker = localTracker(await openRepository(repo.root), systemClock);
  const baseCommit = repo.git("rev-parse", "HEAD");
  repo.write({ "a.js": "2\n", "b.js": "2\n" });
  for (const file of ["a.js", "b.js"]) {
    const change = { branch: file, baseCommit, patch: `${repo.git("diff", file)}\n` };
    await tracker.create({ ...draft, kind: "pull_request", change });
  }
  repo.commit("Take the first", { "b.js": "other\n" });
  repo.commit("Edit it", { "a.js": "3\n" });
  expect(await tracker.list()).toMatchObject([{ state: "merged" }, { state: "open" }]);
});

test("an item that two runs expire is told so once", async () => {
  const tracker = localTracker(await openRepository(createRepository().root), systemClock);
  const item = await tracker.create({ ...draft, kind: "issue" });
  await tracker.edit(item, { state: "expired", comment: "Expired." });
  await tracker.edit(item, { state: "expired", comment: "Expired." });
  expect(await tracker.list()).toMatchObject([{ state: "expired", comments: ["Expired."] }]);
});
