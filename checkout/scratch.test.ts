import { existsSync, mkdirSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { createRepository, openTestRepository, type TestRepository } from "../testing/repository.ts";
import { headCommit, openRepository, type Repository } from "./repository.ts";
import { patchOf, withScratchCopy } from "./scratch.ts";

async function inCopy(root: string, check: (copy: TestRepository, repository: Repository) => unknown) {
  const source = await openRepository(root);
  await withScratchCopy(source, await headCommit(source), async (repository) => {
    const copy = openTestRepository(repository.root);
    expect(copy.git("status", "--porcelain")).toBe("");
    await check(copy, repository);
  });
}

test("workspace links lead into the copy, and nothing written there reaches the source", async () => {
  const repo = createRepository(
    {
      ".gitignore": "dist\n.env",
      "app/package.json": "{}",
      "lib/package.json": "{}",
      "lib/index.js": "committed",
    },
    { installed: false, name: "it's a répo" },
  );
  repo.write({
    ".gitignore": "dist\n.env\n*.gen.js",
    "lib/index.js": "uncommitted",
    "lib/[id].gen.js": "generated",
    "lib/dist/index.js": "built",
    "untracked.js": "",
    ".env": "A=1",
    "node_modules/.pnpm/dep@1/node_modules/dep/index.js": "installed",
    "node_modules/.cache/tool/state": "mine",
  });
  const link = (name: string, target: string) => {
    mkdirSync(path.join(repo.root, name, ".."), { recursive: true });
    symlinkSync(target, path.join(repo.root, name));
  };
  link("app/node_modules/@acme/lib", "../../../lib");
  link("app/node_modules/dep", "../../node_modules/.pnpm/dep@1/node_modules/dep");
  link("node_modules/lib", "../lib");
  link("node_modules/.bin/lib", "../lib/index.js");

  await inCopy(repo.root, (copy) => {
    const files = [
      "app/node_modules/@acme/lib/index.js",
      "node_modules/.bin/lib",
      "app/node_modules/dep/index.js",
      "node_modules/lib/dist/index.js",
      "lib/[id].gen.js",
    ];
    expect(files.map(copy.read)).toEqual(["committed", "committed", "installed", "built", "generated"]);
    expect(["untracked.js", ".env"].filter((file) => existsSync(path.join(copy.root, file)))).toEqual([]);
    copy.write({ "lib/dist/index.js": "rebuilt", "node_modules/.cache/tool/state": "theirs" });
  });
  expect(["lib/dist/index.js", "node_modules/.cache/tool/state"].map(repo.read)).toEqual(["built", "mine"]);
});

test("a detached linked worktree, with a submodule, CRLF checkouts and a failing hook", async () => {
  const inner = createRepository({ "inner.js": "inner\n" }, { installed: false });
  const repo = createRepository({ "a.js": "one\ntwo\n" });
  const allowLocal = ["-c", "protocol.file.allow=always"];
  repo.git(...allowLocal, "submodule", "add", inner.root, "vendor");
  repo.commit("Add a submodule");
  repo.git("config", "core.autocrlf", "true");
  const linked = openTestRepository(path.join(repo.root, ".worktrees/linked"));
  repo.git("worktree", "add", "--detach", linked.root);
  linked.git(...allowLocal, "submodule", "update", "--init");
  linked.commit("Only here", { "b.js": "" });
  writeFileSync(path.join(repo.root, ".git/hooks/post-checkout"), "#!/bin/sh\nexit 1", { mode: 0o755 });

  await inCopy(linked.root, async (copy, repository) => {
    expect(["a.js", "b.js", "vendor/inner.js"].map(copy.read)).toEqual(["one\r\ntwo\r\n", "", "inner\n"]);
    expect(existsSync(path.join(copy.root, "../node_modules/eslint"))).toBe(true);
    copy.write({ "a.js": "one\r\n2\r\n" });
    expect(await patchOf(repository, ["a.js"])).toMatch(/\n one\n-two\n\+2\n$/);
  });
});

test.each([["--depth=1"], ["--filter=blob:none"], ["--filter=blob:none", "--sparse"]])(
  "a clone made with %s %s",
  async (...flags) => {
    const upstream = createRepository({ "a.js": "old", "deep/b.js": "" });
    upstream.commit("Second", { "a.js": "new" });
    upstream.git("config", "uploadpack.allowFilter", "true");
    const clone = openTestRepository(path.join(upstream.root, "../clone"));
    upstream.git("clone", "--quiet", ...flags, pathToFileURL(upstream.root).href, clone.root);

    await inCopy(clone.root, (copy) => {
      expect(copy.read("a.js")).toBe("new");
      expect(existsSync(path.join(copy.root, "deep"))).toBe(!flags.includes("--sparse"));
      expect(copy.git("log", "--format=%H", "main")).toBe(clone.git("log", "--format=%H"));
      expect(copy.git("remote")).toBe("");
    });
  },
);

test("a PnP map finds archives where they are installed, and workspaces in the copy", async () => {
  const locations = [
    "./lib/",
    "./.yarn/cache/a.zip/node_modules/a/",
    "./.yarn/__virtual__/b-1/2/store/b.zip/node_modules/b/",
  ];
  const repo = createRepository(
    { ".gitignore": ".pnp.*\n.yarn", "lib/package.json": "{}" },
    { installed: false },
  );
  repo.write({
    ".pnp.data.json": JSON.stringify(
      locations.map((packageLocation) => ({ packageLocation })),
      null,
      2,
    ),
  });

  await inCopy(repo.root, (copy) => {
    const resolved = JSON.parse(copy.read(".pnp.data.json")).map(({ packageLocation }) =>
      path.resolve(
        copy.root,
        packageLocation.replace(/__virtual__\/b-1\/(\d+)\//, (_, depth) => "../".repeat(depth)),
      ),
    );
    expect(resolved).toEqual([
      path.join(copy.root, "lib"),
      path.join(repo.root, ".yarn/cache/a.zip/node_modules/a"),
      path.join(repo.root, "../store/b.zip/node_modules/b"),
    ]);
  });
});

test("an ignored folder that is too large to copy still gives its types", async () => {
  const repo = createRepository({ ".gitignore": ".next" });
  repo.write({ ".next/bundle.js": "", ".next/types/routes.d.ts": "type Route = '/';" });
  truncateSync(path.join(repo.root, ".next/bundle.js"), 300 * 2 ** 20);
  await inCopy(repo.root, (copy) => {
    expect(copy.read(".next/types/routes.d.ts")).toBe("type Route = '/';");
    expect(existsSync(path.join(copy.root, ".next/bundle.js"))).toBe(false);
  });
});
