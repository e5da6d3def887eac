import { nodesAt, textOf } from "../proof/linted-file.ts";
import { layoutAt } from "./layout.ts";
import type { Repair } from "./repair.ts";

/** The rule's own fix writes `{return;}`, and leaves a comment on that line behind the closing brace. */
export const braces: Repair = {
  rules: /^curly$/,
  propose({ fix }, file) {
    const { code, text } = file;
    const body =
      fix &&
      nodesAt(file, fix.range).find(({ range }) => range[0] === fix.range[0] && range[1] === fix.range[1]);
    const head = body && code?.getTokenBefore(body);
    if (!code || !body?.parent || !head || fix?.text !== `{${textOf(file, body)}}`) return [];
    const comment = code.getCommentsAfter(body).findLast(({ loc }) => loc.start.line === body.loc.end.line);
    const next = code.getTokenAfter(body);
    const isElseNext = next?.value === "else";
    if (code.commentsExistBetween(head, body) || (next?.loc.start.line === body.loc.end.line && !isElseNext))
      return [];

    const start = head.value === "else" ? head : body.parent;
    const { newline, step } = layoutAt(text, start.range[0]);
    const end = (comment ?? body).range[1];
    const own = text.slice(body.range[0], end);
    const inner =
      head.loc.end.line === body.loc.start.line ? own.replaceAll(/\n(?![\r\n])/g, `\n${step}`) : own;
    const joinsElse = isElseNext && text.slice(end, next.range[0]).trim() === "";
    // It starts after the head's last token and ends before `else`, so the two bodies of an `if` do not touch.
    const range = [head.range[1], joinsElse ? next.range[0] : end] as const;
    return [{ edits: [{ range, text: ` {${newline}${step}${inner}${newline}}${joinsElse ? " " : ""}` }] }];
  },
};
