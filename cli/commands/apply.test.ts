import { appendFileSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { packageFile } from "../../checkout/package-files.ts";
import { cli } from "../../testing/cli.ts";
import { flatConfig } from "../../testing/eslint.ts";
import { createRepository, openTestRepository } from "../../testing/repository.ts";

const allowLocal = ["-c", "protocol.file.allow=always"];
const unhelpfulSettings = `
[user]\nuseConfigOnly = true
[commit]\ngpgSign = true
[gpg]\nprogram = false
[log]\nshowSignature = true
[color]\nui = always
[diff]\nnoprefix = true
[core]\nautocrlf = true\nsafecrlf = true
[submodule]\nrecurse = true
`;

/** A detached linked worktree of a shallow, partial clone, with a submodule and hooks that fail. */
function oddWorktree() {
  const vendor = createRepository({ "v.js": "let v = 1;\n" }, { installed: false });
  const upstream = createRepository({ "src/lf.js": "" });
  upstream.git("config", "uploadpack.allowFilter", "true");
  upstream.git(...allowLocal, "submodule", "add", vendor.root, "vendor");
  upstream.commit("Second", { "src/lf.js": "// old\n" });
  upstream.commit("Third", {
    "eslint.config.mjs": flatConfig({ rules: { "prefer-const": "warn" } }),
    "src/lf.js": "// new\nlet a = 1;\n",
    'src/the "BOM" дом.js': "\uFEFF// Note\r\nlet b = 1;\r\n",
  });

  const beside = (name: string) => openTestRepository(path.join(upstream.root, "..", name));
  const [clone, linked] = [beside("clone"), beside("linked")];
  upstream.git("clone", "--depth=2", "--filter=blob:none", pathToFileURL(upstream.root).href, clone.root);
  clone.git("-c", "core.autocrlf=true", "worktree", "add", "--detach", linked.root);
  linked.git(...allowLocal, "submodule", "update", "--init");
  symlinkSync(packageFile("node_modules"), path.join(linked.root, "node_modules"), "junction");
  appendFileSync(path.join(clone.root, ".git/info/exclude"), "node_modules\n");
  for (const hook of ["pre-commit", "post-checkout", "reference-transaction"])
    writeFileSync(path.join(clone.root, ".git/hooks", hook), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  return linked;
}

test("a fix is proposed and applied whatever the checkout and git's settings", async () => {
  const repo = oddWorktree();
  repo.write({ "../gitconfig": unhelpfulSettings, "src/lf.js": "let uncommitted = 1;\r\n" });
  const index = repo.git("rev-parse", "--path-format=absolute", "--git-path", "index");
  const state = () => [readFileSync(index), repo.git("for-each-ref"), repo.read("src/lf.js")];
  const before = state();
  const factory = async (...args: string[]) => {
    const env = { GIT_CONFIG_GLOBAL: path.join(repo.root, "../gitconfig") };
    const result = await cli(path.dirname(repo.root), ["-C", "linked/src", "--json", ...args], env);
    expect(result.exitCode, result.stderr).toBe(0);
    return result.json();
  };

  const { works, outputs } = await factory("run");
  expect(
    works.map(({ reason, state }) => reason ?? state),
    JSON.stringify(works),
  ).toEqual(["nothing_to_do", "nothing_to_do", "verified"]);
  expect(state()).toEqual(before);
  const fix = outputs.find(({ type }) => type === "create_pull_request");
  expect(fix.title).toBe("Autofix 2 `prefer-const` findings");

  const { branch } = await factory("apply", fix.id);
  expect(repo.git("show", `${branch}:src/lf.js`)).toBe("// new\nconst a = 1;");
  expect(repo.git("show", `${branch}:src/the "BOM" дом.js`)).toBe("\uFEFF// Note\r\nconst b = 1;");

  repo.git("switch", "--force", "--detach", branch);
  expect(await factory("show", fix.id)).toMatchObject({ state: "open" });
});
