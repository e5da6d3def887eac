import { diffArrays } from "diff";
import { Code, type Span } from "./code.ts";

/** A diff takes time by the square of its edits. Beyond this many, a stretch counts as rewritten. */
const MOST_EDITS = 1500;
/** A few lines that give way to as many others are edits of them, however little is left. */
const MOST_REWRITTEN_LINES = 3;

const keyword =
  /^(var|let|const|function|return|if|else|for|while|new|await|async|import|export|from|as|any|this|class|type)$/;

/** The pieces of a stretch of code that one round of diffing compares. */
type Pieces = (code: Code, span: Span) => Span[];

const tokensIn: Pieces = (_, [start, end]) =>
  Array.from({ length: end - start }, (_, offset) => [start + offset, start + offset + 1]);
const linesIn: Pieces = (code) => code.lines.filter(([start, end]) => end > start);
const namesIn: Pieces = (code, span) =>
  tokensIn(code, span).filter(
    (one) => /^[\p{L}_$]/u.test(code.textOf(one)) && !keyword.test(code.textOf(one)),
  );

/** Which tokens of a file outlive a change. Whole lines are matched first, then names, and then the rest. */
export class Alignment {
  readonly before: Code;
  readonly after: Code;
  /** Each old token's new index, or -1. The end of the text counts as a token. */
  readonly #successors: Int32Array;
  /** For each index, how many of the tokens before it are in both texts. */
  readonly #keptBefore: Int32Array;
  readonly #keptAfter: Int32Array;
  /** The first token of each line that was rewritten in place, to that of its replacement. */
  readonly #rewritten = new Map<number, number>();

  constructor(before: string, after: string) {
    [this.before, this.after] = [new Code(before), new Code(after)];
    const [oldLength, newLength] = [this.before.tokens.length, this.after.tokens.length];
    this.#successors = new Int32Array(oldLength + 1).fill(-1);
    this.#align([0, oldLength], [0, newLength], [linesIn, namesIn, tokensIn]);
    [this.#keptBefore, this.#keptAfter] = [new Int32Array(oldLength + 1), new Int32Array(newLength + 1)];
    this.#successors.forEach((successor, index) => {
      if (successor >= 0) this.#keptBefore[index + 1] = this.#keptAfter[successor + 1] = 1;
    });
    for (const kept of [this.#keptBefore, this.#keptAfter])
      kept.forEach((count, index) => (kept[index] = count + (kept[index - 1] ?? 0)));
    this.#successors[oldLength] = newLength;
  }

  successorOf(token: number): number {
    return this.#successors[token] ?? -1;
  }

  isRewrittenAs([oldStart]: Span, [newStart]: Span): boolean {
    return this.#rewritten.get(oldStart) === newStart;
  }

  /** The share of the shorter span that lives on from the old one into the new one. */
  overlap(old: Span, now: Span): number {
    const [[oldFirst, oldLast], [newFirst, newLast]] = [
      ranks(this.#keptBefore, old),
      ranks(this.#keptAfter, now),
    ];
    const common = Math.min(oldLast, newLast) - Math.max(oldFirst, newFirst);
    return Math.max(0, common) / Math.max(1, Math.min(old[1] - old[0], now[1] - now[0]));
  }

  /** The share of a span's tokens that the other text has too. */
  keptShare(side: "before" | "after", span: Span): number {
    const [first, last] = ranks(side === "before" ? this.#keptBefore : this.#keptAfter, span);
    return (last - first) / Math.max(1, span[1] - span[0]);
  }

  #align(old: Span, now: Span, [piecesOf, ...finer]: Pieces[]): void {
    if (!piecesOf || old[0] === old[1] || now[0] === now[1]) return;
    const [olds, news] = [piecesOf(this.before, old), piecesOf(this.after, now)];
    const [oldTexts, newTexts] = [
      olds.map((one) => this.before.textOf(one)),
      news.map((one) => this.after.textOf(one)),
    ];
    let [oldStart, newStart, oldNext, newNext] = [old[0], now[0], 0, 0];
    for (const [oldIndex, newIndex] of [
      ...commonPairs(oldTexts, newTexts),
      [olds.length, news.length] as const,
    ]) {
      const [from, to] = [olds[oldIndex] ?? [old[1], old[1]], news[newIndex] ?? [now[1], now[1]]] as [
        Span,
        Span,
      ];
      const count = oldIndex - oldNext;
      if (piecesOf === linesIn && count === newIndex - newNext && count <= MOST_REWRITTEN_LINES) {
        for (let line = 0; line < count; line++)
          this.#rewritten.set(olds[oldNext + line]?.[0] ?? -1, news[newNext + line]?.[0] ?? -1);
      }
      this.#align([oldStart, from[0]], [newStart, to[0]], finer);
      for (let token = from[0]; token < from[1] && to[0] + token - from[0] < to[1]; token++)
        this.#successors[token] = to[0] + token - from[0];
      [oldStart, newStart, oldNext, newNext] = [from[1], to[1], oldIndex + 1, newIndex + 1];
    }
  }
}

/** Kept tokens are in the same order in both texts, so a span of either holds a run of their ranks. */
const ranks = (kept: Int32Array, [start, end]: Span): Span => [kept[start] ?? 0, kept[end] ?? 0];

/** The indexes of a longest common subsequence. What only one side has is set aside first, which saves edits. */
function commonPairs(old: readonly string[], now: readonly string[]): [number, number][] {
  const alsoIn = (these: readonly string[], those: ReadonlySet<string>): number[] =>
    these.flatMap((text, index) => (those.has(text) ? index : []));
  const [olds, news] = [alsoIn(old, new Set(now)), alsoIn(now, new Set(old))];
  const parts = diffArrays(
    olds.map((index) => old[index]),
    news.map((index) => now[index]),
    { maxEditLength: MOST_EDITS },
  );
  const pairs: [number, number][] = [];
  let [oldAt, newAt] = [0, 0];
  for (const { added, removed, count } of parts ?? []) {
    for (let offset = 0; offset < count && !added && !removed; offset++)
      pairs.push([olds[oldAt + offset] ?? 0, news[newAt + offset] ?? 0]);
    if (!added) oldAt += count;
    if (!removed) newAt += count;
  }
  return pairs;
}
