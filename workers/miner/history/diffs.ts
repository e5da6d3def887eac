import { git, GitError, gitRecords } from "../../../checkout/git.ts";
import { distinct, tally } from "../../tally.ts";
import { foreignFolders, isForeignPath } from "../../../checkout/foreign-files.ts";
import { inBatches, isLintConfig, LARGEST_FILE } from "../tree/files.ts";
import { hazardsFixedBy } from "../sources/hazards/catalogue.ts";
import { aidsRemovedBy } from "./debugging-aids.ts";
import type { LineRange } from "./fold.ts";
import { signaturesOf } from "./signatures.ts";

export interface FileVersion {
  path: string;
  blob: string;
  changed: LineRange[];
}

export interface FileDiff {
  before: FileVersion;
  after: FileVersion;
  /** Each with how often it occurs. */
  signatures: [string, number][];
}

export interface CommitDiff {
  touchesLintConfig: boolean;
  renames: [from: string, to: string][];
  /** The source files whose changes could hold an edit. */
  files: FileDiff[];
  /** About how many lines of existing code it changed. */
  size: number;
  /** The hazards and debugging aids of which it removed an instance. */
  fixes?: string[];
}

const wanted = ["*.js", "*.[cm]js", "*.jsx", "*.ts", "*.[cm]ts", "*.tsx", "*.vue", "*.svelte", "*.eslintrc*"];
const pathspecs = [
  ...wanted,
  ":(exclude)*.min.js",
  ...foreignFolders.flatMap((folder) => [`:(exclude)${folder}/`, `:(exclude)*/${folder}/*`]),
];

export async function readDiffs(root: string, hashes: readonly string[]): Promise<Map<string, CommitDiff>> {
  const diffTree = (options: string[], unread: string[] = []): string[] => [
    ...["diff-tree", "--stdin", "-r", ...options, "--"],
    ...pathspecs,
    ...unread.map((file) => `:(exclude,literal)${file}`),
  ];
  const input = `${hashes.join("\n")}\n`;
  const patches = (unread?: string[]): Promise<string> => {
    const options = ["-p", "-U0", "-M", "--full-index", "--diff-filter=MR", "--no-prefix", "--format=%x00%H"];
    return git(root, ["-c", `core.bigFileThreshold=${LARGEST_FILE}`, ...diffTree(options, unread)], {
      input,
    });
  };
  const output = await patches().catch(async (error: unknown) => {
    if (!(error instanceof GitError && error.stderr.includes("unable to read"))) throw error;
    return patches(
      await filesWithoutContent(root, await gitRecords(root, diffTree(["-z", "--no-commit-id"]), { input })),
    );
  });
  // Copied, because a slice of a string keeps the whole output in memory.
  return structuredClone(new Map(`\n${output}`.split("\n\0").slice(1).map(parseCommit)));
}

/** A clone that was filtered by size lacks some versions of some files. `records` are those of a raw diff. */
async function filesWithoutContent(root: string, records: string[]): Promise<string[]> {
  const changes = inBatches(records, 2).map(([header = "", file = ""]) => ({
    file,
    blobs: header
      .split(" ")
      .slice(2, 4)
      .filter((blob) => /[^0]/.test(blob)),
  }));
  const answers = await git(root, ["cat-file", "--batch-check"], {
    input: `${changes.flatMap(({ blobs }) => blobs).join("\n")}\n`,
  });
  const missing = new Set(answers.match(/^\w+(?= missing$)/gm));
  return distinct(
    changes.filter(({ blobs }) => blobs.some((blob) => missing.has(blob))).map(({ file }) => file),
  );
}

function parseCommit(text: string): [string, CommitDiff] {
  const [hash = "", ...sections] = text.split("\ndiff --git ");
  const diff: CommitDiff = { size: 0, touchesLintConfig: false, renames: [], files: [] };
  for (const section of sections) {
    const [header = "", ...hunks] = section.split("\n@@ ");
    const field = (name: string): string =>
      unquote(new RegExp(`\\n${name} (.*?)\\t?(?:\\n|$)`).exec(header)?.[1] ?? "");
    if (header.includes("\nrename from ")) diff.renames.push([field("rename from"), field("rename to")]);
    const path = field("\\+\\+\\+");
    diff.touchesLintConfig ||= isLintConfig(path);
    if (isLintConfig(path) || isForeignPath(path)) continue;

    const read = hunks.map((hunk) => readHunk(hunk, path));
    const fixes = read.flatMap((hunk) => hunk.fixes);
    if (fixes.length > 0) diff.fixes = distinct([...(diff.fixes ?? []), ...fixes]);
    const changes = read.filter(({ signatures, isSmall }) => signatures.length > 0 || isSmall);
    const ranges = changes.map(({ heading }) => rangesOf(heading));
    diff.size += changes.reduce((sum, { size }) => sum + size, 0);
    const [, oldBlob = "", newBlob = ""] = /\nindex (\w+)\.\.(\w+)/.exec(header) ?? [];
    if (ranges.length === 0) continue;
    diff.files.push({
      signatures: tally(changes.flatMap(({ signatures }) => signatures)).map(({ value, count }) => [
        value,
        count,
      ]),
      before: { path: field("---"), blob: oldBlob, changed: ranges.map(([before]) => before) },
      after: { path, blob: newBlob, changed: ranges.map(([, after]) => after) },
    });
  }
  return [hash.trim(), diff];
}

/** Git quotes a path that has a quote, a backslash or a control character, much as JSON does. */
function unquote(path: string): string {
  if (!path.startsWith('"')) return path;
  return path.slice(1, -1).replace(/\\(.)/g, (_, letter: string) => ({ t: "\t", n: "\n" })[letter] ?? letter);
}

/** A hunk of up to this many lines is worth a look even without a signature, if its file is parsed anyway. */
const SMALL_HUNK = 8;

function readHunk(
  hunk: string,
  path: string,
): {
  heading: string;
  signatures: string[];
  size: number;
  isSmall: boolean;
  fixes: string[];
} {
  // Of new code, only the first lines matter.
  const [heading = "", ...lines] = hunk.split("\n", /^-\d+,0 /.test(hunk) ? SMALL_HUNK + 2 : undefined);
  const side = (sign: string): string[] =>
    lines.filter((line) => line[0] === sign).map((line) => line.slice(1));
  const [removed, added] = [side("-"), side("+")];
  const signatures = signaturesOf(removed, added);
  const isSmall = added.length > 0 && lines.length <= SMALL_HUNK;
  const [oldText, newText] = [removed.join("\n"), added.join("\n")];
  const fixes =
    removed.length > 0 && lines.length <= 4 * SMALL_HUNK
      ? [...hazardsFixedBy(oldText, newText), ...aidsRemovedBy(oldText, newText, path)]
      : [];
  return { heading, fixes, signatures, size: signatures.length > 0 ? removed.length || 1 : 0, isSmall };
}

function rangesOf(heading: string): [LineRange, LineRange] {
  const [, oldStart, oldCount, newStart, newCount] =
    /^-(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))?/.exec(heading) ?? [];
  // An empty range is given by the line above it; that line and the next stand for it.
  const range = (start = "1", count = "1"): LineRange => ({
    start: Number(start) - 1,
    end: Number(start) - 1 + (Number(count) || 2),
  });
  return [range(oldStart, oldCount), range(newStart, newCount)];
}
