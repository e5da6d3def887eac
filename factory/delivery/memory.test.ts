import { expect, test } from "vitest";
import { git } from "../../checkout/git.ts";
import { listRefs, readRef } from "../../checkout/store/read.ts";
import { commitFiles } from "../../checkout/store/write.ts";
import { openRepository } from "../../checkout/repository.ts";
import { stageGitHub } from "../../testing/github/stage.ts";
import { createRepository } from "../../testing/repository.ts";
import { localStore } from "../hosts/local/host.ts";
import { findMemory, prepareMemory, restoreMemory } from "./memory.ts";

const declaration = { name: "remember", path: "wisdom.json", branchPrefix: "memory/notes" };
const at = (store) => ({ store, declaration, repositoryId: "7" });

/** Stores a day's snapshot as the write of a Result does, and gives its id. */
async function remember(store, day) {
  const claim = { claim_id: `c${day}`, work: { factory_date: `2027-01-0${day}` } };
  const { output, refs } = await prepareMemory(at(store), claim, { day }, 0);
  const ref = "refs/heads/ledger";
  const change = { parent: await readRef(store, ref), files: {}, message: "Result", at: 0, refs };
  expect(await commitFiles(store, ref, change)).toBeDefined();
  return output.id;
}

test.each(["locally", "on GitHub"])(
  "%s, only the latest snapshots are branches, and all still open",
  async (place) => {
    const stage = await stageGitHub();
    const local = localStore(await openRepository(createRepository({}).root));
    const open = async () => (place === "locally" ? local : (await stage.open()).store);
    const ids = [];
    for (const day of [1, 2, 3]) ids.push(await remember(await open(), day));
    const [first] = (await listRefs(await open(), ["refs/heads/memory/*"])).values();
    for (const day of [4, 5]) ids.push(await remember(await open(), day));

    const store = await open();
    expect((await listRefs(store, ["refs/heads/memory/*"])).size).toBe(3);
    expect([...(await listRefs(store, ["refs/eslint-factory/memory/*"])).values()]).toEqual([
      first,
      expect.any(String),
    ]);
    expect(await restoreMemory(at(store))).toEqual([{ day: 5 }, { day: 4 }, { day: 3 }]);
    expect(await findMemory(store, ids[0])).toEqual({ day: 1 });
    expect(stage.repository.pushes).toHaveLength(place === "locally" ? 0 : 5);
  },
);

test("a rule against deleting branches stops neither the snapshot nor the Result", async () => {
  const { repository, open } = await stageGitHub();
  repository.branchRules = () => ["deletion"];
  const { store } = await open();
  for (const day of [1, 2, 3, 4]) await remember(store, day);
  expect(repository.branches().filter((name) => name.startsWith("memory/"))).toHaveLength(4);
});

test("the oldest snapshots come to share a ref, and still open", async () => {
  const { repository, open } = await stageGitHub();
  const names = Array.from({ length: 128 }, (_, index) => `2026-00-00-${1000 + index}`);
  const input = names.map((name, day) => {
    const text = JSON.stringify({ day });
    const commit = `commit refs/eslint-factory/memory/notes/claims/7-${name}\ncommitter a <a@b> 0 +0000\ndata 0`;
    return `${commit}\nM 100644 inline wisdom.json\ndata ${text.length}\n${text}\n`;
  });
  await git(repository.gitDir, ["fast-import", "--quiet"], { input: input.join("") });
  await remember((await open()).store, 1);
  repository.git("prune");

  const { store } = await open();
  expect((await listRefs(store, ["refs/eslint-factory/*"])).size).toBe(64 + 1);
  for (const day of [0, 63, 64]) expect(await findMemory(store, `memory-${names[day]}`)).toEqual({ day });
});
