import { cpSync, existsSync, rmSync } from "node:fs";
import path from "node:path";
import { FactoryError } from "../../plans/errors.ts";
import type { ScanSettings } from "../../plans/settings/scan.ts";
import { git } from "../git.ts";
import type { Repository } from "../repository.ts";
import { targetOf, type Facts } from "../scan/cache/facts.ts";
import { flatConfigNames, legacyConfigNames } from "../scan/installation.ts";
import type { ScanFailure } from "../scan/result.ts";
import { scanRoots, type ProvenRoot, type ScanOptions } from "../scan/scan.ts";
import { setUpFiles } from "../scan/set-up-files.ts";
import { isOfReadFile } from "../scan/snapshots.ts";
import { withScratchCopy } from "../scratch.ts";
import type { Change } from "./changes.ts";

export interface BaseJob extends Pick<ScanOptions, "cache" | "progress"> {
  repository: Repository;
  settings: ScanSettings | undefined;
  commit: string;
  changes: readonly Change[];
  surroundings: Facts;
  /** The files that today's scan linted. */
  linted: string[];
  warn(message: string): void;
}

const setUpNames = [...flatConfigNames, ...legacyConfigNames, ".eslintignore", "package.json"];

/** Lints a commit in a scratch copy, with today's packages. `isOwn` is false if it needed today's config too. */
export async function scanBase(job: BaseJob): Promise<{ scanned: ProvenRoot[]; isOwn: boolean }> {
  const { repository, settings, commit, changes, cache } = job;
  // A partial clone fetches the base's files as they are asked for, which a copy cannot do.
  const input = changes.flatMap(({ blob }) => (blob ? `${blob}\n` : [])).join("");
  await git(repository.root, ["cat-file", "--batch-check"], { input });

  return withScratchCopy(repository, commit, async (copy) => {
    carrySurroundings(job, copy);
    const progress = (message: string): void => job.progress?.(`${message} on ${commit.slice(0, 7)}`);
    const lint = (): Promise<ProvenRoot[]> => scanRoots(copy, settings, { cache, progress, isPast: true });
    const own = await lint();
    const failure = failureIn(copy, own);
    if (!failure) return { scanned: own, isOwn: true };

    // The change may bring ESLint in, or upgrade a package that the old config cannot do without.
    const hasBorrowed = await borrowSetUp(job, copy);
    const scanned = hasBorrowed ? await lint() : own;
    const last = failureIn(copy, scanned);
    if (last)
      throw new FactoryError(
        last.code,
        `The base, ${commit.slice(0, 7)}, cannot be linted. ${last.message}`,
        last.remedy,
      );
    job.warn(
      `The base was linted with today's ESLint config, because its own does not work here. ${failure.message}`,
    );
    return { scanned, isOwn: false };
  });
}

/** A root that the base does not have yet, or that has no files yet, has no findings. */
function failureIn(copy: Repository, scanned: readonly ProvenRoot[]): ScanFailure | undefined {
  return scanned
    .filter(({ root }) => existsSync(path.join(copy.root, root.directory)))
    .map(({ result }) => result.failure)
    .find((failure) => failure && failure.code !== "no_files");
}

/** A copy has one folder above it. Tools take the nearest settings that they find, so the nearest go there. */
function carrySurroundings({ repository, surroundings }: BaseJob, copy: Repository): void {
  const files = Object.entries(surroundings).flatMap(([fact, state]) =>
    isOfReadFile(fact, state) ? targetOf(fact) : [],
  );
  for (const file of files.sort((a, b) => a.length - b.length)) {
    const [from, to] = [
      path.join(repository.root, file),
      path.join(copy.root, file.replace(/^(\.\.\/)+/, "../")),
    ];
    if (existsSync(from) && !existsSync(to)) cpSync(from, to, { dereference: true });
  }
}

async function borrowSetUp(
  { repository, settings, changes, linted }: BaseJob,
  copy: Repository,
): Promise<boolean> {
  // Each kind of file in each folder may have its own config, and one of each is enough to load it.
  const samples = new Map(linted.map((file) => [path.dirname(file) + path.extname(file), file]));
  const loaded = await setUpFiles(repository, settings, [...samples.values()]);
  const files = changes
    .flatMap(({ from, to }) => [from ?? [], to ?? []].flat())
    .filter((file) => loaded.has(file) || setUpNames.includes(path.basename(file)));
  for (const file of files) {
    const [from, to] = [path.join(repository.root, file), path.join(copy.root, file)];
    rmSync(to, { force: true });
    if (existsSync(from)) cpSync(from, to, { verbatimSymlinks: true });
  }
  return files.length > 0;
}
