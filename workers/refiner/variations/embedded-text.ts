import { rangeOf } from "../runner/trial.ts";
import { covers, insert, is, replace, width, type Range } from "../syntax/nodes.ts";
import type { BaseExample } from "./base-example.ts";
import type { Variation } from "./variation.ts";

// Some rules read another language: a template, a comment, a pattern or the inside of a string. We have no
// grammar for it, so its text is varied by words and brackets, with the rule's other examples as the vocabulary.

interface Piece {
  range: Range;
  text: string;
}

const MOST_PIECES = 16;
const MOST_DONORS = 60;

const PHRASE = /(?:\{\{[^{}]*\}\}|\{[^{}\n]*\}|\([^()\n]*\)|"[^"\n]*"|[^\s<>{}()"/*])+/g;
const PATTERN_ATOM =
  /(?:\\[pPuk][{<][^}>]*[}>]|\\.|\[(?:\\.|[^\]])*\]|\([^()]*\)|[^()|])(?:[*+?]\??|\{[\d,]+\}\??)?/g;
const BRACKETED = /(?<=[{(["])[^{}()[\]"\n]+(?=[})\]"])/g;
const WORD = /[a-z]\w*/gi;

const isPattern = ({ target }: BaseExample): boolean => is(target, "Literal") && "regex" in target;

/** Where the rule reports. In valid code, that is the last comment, if comments are what it reports. */
function focusOf(base: BaseExample): Range {
  const { trial, source, others, target } = base;
  const [report] = trial.reports;
  if (report) return rangeOf(source, report);
  const readsComments = others.some((other) => other.reported && commentIn(other));
  return ((readsComments ? source.getAllComments().at(-1) : undefined) ?? target).range;
}

function commentIn(base: BaseExample): { type: string; range: Range } | undefined {
  const [from] = focusOf(base);
  // A report that gives only a line starts before an indented comment.
  const start = from + Math.max(base.source.text.slice(from).search(/\S/), 0);
  return base.source.getAllComments().find(({ range }) => covers(range, [start, start + 1]));
}

/** The text in another language that the example is about. */
function regionOf(base: BaseExample): Range | undefined {
  const { source, target } = base;
  if (base.trial.isInTemplate(target.range)) return [0, source.text.length];
  const comment = commentIn(base);
  if (comment) return [comment.range[0] + 2, comment.range[1] - (comment.type === "Block" ? 2 : 0)];
  if (isPattern(base)) return [target.range[0] + 1, source.text.lastIndexOf("/", target.range[1] - 1)];
  const isInside =
    is(target, "Literal", "TemplateElement") && width({ range: focusOf(base) }) < width(target) - 2;
  return isInside ? [target.range[0] + 1, target.range[1] - 1] : undefined;
}

/** The matches in the region, those nearest to the report first. */
function piecesOf(base: BaseExample, pattern = isPattern(base) ? PATTERN_ATOM : PHRASE): Piece[] {
  const region = regionOf(base);
  if (!region) return [];
  const [from, to] = focusOf(base);
  const distance = ({ range }: Piece): number => Math.max(from - range[1], range[0] - to, 0);
  return [...base.text({ range: region }).matchAll(pattern)]
    .map(({ 0: text, index }): Piece => ({
      text,
      range: [region[0] + index, region[0] + index + text.length],
    }))
    .sort((a, b) => distance(a) - distance(b))
    .slice(0, MOST_PIECES);
}

const lessText: Variation = {
  name: "less-text",
  turns: 8,
  rare: true,
  *vary(base) {
    for (const pattern of [undefined, BRACKETED, /\n.+/g])
      for (const piece of piecesOf(base, pattern)) yield { edits: [replace(piece, "")] };
  },
};

const splicedText: Variation = {
  name: "spliced-text",
  turns: 16,
  rare: true,
  checks: ["changed-pattern"],
  *vary(base) {
    const pieces = piecesOf(base);
    if (pieces.length === 0) return;
    const texts = [...base.others, base].flatMap((other) => piecesOf(other).map(({ text }) => text));
    const gap = isPattern(base) ? "" : " ";
    for (const [index, text] of [...new Set(texts)].slice(0, MOST_DONORS).entries()) {
      const piece = pieces[index % pieces.length] as Piece;
      // A tag takes the place of a tag, and a type that of a type.
      const alike = pieces.find((each) => each.text[0] === text[0] && each.text !== text) ?? piece;
      yield { edits: [replace(alike, text)] };
      yield { edits: [insert(piece.range[1], gap + text)] };
      yield { edits: [insert(piece.range[0], text + gap)] };
    }
  },
};

const otherText: Variation = {
  name: "other-text",
  turns: 8,
  rare: true,
  *vary(base) {
    if (!regionOf(base)) return;
    for (const piece of piecesOf(base, /<([\w.:-]+)[^<>]*\/>/g)) {
      const name = /[\w.:-]+/.exec(piece.text)?.[0];
      yield { edits: [replace(piece, `${piece.text.slice(0, -2)}>text</${name}>`)], rare: false };
    }
    for (const piece of piecesOf(base, /\n.+/g)) yield { edits: [insert(piece.range[1], piece.text)] };
    for (const piece of piecesOf(base, /(?<=[^\s*]) /g)) yield { edits: [replace(piece, "\n")] };
    for (const piece of piecesOf(base, /\s*\n[\s*]*/g)) yield { edits: [replace(piece, " ")] };
    for (const word of isPattern(base) ? [] : ["a-b", "a.b", "constructor", "1"])
      for (const piece of piecesOf(base, WORD))
        yield { edits: [replace(piece, word)], isMistake: !word.startsWith("a") };
  },
};

/** A fix that copies a phrase has no reason to drop the one after it. */
const moreText: Variation = {
  name: "more-text",
  turns: 2,
  rare: true,
  checks: ["lossy-fix"],
  *vary(base) {
    const edit = base.trial.autofix?.edit;
    for (const { range, text } of edit && !isPattern(base) ? piecesOf(base, /[^\s<>{}()/*]+/g) : []) {
      if (!edit || !covers(edit.range, range) || !edit.text.includes(text)) continue;
      for (const more of [" extra", ' extra="a"']) yield { edits: [insert(range[1], more)] };
    }
  },
};

/** In a pattern, these characters take their meaning from their neighbours, which a fix may change. */
const patternNeighbour: Variation = {
  name: "pattern-neighbour",
  turns: 8,
  rare: true,
  checks: ["changed-pattern"],
  *vary(base) {
    for (const { range } of isPattern(base) && base.trial.autofix ? piecesOf(base, /\\.|./g) : [])
      for (const text of ["-", "-z", "^", "$", "1"]) yield { edits: [insert(range[1], text)] };
  },
};

export const embeddedTexts: Variation[] = [lessText, splicedText, otherText, moreText, patternNeighbour].map(
  (each) => ({
    ...each,
    suitsTemplates: true,
  }),
);
