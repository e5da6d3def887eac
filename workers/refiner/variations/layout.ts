import {
  childrenOf,
  covers,
  insert,
  isStatement,
  nodesOf,
  replace,
  roleOf,
  type Edit,
  type Node,
} from "../syntax/nodes.ts";
import type { BaseExample } from "./base-example.ts";
import { sameVerdict, type Variation } from "./variation.ts";

const MOST_GAPS = 24;

/** The offsets between tokens in and around the target, those where people do write comments first. */
function gapsIn(
  { source, target, statement, trial }: BaseExample,
  endsLine: boolean,
): { offset: number; rank: number; isNatural: boolean }[] {
  const fixed = trial.fixes[0]?.edit.range ?? target.range;
  const tokens = source.getTokens(statement ?? target);
  const gaps = tokens.slice(1).flatMap((next, index) => {
    const previous = tokens[index];
    if (!previous || [previous, next].some(({ type }) => type.startsWith("JSX"))) return [];
    const offset = next.range[0];
    // Only a comment that ends its line is written inside a chain.
    const isNatural =
      /^([,({[=]|=>|&&|\|\|)$/.test(previous.value) ||
      /^[)}\]?]$/.test(next.value) ||
      (endsLine && /^\??\.$/.test(next.value));
    return [{ offset, isNatural, rank: (covers(fixed, [offset, offset]) ? 0 : 2) + (isNatural ? 0 : 1) }];
  });
  return gaps.sort((a, b) => a.rank - b.rank);
}

const inEachGap = (text: string): Variation["vary"] =>
  function* (base) {
    for (const { offset, isNatural } of gapsIn(base, text.endsWith("\n")).slice(
      0,
      base.reported ? MOST_GAPS : 2,
    ))
      yield { edits: [insert(offset, text)], rare: !isNatural };
  };

const blockComment: Variation = {
  name: "comment",
  // A rule may stay silent where its fix would lose the comment.
  checks: ["extra-report"],
  reason: "A comment changes nothing.",
  vary: inEachGap("/* keep */ "),
  undo: (node, source) =>
    node.parent ? undefined : source.getAllComments().map((comment) => replace(comment, " ")),
};

// A line break can end a statement, so these promise no verdict.
const lineComment: Variation = { name: "line-comment", turns: 2, vary: inEachGap("// keep\n") };
export const lineBreak: Variation = { name: "line-break", vary: inEachGap("\n") };

const commentAround: Variation = {
  name: "comment",
  *vary({ statement, target, source }) {
    for (const { range } of [statement ?? target, target]) {
      yield { edits: [insert(range[0], "/** keep */ ")] };
      // People write one at the end of a line, after its comma or semicolon.
      const [punctuation] = /^[,;]?(?=[ \t]*(\r?\n|$))/.exec(source.text.slice(range[1])) ?? [];
      yield {
        edits: [insert(range[1] + (punctuation?.length ?? 0), " // keep\n")],
        rare: punctuation === undefined,
      };
    }
  },
};

const noSpaces: Variation = {
  name: "no-spaces",
  rare: true,
  *vary({ source, values }) {
    const { tokens } = source.ast;
    const squeezed = tokens.slice(1).flatMap((next, index): Edit[] => {
      const previous = tokens[index];
      const needsSpace = !previous || /^(\w\w|\+\+|--)$/.test(`${previous.value.at(-1)}${next.value[0]}`);
      return needsSpace || previous.loc.end.line !== next.loc.start.line
        ? []
        : [{ range: [previous.range[1], next.range[0]], text: "" }];
    });
    yield { edits: squeezed };
    for (const node of values) {
      const keyword = source.getTokenBefore(node);
      if (keyword?.type === "Keyword")
        yield { edits: [{ range: [keyword.range[1], node.range[1]], text: `(${source.getText(node)})` }] };
    }
  },
};

const noSemicolons: Variation = {
  name: "no-semicolons",
  *vary({ source }) {
    const ends = nodesOf(source)
      .filter(isStatement)
      .flatMap((node) => source.getLastToken(node) ?? []);
    const semicolons = [...new Set(ends)].filter(({ value }) => value === ";");
    const isLastOnLine = (token: (typeof ends)[number]): boolean =>
      /^[ \t]*(\r?\n|\}|$)/.test(source.text.slice(token.range[1]));
    yield { edits: semicolons.map((token) => replace(token, isLastOnLine(token) ? "" : "\n")) };
  },
};

const isList = ({ type }: Node): boolean => /^(Call|New|Array|Object)(Expression|Pattern)$/.test(type);

const trailingComma: Variation = {
  name: "trailing-comma",
  checks: sameVerdict,
  reason: "A trailing comma changes nothing.",
  *vary({ sites, source }) {
    for (const node of sites) {
      if (!isList(node)) continue;
      const [last] = source.getLastTokens(node, 2);
      const [first] = childrenOf(source, node).filter(
        (child) => !/^(callee|typeArguments)$/.test(roleOf(child)),
      );
      if (!first || !last || last.value === ",") continue;
      // A formatter writes one where it breaks a list over lines.
      const broken = (comma: string): Edit[] => [
        insert(first.range[0], "\n  "),
        insert(last.range[1], `${comma}\n`),
      ];
      yield { edits: broken(","), control: broken("") };
    }
  },
  undo(node, source) {
    const [last] = isList(node) ? source.getLastTokens(node, 2) : [];
    return last?.value === "," ? [replace(last, "")] : undefined;
  },
};

const windowsLineEnds: Variation = {
  name: "crlf",
  *vary({ source }) {
    yield { edits: [{ range: [0, source.text.length], text: `${source.text}\n`.replace(/\r?\n/g, "\r\n") }] };
  },
};

export const layouts: Variation[] = [
  blockComment,
  lineComment,
  lineBreak,
  commentAround,
  noSpaces,
  noSemicolons,
  trailingComma,
  windowsLineEnds,
];
