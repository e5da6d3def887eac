import { lstatSync, readFileSync } from "node:fs";
import path from "node:path";
import { readObjects } from "../../../checkout/blobs.ts";
import { gitRecords } from "../../../checkout/git.ts";
import { isCodeFile } from "../syntax/component.ts";

/** A source file of more bytes than this is taken to be generated. */
export const LARGEST_FILE = 500_000;

/** Stands for the text of a larger file. */
export const TOO_LARGE = "// @generated: too large to read";

/** Paths to texts. It holds source files, and the settings files that mining reads. */
export type Files = ReadonlyMap<string, string>;

/** The folders that hold a file, outermost first, each ending in a slash. */
export const foldersOf = (file: string): string[] =>
  [...file.matchAll(/\//g)].map(({ index }) => file.slice(0, index + 1));

export const isLintConfig = (file: string): boolean =>
  /(^|\/)(eslint\.config\.\w+|\.eslintrc(\.\w+)?)$/.test(file);

export const isTsConfig = (file: string): boolean => /(^|\/)[jt]sconfig[^/]*\.json$/.test(file);

/** A file that says what runs on a commit or a push. */
export const isAutomation = (file: string): boolean =>
  /^\.(github\/workflows|husky|circleci)\/|^\.?(gitlab-ci|travis|lefthook|pre-commit-config)\.ya?ml$/.test(
    file,
  );

/** A config under a name that ESLint does not look for, which a script or another config points to. */
export const isNamedConfig = (file: string): boolean =>
  /(^|\/)[^/]*eslint[^/]*(\/[^/]+)?\.([cm]?[jt]s|json|ya?ml)$/.test(file) &&
  !/eslint-(rules|plugin|suppressions|factory)|(tsconfig[^/]*|package(-lock)?)\.json$/.test(file) &&
  !isAutomation(file);

const isSettings = (file: string): boolean =>
  isLintConfig(file) ||
  isNamedConfig(file) ||
  isTsConfig(file) ||
  isAutomation(file) ||
  /(^|\/)(package\.json|LICEN[CS]E(\.\w+)?|\.lintstagedrc(\.\w+)?|\.prettierrc(\.\w+)?|\.eslintignore)$/.test(
    file,
  );

const isWanted = (file: string): boolean =>
  (isCodeFile(file) || isSettings(file)) && !file.includes("node_modules/");

const decoder = new TextDecoder();

/** The working tree, less what git ignores. */
export async function readWorkingTree(root: string): Promise<Files> {
  const listed = await gitRecords(root, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  const files = new Map<string, string>();
  for (const file of listed.filter(isWanted).sort()) {
    const stats = lstatSync(path.join(root, file), { throwIfNoEntry: false });
    if (!stats?.isFile()) continue;
    files.set(
      file,
      stats.size > LARGEST_FILE ? TOO_LARGE : decoder.decode(readFileSync(path.join(root, file))),
    );
  }
  return files;
}

export async function readCommitTree(root: string, commit: string): Promise<Files> {
  const entries = (await gitRecords(root, ["ls-tree", "-r", "-l", "-z", "--full-tree", commit])).flatMap(
    (record) => {
      const [, blob = "", size, file = ""] = /^100\d+ blob (\w+) +(\d+)\t(.*)$/s.exec(record) ?? [];
      return isWanted(file) ? [{ file, blob, isSmall: Number(size) <= LARGEST_FILE }] : [];
    },
  );
  const texts = await readBlobs(
    root,
    entries.filter(({ isSmall }) => isSmall).map(({ blob }) => blob),
  );
  return new Map(entries.map(({ file, blob }) => [file, texts.get(blob) ?? TOO_LARGE]));
}

/** Texts by object name, such as a hash or `commit:path`. Those that do not exist are left out. */
export async function readBlobs(root: string, names: readonly string[]): Promise<Map<string, string>> {
  const wanted = [...new Set(names)].filter((name) => !name.includes("\n"));
  const contents = await readObjects(root, wanted);
  return new Map(
    wanted.flatMap((name, index) => (contents[index] ? [[name, decoder.decode(contents[index])]] : [])),
  );
}

export function inBatches<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}
