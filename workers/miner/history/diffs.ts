import { git } from "../../../checkout/git.ts";
import { squeeze } from "../syntax/parse.ts";
import { isForeignPath, isLintConfig, LARGEST_FILE } from "../tree/files.ts";
import type { LineRange } from "./fold.ts";

export interface FileVersion {
  path: string;
  blob: string;
  changed: LineRange[];
}

export interface CommitDiff {
  hash: string;
  touchesLintConfig: boolean;
  renames: [from: string, to: string][];
  /** The source files whose changes could hold an edit. */
  files: { before: FileVersion; after: FileVersion }[];
}

const pathspecs = ["*.js", "*.[cm]js", "*.jsx", "*.ts", "*.[cm]ts", "*.tsx", "*.eslintrc*"];

export async function readDiffs(root: string, hashes: readonly string[]): Promise<CommitDiff[]> {
  const options = ["--stdin", "-r", "-p", "-U0", "-M", "--full-index", "--diff-filter=MR", "--no-prefix"];
  const output = await git(
    root,
    [
      "-c",
      `core.bigFileThreshold=${LARGEST_FILE}`,
      "diff-tree",
      ...options,
      "--format=%x00%H",
      "--",
      ...pathspecs,
    ],
    { input: `${hashes.join("\n")}\n` },
  );
  return output.split(/^\0/m).slice(1).map(parseCommit);
}

function parseCommit(text: string): CommitDiff {
  const [hash = "", ...sections] = text.split("\ndiff --git ");
  const diff: CommitDiff = { hash: hash.trim(), touchesLintConfig: false, renames: [], files: [] };
  for (const section of sections) {
    const [header = "", ...hunks] = section.split("\n@@ ");
    const field = (name: string): string =>
      unquote(new RegExp(`\\n${name} (.*?)\\t?(?:\\n|$)`).exec(header)?.[1] ?? "");
    if (header.includes("\nrename from ")) diff.renames.push([field("rename from"), field("rename to")]);
    const path = field("\\+\\+\\+");
    diff.touchesLintConfig ||= isLintConfig(path);
    if (isLintConfig(path) || isForeignPath(path)) continue;

    const ranges = hunks.filter(couldHoldEdit).map(rangesOf);
    const [, oldBlob = "", newBlob = ""] = /\nindex (\w+)\.\.(\w+)/.exec(header) ?? [];
    if (ranges.length === 0) continue;
    diff.files.push({
      before: { path: field("---"), blob: oldBlob, changed: ranges.map(([before]) => before) },
      after: { path, blob: newBlob, changed: ranges.map(([, after]) => after) },
    });
  }
  return diff;
}

/** Git quotes a path that has a quote, a backslash or a control character, much as JSON does. */
function unquote(path: string): string {
  if (!path.startsWith('"')) return path;
  return path.slice(1, -1).replace(/\\(.)/g, (_, letter: string) => ({ t: "\t", n: "\n" })[letter] ?? letter);
}

const isComment = /^.\s*(\/\/|\/?\*|$)/;

/** Not deletions, comments, reformatting or new code, unless the new code is a guard or a last argument. */
function couldHoldEdit(hunk: string): boolean {
  const lines = hunk
    .split("\n")
    .slice(1)
    .filter((line) => !isComment.test(line));
  const side = (sign: string): string[] =>
    lines.filter((line) => line[0] === sign).map((line) => line.slice(1));
  const [removed, added] = [side("-"), side("+")];
  if (added.length === 0) return false;
  if (removed.length > 0) return squeeze(removed.join("")) !== squeeze(added.join(""));
  return (
    /^\s*(if|try)\b/.test(added[0] ?? "") ||
    (added.length === 1 && /,\s*$|^\s*[\w-]+=\S/.test(added[0] ?? ""))
  );
}

function rangesOf(hunk: string): [LineRange, LineRange] {
  const [, oldStart, oldCount, newStart, newCount] = /^-(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))?/.exec(hunk) ?? [];
  // An empty range is given by the line above it; that line and the next stand for it.
  const range = (start = "1", count = "1"): LineRange => ({
    start: Number(start) - 1,
    end: Number(start) - 1 + (Number(count) || 2),
  });
  return [range(oldStart, oldCount), range(newStart, newCount)];
}
