import { git, gitRecords } from "../../../checkout/git.ts";
import type { Commit, Edit, PastEdit } from "../convention.ts";
import type { Memo } from "../memo.ts";
import { parseFile, type ParsedFile } from "../syntax/parse.ts";
import { groupBy } from "../tally.ts";
import { inBatches, isGenerated, readBlobs } from "../tree/files.ts";
import { readDiffs, type CommitDiff, type FileVersion } from "./diffs.ts";
import { editsBetween } from "./edits.ts";
import { fold } from "./fold.ts";

export interface History {
  /** Newest first. */
  edits: PastEdit[];
  commits: number;
  shallow: boolean;
  /** The path that a file of today had in a commit that has edits. */
  pathIn(commit: Commit, file: string): string;
}

/** What is cached for a commit. */
interface Lesson extends Pick<CommitDiff, "touchesLintConfig" | "renames"> {
  files: { path: string; edits: Edit[] }[];
}

const COMMITS_AT_ONCE = 500;
const FILES_AT_ONCE = 200;

export async function readHistory(
  root: string,
  {
    commit,
    depth,
    memo,
    progress,
  }: { commit: string; depth: number; memo: Memo; progress(message: string): void },
): Promise<History> {
  const [records, shallow] = await Promise.all([
    gitRecords(root, [
      "log",
      "-z",
      "--no-merges",
      "--no-show-signature",
      `-n${depth}`,
      "--format=%H %P %s",
      commit,
      "--",
    ]),
    git(root, ["rev-parse", "--is-shallow-repository"]),
  ]);
  const entries = records.map((record) => {
    const [hash = "", parent, ...subject] = record.split(" ");
    return { hash, parent, subject: subject.join(" ") };
  });
  // The oldest commit of a shallow clone has no parent yet, and must not be remembered as having no edits.
  const readable = entries.filter(({ parent }) => parent);
  const unread = readable.map(({ hash }) => hash).filter((hash) => !memo.has(hash));
  for (const [index, hashes] of inBatches(unread, COMMITS_AT_ONCE).entries()) {
    progress(`Reading history: ${index * COMMITS_AT_ONCE} of ${unread.length} commits`);
    const lessons = await learn(root, hashes);
    for (const hash of hashes) memo.set(hash, lessons.get(hash) ?? null);
  }

  const edits: PastEdit[] = [];
  const today = new Map<string, string>();
  const moves: { position: number; from: string; file: string }[] = [];
  for (const [position, { hash, subject }] of readable.entries()) {
    const lesson = memo.get<Lesson | null>(hash);
    if (!lesson) continue;
    const count = lesson.files.reduce((sum, file) => sum + file.edits.length, 0);
    const commit = { hash, position, subject, edits: count, touchesLintConfig: lesson.touchesLintConfig };
    for (const { path, edits: made } of lesson.files) {
      for (const edit of made) edits.push({ ...edit, commit, fileThen: path, file: today.get(path) ?? path });
    }
    const moved = lesson.renames.map(([from, to]) => ({ position, from, file: today.get(to) ?? to }));
    for (const move of moved) {
      today.set(move.from, move.file);
      moves.push(move);
    }
  }
  const movesOf = groupBy(moves, ({ file }) => file);
  const pathIn = ({ position }: Commit, file: string): string =>
    movesOf.get(file)?.findLast((move) => move.position < position)?.from ?? file;
  return { edits, commits: entries.length, shallow: shallow === "true", pathIn };
}

async function learn(root: string, hashes: string[]): Promise<Map<string, Lesson>> {
  const lessons = new Map<string, Lesson>();
  const work = (await readDiffs(root, hashes)).flatMap(({ hash, files, touchesLintConfig, renames }) => {
    const lesson: Lesson = { touchesLintConfig, renames, files: [] };
    lessons.set(hash, lesson);
    return files.map((file) => ({ ...file, lesson }));
  });
  for (const batch of inBatches(work, FILES_AT_ONCE)) {
    const texts = await readBlobs(
      root,
      batch.flatMap(({ before, after }) => [before.blob, after.blob]),
    );
    for (const { before, after, lesson } of batch) {
      const old = parseVersion(before, texts.get(before.blob));
      const now = old && parseVersion(after, texts.get(after.blob));
      const edits = old && now ? editsBetween(old, now) : [];
      if (edits.length > 0) lesson.files.push({ path: after.path, edits });
    }
  }
  return lessons;
}

function parseVersion({ path, changed }: FileVersion, text: string | undefined): ParsedFile | undefined {
  if (text === undefined || isGenerated(text)) return undefined;
  return parseFile(path, fold(text, changed)) ?? parseFile(path, text);
}
