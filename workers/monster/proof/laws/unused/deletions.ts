import type { TSESTree } from "@typescript-eslint/utils";
import { isDirective } from "../../../../silencing.ts";
import type { Edit } from "../../../../text-edits.ts";
import type { LintedFile } from "../../linted-file.ts";

/** A deletion's edits, or why there are none. */
export type Deletion = Edit[] | string;

/** Deletes a statement with its lines and its own comments, and leaves no double blank line. */
export function deleteStatement(node: TSESTree.Node, { code, text }: LintedFile): Deletion {
  const siblings =
    node.parent?.type === "SwitchCase"
      ? node.parent.consequent
      : (node.parent as TSESTree.BlockStatement).body;
  if (!code || !Array.isArray(siblings) || (siblings.length === 1 && node.parent?.type !== "Program"))
    return "its block would be left empty";
  // Without semicolons, one that starts the next line guards that line.
  const [final, beforeFinal] = [code.getLastToken(node), code.getLastToken(node, 1)];
  const last =
    final?.value === ";" && beforeFinal && beforeFinal.loc.end.line < final.loc.start.line
      ? beforeFinal
      : (final ?? node);
  const [before, next] = [code.getTokenBefore(node), code.getTokenAfter(last)];
  if (
    next &&
    !next.value.startsWith("</script") &&
    (next.type === "String" || (/^[([`+\-/<]/.test(next.value) && before && !/^[;{]$/.test(before.value)))
  )
    return "the next statement would join the one before it";

  const trailing = code.getCommentsAfter(last).findLast(({ loc }) => loc.start.line === last.loc.end.line);
  let [start, end] = [node.range[0], (trailing ?? last).range[1]];
  const restOfLine = /[ \t]*(\r?\n|$)/y;
  restOfLine.lastIndex = end;
  const ownsLines = before?.loc.end.line !== node.loc.start.line && restOfLine.test(text);
  if (!ownsLines) {
    if (next?.loc.start.line === last.loc.end.line) return [{ range: [start, next.range[0]], text: "" }];
    return [
      {
        range: [before && !code.commentsExistBetween(before, node) ? before.range[1] : start, last.range[1]],
        text: "",
      },
    ];
  }

  end = restOfLine.lastIndex;
  const blankAfter = /^([ \t]*\r?\n)+/.exec(text.slice(end, end + 200))?.[0].length ?? 0;
  const closes = /^\s*(\}|<\/script|$)/.test(text.slice(end, end + 200));
  const above = ownComments(node, before, blankAfter > 0 || closes, code);
  const adjacent = code
    .getCommentsBefore(node)
    .filter(({ loc }) => loc.end.line === node.loc.start.line - 1 && loc.start.line !== before?.loc.end.line);
  if ([...above, ...adjacent, trailing].some((comment) => keepsOnPurpose.test(comment?.value ?? "")))
    return "a comment says that it is kept for later";
  start = text.lastIndexOf("\n", (above[0] ?? node).range[0]) + 1;
  const blankBefore =
    /(?<=\n)([ \t]*\r?\n)+$/.exec(text.slice(Math.max(0, start - 200), start))?.[0].length ?? 0;
  const opens = start === 0 || /(\{|<script\b[^>]*>)\s*$/.test(text.slice(Math.max(0, start - 200), start));
  if (blankAfter > 0 && (blankBefore > 0 || opens)) end += blankAfter;
  else if (closes) start -= blankBefore;
  return [{ range: [start, end], text: "" }];
}

const keepsOnPurpose = /\b(TODO|FIXME)\b|^\W*(keep|kept|reserved)\b|\bfor (later|future)\b/i;

/** It declares a type of its own, or is ruled like a heading. */
const standsApart = /@(typedef|callback)\b|[=─━#~-]{3}|\*{4}/;

/** The comments right above a statement. One above a run of statements is taken for a heading. */
function ownComments(
  node: TSESTree.Node,
  before: TSESTree.Token | null,
  standsAlone: boolean,
  code: NonNullable<LintedFile["code"]>,
): TSESTree.Comment[] {
  const own: TSESTree.Comment[] = [];
  for (const comment of code.getCommentsBefore(node).toReversed()) {
    const isAttached =
      comment.loc.end.line === (own[0] ?? node).loc.start.line - 1 &&
      comment.loc.start.line !== before?.loc.end.line;
    const isForNextLine = /disable-next-line|@ts-(ignore|expect-error)|prettier-ignore/.test(comment.value);
    const describes =
      before &&
      !isDirective(comment.value) &&
      (node.type === "ImportDeclaration"
        ? own.length === 0 && isHeading(comment, code) && (standsAlone || endsKind(node))
        : standsAlone || comment.value.startsWith("*"));
    if (!isAttached || !(isForNextLine || describes) || standsApart.test(comment.value)) break;
    own.unshift(comment);
  }
  return own;
}

/** One line of plain words, and so neither code that is commented out nor the end of a longer note. */
function isHeading(comment: TSESTree.Comment, code: NonNullable<LintedFile["code"]>): boolean {
  const above = code.getCommentsBefore(comment).at(-1);
  const goesOn =
    above?.loc.end.line === comment.loc.start.line - 1 &&
    code.getTokenBefore(above)?.loc.end.line !== above.loc.start.line;
  return !goesOn && /^[\p{L} ]+$/u.test(comment.value);
}

/** A heading of the repository's own modules does not describe a package, nor the other way round. */
function endsKind(node: TSESTree.ImportDeclaration): boolean {
  const { body } = node.parent as TSESTree.Program;
  const next = body[body.indexOf(node) + 1];
  const isOwn = ({ source }: TSESTree.ImportDeclaration): boolean => /^([.~#]|@\/)/.test(source.value);
  return next?.type === "ImportDeclaration" && isOwn(next) !== isOwn(node);
}

/** Deletes items of a comma-separated list, of which at least one stays. */
export function deleteItems(
  all: readonly TSESTree.Node[],
  unwanted: ReadonlySet<TSESTree.Node>,
  file: LintedFile,
): Deletion {
  const { code, text } = file;
  const edits: Edit[] = [];
  const lone = onOneLine(all, unwanted, file);
  if (lone) return [lone];
  for (const [index, first] of all.entries()) {
    const previous = all[index - 1];
    if (!unwanted.has(first) || (previous && unwanted.has(previous))) continue;
    const next = all.slice(index).find((item) => !unwanted.has(item));
    const last = all[(next ? all.indexOf(next) : all.length) - 1] ?? first;
    const endsLine =
      next && previous?.loc.end.line === first.loc.start.line && next.loc.start.line > last.loc.end.line;
    let range: Edit["range"] =
      next && !endsLine
        ? [first.range[0], next.range[0]]
        : [previous?.range[1] ?? first.range[0], last.range[1]];
    const lines = /[ \t]*,[ \t]*(\/\/.*)?\r?\n/y;
    lines.lastIndex = last.range[1];
    const lineStart = text.lastIndexOf("\n", first.range[0]) + 1;
    const ownsLines = text.slice(lineStart, first.range[0]).trim() === "" && lines.test(text);
    if (ownsLines) range = [lineStart, lines.lastIndex];
    const gaps = ownsLines ? "" : text.slice(range[0], first.range[0]) + text.slice(last.range[1], range[1]);
    const comments =
      code?.getCommentsBefore(first).filter(({ loc }) => loc.start.line !== previous?.loc.end.line) ?? [];
    if (/[^\s,]/.test(gaps) || comments.length > 0) return "a comment or a bracket is in the way";
    edits.push({ range, text: "" });
  }
  return edits;
}

/** Braces that are left with one name go back onto one line. */
function onOneLine(
  all: readonly TSESTree.Node[],
  unwanted: ReadonlySet<TSESTree.Node>,
  file: LintedFile,
): Edit | undefined {
  const [kept, ...others] = all.filter((item) => !unwanted.has(item));
  const [first, last] = [all[0], all.at(-1)];
  if (!kept || !first || !last || others.length > 0 || !/^(ImportSpecifier|Property)$/.test(kept.type))
    return undefined;
  const [open, close] = [
    file.code?.getTokenBefore(first),
    file.code?.getTokenAfter(last, ({ value }) => value !== ","),
  ];
  if (
    !open ||
    !close ||
    open.loc.start.line === close.loc.end.line ||
    file.code?.commentsExistBetween(open, close)
  )
    return undefined;
  const name = file.text.slice(...kept.range);
  return /^[\w$ :]{1,40}$/.test(name)
    ? { range: [open.range[1], close.range[0]], text: ` ${name} ` }
    : undefined;
}
