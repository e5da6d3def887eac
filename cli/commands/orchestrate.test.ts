import { existsSync, mkdtempSync, readdirSync, renameSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, test } from "vitest";
import { cli } from "../../testing/cli.ts";
import { createRepository, openTestRepository } from "../../testing/repository.ts";

const code = {
  "eslint.config.mjs": 'export default [{ rules: { "prefer-const": "warn" } }];\n',
  "a.js": "let a = 1;\nexport { a };\n",
};
const settings = (own) => ({
  ".github/eslint-factory.json": JSON.stringify({
    "control-plane": {
      packages: { "eslint-factory": { workers: { monster: { workflow: "eslint-monster" } }, ...own } },
    },
  }),
});

test("a folder of clones is served in turn, past a broken one, and none is written to", async () => {
  const clones = mkdtempSync(path.join(os.tmpdir(), "clones-"));
  const members = {
    "the shop": code,
    api: code,
    broken: { ...code, "eslint.config.mjs": "not code" },
    prose: { "README.md": "" },
  };
  for (const [name, files] of Object.entries(members))
    renameSync(createRepository(files).root, path.join(clones, name));
  const control = createRepository(settings({ "max-repositories": 2 }));
  const orchestrate = async (...args) =>
    (await cli(control.root, ["orchestrate", "--json", "--clones", clones, ...args])).json();
  const contents = () =>
    readdirSync(clones, { recursive: false }).map((name) =>
      readdirSync(path.join(clones, name, ".git"), { recursive: true }),
    );
  const before = contents();

  const preview = await orchestrate("--date", "2027-03-01", "--dry-run");
  expect(existsSync(path.join(control.root, ".git/eslint-factory"))).toBe(false);
  expect(preview.skipped).toContainEqual({
    repository: "local/prose",
    reason: "it has no JavaScript or TypeScript",
  });
  const first = await orchestrate("--date", "2027-03-01");
  expect(first).toMatchObject({ ...preview, dry_run: false });
  const second = await orchestrate("--date", "2027-03-02", "--max-repos", "1");

  const states = Object.fromEntries(
    [...first.works, ...second.works].map(({ repository, state }) => [repository.slice(6, 9), state]),
  );
  expect(states).toEqual({ the: "verified", api: "verified", bro: "cancelled" });
  expect(contents()).toEqual(before);

  const { id } = [...first.outputs, ...second.outputs].find(
    ({ type, title }) => type === "create_pull_request" && title.startsWith("[local/api]"),
  );
  const { branch } = (await cli(control.root, ["apply", id, "--json"])).json();
  expect(openTestRepository(path.join(clones, "api")).git("show", `${branch}:a.js`)).toContain(
    "const a = 1;",
  );
});

test("run obeys the same policy, and live it makes the branch", async () => {
  const repo = createRepository({ ...code, ...settings({ mode: "live" }) });
  const day = (await cli(repo.root, ["run", "--json"])).json();
  expect(day.works).toMatchObject([{ profile: "eslint-monster", mode: "live", state: "verified" }]);
  expect(day.notices).toEqual(Array(2).fill(expect.stringContaining("is not declared")));
  expect(repo.git("branch", "--list", "eslint-factory/*")).not.toBe("");
});
