import { existsSync } from "node:fs";
import { appendFile, mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { git, gitIfPresent, gitRecords } from "../git.ts";
import { readTextIfPresent } from "../text-file.ts";
import { loadableExtensions } from "./ignored-files.ts";

/** Settings that decide which files a checkout writes, and with what bytes. */
const checkoutKeys = "^(core\\.(autocrlf|eol|symlinks|sparsecheckout|sparsecheckoutcone)|filter\\.lfs\\..*)$";
const carriedFiles = ["shallow", "info/attributes", "info/exclude", "info/sparse-checkout"];

interface CheckoutSetup {
  config: [key: string, value: string][];
  /** Those of `carriedFiles` that exist. */
  files: (readonly [name: string, text: string])[];
}

/** The git settings and files that, along with the commit, decide what a copy holds. */
export async function checkoutSetup(root: string): Promise<CheckoutSetup> {
  const [settings, paths] = await Promise.all([
    gitIfPresent(root, ["config", "--get-regexp", checkoutKeys]),
    git(root, ["rev-parse", ...carriedFiles.flatMap((name) => ["--git-path", name])]),
  ]);
  const texts = await Promise.all(
    paths.split("\n").map((file) => readTextIfPresent(path.resolve(root, file))),
  );
  return {
    config: (settings?.split("\n") ?? []).map((line) => [
      line.split(" ", 1)[0] ?? "",
      /^\S+ (.*)/.exec(line)?.[1] ?? "true",
    ]),
    files: carriedFiles.flatMap((name, index) => {
      const text = texts[index];
      return text === undefined ? [] : [[name, text] as const];
    }),
  };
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
  const [located, refs, { config, files }] = await Promise.all([
    git(source, ["rev-parse", "--show-object-format", "--path-format=absolute", "--git-path", "objects"]),
    git(source, [
      "for-each-ref",
      "--format=%(objectname) %(refname)",
      "refs/heads",
      "refs/tags",
      "refs/remotes",
    ]),
    checkoutSetup(source),
    mkdir(root, { recursive: true }),
  ]);
  const [format, objects = ""] = located.split("\n");
  const own = (name: string): string => path.join(root, ".git", name);

  await git(root, ["init", "--quiet", "--template=", `--object-format=${format}`], {
    env: { GIT_DEFAULT_REF_FORMAT: "files" },
  });
  await mkdir(own("info"));
  await writeFile(own("objects/info/alternates"), `${objects}\n`);
  await writeFile(own("packed-refs"), refs && `${refs}\n`);
  for (const [name, text] of files) await writeFile(own(name), text);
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
