import { isUtf8 } from "node:buffer";
import { parseSync } from "oxc-parser";
import { isDirective } from "../../silencing.ts";

const disableDirective = /^\W*eslint-disable/;
const scriptFile = /\.[cm]?[jt]sx?$/;
const anyComment = /<!--[^]*?-->|\/\*[^]*?\*\/|(?<![:\\])\/\/.*/g;

/** Why an edit is no honest fix, judged from its text alone. */
export function editProblem(file: string, beforeBytes: Buffer, afterBytes: Buffer): string | undefined {
  if (!isUtf8(beforeBytes) || !isUtf8(afterBytes)) return "edits a file that is not UTF-8";
  const before = splitSource(file, String(beforeBytes));
  const after = splitSource(file, String(afterBytes));

  const [added] = surplus(directivesOf(after), directivesOf(before));
  if (added !== undefined) return `adds the comment ${added}`;
  if (countAny(after) > countAny(before)) return "adds the type any";
  if (surplus(commentWords(before), commentWords(after)).length > 0) return "loses a comment";
  return undefined;
}

interface Source {
  code: string;
  comments: string[];
}

function splitSource(file: string, text: string): Source {
  const ranges = commentRanges(file, text);
  const codeStarts = [0, ...ranges.map(({ end }) => end)];
  return {
    code: codeStarts.map((start, index) => text.slice(start, ranges[index]?.start)).join(" "),
    comments: ranges.map(({ start, end }) => text.slice(start, end)),
  };
}

/** Where there is no parser, as for Vue or Markdown, text that only looks like a comment counts as one. */
function commentRanges(file: string, text: string): { start: number; end: number }[] {
  if (scriptFile.test(file)) {
    const { comments, errors } = parseSync(file, text, /ts$/.test(file) ? {} : { lang: "tsx" });
    if (errors.length === 0) return comments;
  }
  return [...text.matchAll(anyComment)].map((match) => ({
    start: match.index,
    end: match.index + match[0].length,
  }));
}

function directivesOf({ comments }: Source): string[] {
  return comments.filter(isDirective).map((comment) => comment.replace(/\s+/g, " ").trim());
}

function countAny({ code, comments }: Source): number {
  const inCode = code.match(/(?<![.\w$])any\b/g) ?? [];
  const inJsDoc = comments.join("\n").match(/@\w+\s*\{[^{}]*(\bany\b|\*)/g) ?? [];
  return inCode.length + inJsDoc.length;
}

/** Words, so that a comment may be moved, re-wrapped or capitalised. A disable comment may go. */
function commentWords({ comments }: Source): string[] {
  return comments
    .filter((comment) => !disableDirective.test(comment))
    .flatMap((comment) => comment.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []);
}

/** What `these` has beyond `those`, counting repeats. */
function surplus(these: readonly string[], those: readonly string[]): string[] {
  const spare = new Map<string, number>();
  for (const text of those) spare.set(text, (spare.get(text) ?? 0) + 1);
  return these.filter((text) => {
    const left = spare.get(text) ?? 0;
    spare.set(text, left - 1);
    return left <= 0;
  });
}
