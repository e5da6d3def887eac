import { existsSync } from "node:fs";
import { appendFile, copyFile, mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { git, gitIfPresent, gitRecords } from "../git.ts";
import { loadableExtensions } from "./generated.ts";

/** Settings that decide which files a checkout writes, and with what bytes. */
const checkoutKeys =
  "^(core\\.(autocrlf|eol|symlinks|sparsecheckout|sparsecheckoutcone)|filter\\.lfs\\..*|submodule\\..*\\.active)$";
const carriedFiles = ["shallow", "info/attributes", "info/exclude", "info/sparse-checkout"];

export async function checkoutConfig(root: string): Promise<[key: string, value: string][]> {
  const lines = (await gitIfPresent(root, ["config", "--get-regexp", checkoutKeys]))?.split("\n") ?? [];
  return lines.map((line) => [line.split(" ", 1)[0] ?? "", /^\S+ (.*)/.exec(line)?.[1] ?? "true"]);
}

/**
 * Checks a commit out into a new repository that borrows the source's objects and has no remote and no hooks.
 * `git clone` would copy a shallow repository whole, and cannot see every commit of a detached worktree.
 * Returns the files, with those of the submodules that the source has checked out.
 */
export async function copyCommit(source: string, commit: string, root: string): Promise<string[]> {
  await borrowHistory(source, root);
  await git(root, ["checkout", "--quiet", "--detach", commit]);

  const files: string[][] = [];
  for (const record of await gitRecords(root, ["ls-files", "-z", "--stage"])) {
    const [, mode, id = "", file = ""] = /^(\d+) (\w+) \d\t(.*)/s.exec(record) ?? [];
    const inner = path.join(source, file);
    if (mode === "160000" && (await holdsCommit(inner, id))) {
      const innerFiles = await copyCommit(inner, id, path.join(root, file));
      files.push(innerFiles.map((name) => `${file}/${name}`));
    } else {
      files.push([file]);
    }
  }
  return files.flat();
}

async function holdsCommit(root: string, commit: string): Promise<boolean> {
  const verify = ["rev-parse", "--verify", "--quiet", `${commit}^{commit}`];
  return existsSync(path.join(root, ".git")) && (await gitIfPresent(root, verify)) !== undefined;
}

async function borrowHistory(source: string, root: string): Promise<void> {
  const wanted = ["objects", ...carriedFiles].flatMap((name) => ["--git-path", name]);
  const [located, refs, config] = await Promise.all([
    git(source, ["rev-parse", "--show-object-format", "--path-format=absolute", ...wanted]),
    git(source, [
      "for-each-ref",
      "--format=%(objectname) %(refname)",
      "refs/heads",
      "refs/tags",
      "refs/remotes",
    ]),
    checkoutConfig(source),
    mkdir(root, { recursive: true }),
  ]);
  const [format, objects = "", ...originals] = located.split("\n");
  const own = (name: string): string => path.join(root, ".git", name);

  await git(root, ["init", "--quiet", "--template=", `--object-format=${format}`], {
    env: { GIT_DEFAULT_REF_FORMAT: "files" },
  });
  await mkdir(own("info"));
  await writeFile(own("objects/info/alternates"), `${objects}\n`);
  await writeFile(own("packed-refs"), refs && `${refs}\n`);
  for (const [index, name] of carriedFiles.entries()) {
    const original = originals[index] ?? "";
    if (existsSync(original)) await copyFile(original, own(name));
  }
  await ignoreInCopy(root, ["node_modules"]);
  const usesLfs = existsSync(path.join(objects, "../lfs"));
  for (const [key, value] of [
    ...config,
    ...(usesLfs ? lfsConfig(objects) : [["lfs.fetchexclude", "*"] as const]),
  ]) {
    await git(root, ["config", key, value]);
  }
}

/** Code in LFS comes from the source's own store. Other files stay pointers, and nothing is downloaded. */
function lfsConfig(objects: string): [string, string][] {
  return [
    ["lfs.storage", path.join(objects, "../lfs")],
    ["lfs.fetchinclude", loadableExtensions.map((extension) => `*.${extension}`).join(",")],
    ["lfs.skipdownloaderrors", "true"],
    // It overrides any server that a committed .lfsconfig names.
    ["lfs.url", "file:///dev/null"],
  ];
}

export async function ignoreInCopy(root: string, patterns: readonly string[]): Promise<void> {
  await appendFile(path.join(root, ".git/info/exclude"), `\n${patterns.join("\n")}\n`);
}
