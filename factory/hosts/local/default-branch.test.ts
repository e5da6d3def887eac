import { mkdirSync } from "node:fs";
import { expect, test } from "vitest";
import { openRepository } from "../../../checkout/repository.ts";
import { createRepository } from "../../../testing/repository.ts";
import { defaultBranchOf, pinDefaultBranch } from "./default-branch.ts";

async function setUp() {
  const repo = createRepository({ "a.js": "1\n" });
  const repository = await openRepository(repo.root);
  mkdirSync(repository.stateDir);
  const after = async (...commands: string[]) => {
    for (const command of commands) repo.git(...command.split(" "));
    const { name, isCheckedOut } = await defaultBranchOf(repository);
    return [name, isCheckedOut];
  };
  return { repo, after, pin: async () => pinDefaultBranch(repository, await defaultBranchOf(repository)) };
}

test("a sole branch is the default, and stays so once a day has run on it", async () => {
  const { after, pin } = await setUp();
  expect(await after("branch -m trunk")).toEqual(["trunk", true]);
  expect(await after("switch -c eslint-factory/fix")).toEqual(["trunk", false]);
  await pin();
  expect(await after("switch -c main")).toEqual(["trunk", false]);
  expect(await after("switch --detach")).toEqual(["trunk", true]);
  expect(await after("commit --allow-empty -m Try")).toEqual(["trunk", false]);
  expect(await after("switch main", "branch -D trunk")).toEqual(["main", true]);
});

test("a HEAD that has always been detached is followed wherever it is", async () => {
  const { after, pin } = await setUp();
  expect(await after("switch --detach", "commit --allow-empty -m CI")).toEqual([undefined, true]);
  await pin();
  expect(await after("commit --allow-empty -m More")).toEqual([undefined, true]);
});

test("the origin's default goes before a usual name, and the setting before that", async () => {
  const { repo, after } = await setUp();
  expect(await after("switch -c master")).toEqual(["master", true]);
  expect(await after("switch -c develop")).toEqual(["main", false]);
  const origin = "refs/remotes/origin";
  expect(
    await after(`update-ref ${origin}/develop HEAD`, `symbolic-ref ${origin}/HEAD ${origin}/develop`),
  ).toEqual(["develop", true]);
  repo.write({ ".github/eslint-factory.json": '{ "default-branch": "next" }' });
  await expect(after()).rejects.toThrow('There is no branch "next"');
  expect(await after("branch next")).toEqual(["next", false]);
});
