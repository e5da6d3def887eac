import { isBuiltin } from "node:module";
import { setFlagsFromString } from "node:v8";
import { readObjects } from "../../../checkout/blobs.ts";
import { git, gitRecords } from "../../../checkout/git.ts";
import { groupBy } from "../../../plans/group-by.ts";
import { minerDefaults } from "../../../plans/settings/miner-defaults.ts";
import { codeIn } from "../syntax/component.ts";
import { plural } from "../../../prompts/markdown.ts";
import type { Commit, Edit, PastEdit } from "../convention.ts";
import type { Memo } from "../memo.ts";
import { isBuiltInGlobal, isBuiltInMember } from "../syntax/origin.ts";
import { parseFile, unlessTooDeep, wordsOf, type ParsedFile } from "../syntax/parse.ts";
import { isGenerated } from "../../../checkout/foreign-files.ts";
import { inBatches } from "../tree/files.ts";
import { readDiffs, type CommitDiff, type FileDiff, type FileVersion } from "./diffs.ts";
import { editsBetween } from "./edits.ts";
import { fold } from "./fold.ts";
import { checkHistoryIsHere } from "./partial-clone.ts";

export interface History {
  /** Newest first. */
  edits: PastEdit[];
  /** By hazard or debugging aid, the commits that removed an instance of it. */
  fixes: Map<string, Commit[]>;
  commits: number;
  shallow: boolean;
  /** The path that a file of today had in a commit. */
  pathIn(commit: Commit, file: string): string;
}

interface HistoryRequest {
  commit: string;
  /** By default it depends on how busy the repository is. */
  depth?: number;
  memo: Memo;
  /** Whether today's code has a word. */
  isInUse(word: string): boolean;
  progress(message: string): void;
}

const SECONDS_A_DAY = 86_400;
/** A busy repository is read this far back, beyond the usual number of commits. */
const BUSY = { days: 730, commits: 6000 };
const COMMITS_AT_ONCE = 500;
const FILES_AT_ONCE = 150;
/** With fewer changed files than this, all are parsed. */
const FEW_FILES = 200;
/** In how many changed files, and on how many lines, a signature must recur. */
const RECURRENT = { files: 3, lines: 4 };

export async function readHistory(
  root: string,
  { commit, depth, memo, isInUse, progress }: HistoryRequest,
): Promise<History> {
  const [records, shallow] = await Promise.all([
    gitRecords(root, [
      "log",
      "-z",
      "--no-merges",
      "--no-show-signature",
      `-n${depth ?? BUSY.commits}`,
      "--format=%H %P %ct %s",
      commit,
      "--",
    ]),
    git(root, ["rev-parse", "--is-shallow-repository"]),
  ]);
  const listed = records.map((record, position) => {
    const [hash = "", parent, seconds, ...subject] = record.split(" ");
    return { hash, position, parent, seconds: Number(seconds), subject: subject.join(" ") };
  });
  const newest = listed[0]?.seconds ?? 0;
  const entries = listed.filter(
    ({ position, seconds }) =>
      position < (depth ?? minerDefaults.commits) || newest - seconds < BUSY.days * SECONDS_A_DAY,
  );
  // The oldest commit of a shallow clone has no parent yet, and must not be remembered as having no changes.
  const unread = entries.filter(({ hash, parent }) => parent && !memo.has(hash)).map(({ hash }) => hash);
  await checkHistoryIsHere(root, unread);
  if (unread.length > 0) progress(`Reading ${plural(unread.length, "commit")}`);
  // V8 spends more on inlining the parser's recursive code than it wins back: about a fifth of a first run.
  if (unread.length > COMMITS_AT_ONCE / 5) setFlagsFromString("--no-turbo-inlining");
  for (const hashes of inBatches(unread, COMMITS_AT_ONCE)) {
    const diffs = await readDiffs(root, hashes);
    for (const hash of hashes) memo.set(hash, diffs.get(hash) ?? null);
  }
  const commits = entries.flatMap(({ hash, position, seconds, subject }) => {
    const diff = memo.get<CommitDiff | null>(hash);
    if (!diff) return [];
    const daysOld = (newest - seconds) / SECONDS_A_DAY;
    const { size, touchesLintConfig } = diff;
    return { diff, commit: { hash, position, daysOld, subject, size, touchesLintConfig } };
  });
  const compared = await compareFiles(
    root,
    promising(
      commits.flatMap(({ diff }) => diff.files),
      isInUse,
    ),
    memo,
  );

  const edits: PastEdit[] = [];
  const today = new Map<string, string>();
  const moves: { position: number; from: string; file: string }[] = [];
  for (const { commit, diff } of commits) {
    for (const changed of diff.files) {
      const file = today.get(changed.after.path) ?? changed.after.path;
      for (const edit of compared.get(changed) ?? []) edits.push({ ...edit, commit, file });
    }
    const moved = diff.renames.map(([from, to]) => ({
      position: commit.position,
      from,
      file: today.get(to) ?? to,
    }));
    for (const move of moved) {
      today.set(move.from, move.file);
      moves.push(move);
    }
  }
  const movesOf = groupBy(moves, ({ file }) => file);
  const pathIn = ({ position }: Commit, file: string): string =>
    movesOf.get(file)?.findLast((move) => move.position < position)?.from ?? file;
  const fixes = new Map<string, Commit[]>();
  for (const { commit, diff } of commits)
    for (const name of diff.fixes ?? []) fixes.set(name, [...(fixes.get(name) ?? []), commit]);
  return { edits, fixes, commits: entries.length, shallow: shallow === "true", pathIn };
}

/** The files worth parsing: they have a change that recurs, and all its words are still in use. */
function promising(files: FileDiff[], isInUse: (word: string) => boolean): FileDiff[] {
  if (files.length < FEW_FILES) return files;
  const isCurrent = (word: string): boolean =>
    isInUse(word) || isBuiltInMember(word) || isBuiltInGlobal(word) || isBuiltin(word);
  const recurrent = new Set<string>();
  for (const [signature, found] of groupBy(
    files.flatMap(({ signatures }) => signatures),
    ([text]) => text,
  )) {
    const lines = found.reduce((sum, [, count]) => sum + count, 0);
    if (found.length >= RECURRENT.files && lines >= RECURRENT.lines && wordsOf(signature).every(isCurrent))
      recurrent.add(signature);
  }
  return files.filter(({ signatures }) => signatures.some(([signature]) => recurrent.has(signature)));
}

const keyOf = ({ before, after }: FileDiff): string =>
  `${before.blob} ${after.blob} ${before.path} ${after.path}`;

async function compareFiles(root: string, files: FileDiff[], memo: Memo): Promise<Map<FileDiff, Edit[]>> {
  for (const batch of inBatches(
    files.filter((file) => !memo.has(keyOf(file))),
    FILES_AT_ONCE,
  )) {
    const contents = await readObjects(
      root,
      batch.flatMap(({ before, after }) => [before.blob, after.blob]),
    );
    for (const [index, file] of batch.entries()) {
      const old = parseVersion(file.before, contents[2 * index]?.toString());
      const now = old && parseVersion(file.after, contents[2 * index + 1]?.toString());
      // Copied, because a slice of a string keeps the whole file in memory.
      memo.set(
        keyOf(file),
        structuredClone((old && now && unlessTooDeep(() => editsBetween(old, now))) ?? []),
      );
    }
  }
  return new Map(files.map((file) => [file, memo.get<Edit[]>(keyOf(file)) ?? []]));
}

function parseVersion({ path, changed }: FileVersion, text: string | undefined): ParsedFile | undefined {
  if (text === undefined || isGenerated(text)) return undefined;
  const code = codeIn(path, text);
  return parseFile(path, fold(code, changed)) ?? parseFile(path, code);
}
