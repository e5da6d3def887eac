import path from "node:path";
import { git } from "../checkout/git.ts";
import { isProtectedPath } from "../plans/protected-paths.ts";
import { refuse, UNDO } from "./tool.ts";

// A change silences a check if it adds a directive comment, or edits a file that decides what is checked.

const configFile =
  /^(eslint\.config\..*|\.eslintrc(\..*)?|\.eslintignore|eslint-suppressions\.json|[jt]sconfig(\..*)?\.json|package\.json|\.prettier(rc(\..*)?|ignore)|prettier\.config\..*|\.editorconfig)$/i;
const directive =
  /^\W*((es|ox)lint-disable|eslint-env\s|eslint\s+\S+\s*:|@ts-(ignore|expect-error|nocheck)|prettier-ignore|biome-ignore)|^\/\*\s*(globals?|exported)\s/m;

export const isDirective = (comment: string): boolean => directive.test(comment);

export const isConfigFile = (file: string): boolean => configFile.test(path.posix.basename(file));

/** Whether a fix may change this file at all. One that decides what is checked could hide a finding. */
export function isFixablePath(file: string): boolean {
  return !isProtectedPath(file) && !isConfigFile(file);
}

/** Refuses a staged line that holds a directive, even one that was only moved: it may now hide something else. */
export async function checkNoSilencing(root: string, files: readonly string[]): Promise<void> {
  if (files.length === 0) return;
  const diff = await git(root, ["diff-index", "--cached", "--patch", "--text", "HEAD", "--", ...files], {
    env: { GIT_LITERAL_PATHSPECS: "1" },
  });
  // A line that starts with a word may be inside a block comment.
  const comments = (line: string): string[] =>
    line.split(/(?=\/[/*]|<!--)/).filter((part) => /^\s*[\w@/<]/.test(part));
  const line = diff.match(/(?<=^\+).*/gm)?.find((added) => comments(added).some(isDirective));
  if (line) refuse(`The change silences a check: ${line.trim()}`, UNDO);
}
