import { groupBy } from "../../plans/group-by.ts";
import type { Diagnostic } from "../scan/result.ts";
import { Alignment } from "./alignment.ts";
import type { ChangedText } from "./changes.ts";
import type { Code, Span } from "./code.ts";

/** This many tokens in a row, the same around two findings, show that one is the other moved. */
const RUN = 12;
/** So does a shorter run that covers a line and this many tokens more. */
const CONTEXT = 3;

/** A finding in a changed file, placed among its tokens. */
interface Placed {
  finding: Diagnostic;
  /** Which change its file belongs to, under either name. */
  change: number;
  side: "before" | "after";
  alignment: Alignment;
  code: Code;
  token: number;
  extent: Span;
}

/** Messages may quote counts and line numbers. */
const wordingOf = ({ message }: Diagnostic): string => message.replace(/\d+/g, "");
const kindOf = (finding: Diagnostic): string =>
  `${finding.ruleId} ${finding.messageId ?? wordingOf(finding)}`;

/** Gives each of today's findings the one of the base that it continues, if there is one. The surest signs go first. */
export function matchFindings(
  before: readonly Diagnostic[],
  after: readonly Diagnostic[],
  changes: readonly ChangedText[],
): Map<Diagnostic, Diagnostic> {
  const [oldByFile, newByFile] = [groupBy(before, ({ file }) => file), groupBy(after, ({ file }) => file)];
  const placed = changes.flatMap(({ from = "", to = "", ...texts }, change) => {
    const findings = { before: oldByFile.get(from) ?? [], after: newByFile.get(to) ?? [] };
    oldByFile.delete(from);
    newByFile.delete(to);
    if (findings.before.length + findings.after.length === 0) return [];
    const alignment = new Alignment(texts.before, texts.after);
    return (["before", "after"] as const).flatMap((side) =>
      findings[side].map((finding): Placed => {
        const code = alignment[side];
        return {
          finding,
          change,
          side,
          alignment,
          code,
          token: code.tokenAt(finding),
          extent: code.extentOf(finding),
        };
      }),
    );
  });

  const unchanged = new Pairing([...oldByFile.values()].flat(), [...newByFile.values()].flat());
  const placeOf = (one: Diagnostic): string => `${one.file} ${one.line} ${one.column} ${kindOf(one)}`;
  unchanged.pair((one) => `${placeOf(one)} ${one.message}`);
  unchanged.pair(placeOf);

  const changed = new Pairing(
    placed.filter(({ side }) => side === "before"),
    placed.filter(({ side }) => side === "after"),
  );
  const inFile = ({ change, finding }: Placed): string => `${change} ${kindOf(finding)}`;
  const onToken = (one: Placed): string =>
    `${inFile(one)} ${one.side === "before" ? one.alignment.successorOf(one.token) : one.token}`;
  changed.pair((one) => `${onToken(one)} ${one.finding.message}`, isOnSameCode);
  changed.pair((one) => `${inFile(one)} ${one.finding.identity}`);
  for (const lead of [RUN / 2, 0, RUN / 4, (RUN * 3) / 4, RUN - 1]) {
    changed.pair(
      ({ finding, code, token }) => `${kindOf(finding)} ${code.textOf([token - lead, token - lead + RUN])}`,
      hasCodeAround,
    );
  }
  changed.pair(
    ({ finding, code, token }) => `${kindOf(finding)} ${wordingOf(finding)} ${code.tokens[token]}`,
    isMoveOf,
  );
  changed.pair(onToken, staysInPlace);
  changed.pair((one) => `${inFile(one)} ${wordingOf(one.finding)}`, isEditOf);
  changed.pair(inFile, (old, now) => old.alignment.overlap(old.extent, now.extent) > 1 / 2);

  const inChanged = [...changed.pairs].map(([now, old]) => [now.finding, old.finding] as const);
  return new Map([...unchanged.pairs, ...inChanged]);
}

const isOnSameCode = ({ alignment, extent }: Placed, now: Placed): boolean =>
  extent[1] - extent[0] === now.extent[1] - now.extent[0] && alignment.overlap(extent, now.extent) === 1;

/** A keyword alone may be matched by chance, so some of its line, or the tokens next to it, must have stayed too. */
function staysInPlace(old: Placed, now: Placed): boolean {
  const stays = (offset: number): boolean =>
    old.alignment.successorOf(old.token + offset) === now.token + offset;
  const isBlank = old.extent[0] === old.extent[1];
  return isBlank || old.alignment.overlap(old.extent, now.extent) > 1 / 2 || [-1, 1, 2].every(stays);
}

/** At the edge of a file, a run of tokens is cut short and may be empty. */
const hasCodeAround = ({ code, token }: Placed): boolean =>
  code.tokens.length >= RUN && token < code.tokens.length;

const isEditOf = ({ alignment, extent }: Placed, now: Placed): boolean =>
  alignment.overlap(extent, now.extent) >= 1 / 3 || alignment.isRewrittenAs(extent, now.extent);

const lineOf = ({ code, finding: { line, column } }: Placed): Span => code.extentOf({ line, column });

/** A line that was fixed where it stood has not moved, though an equal one may be new elsewhere. */
const hasLeftOrArrived = (one: Placed): boolean => one.alignment.keptShare(one.side, lineOf(one)) <= 1 / 2;

function isMoveOf(old: Placed, now: Placed): boolean {
  const reach = (step: number): number => {
    let count = 0;
    for (let offset = step; count < RUN; offset += step, count++) {
      const token = old.code.tokens[old.token + offset];
      if (token === undefined || token !== now.code.tokens[now.token + offset]) break;
    }
    return count;
  };
  const [back, on] = [reach(-1), reach(1)];
  const [start, end] = lineOf(old);
  if (old.token - back > start || old.token + on < end - 1) return false;
  return back + 1 + on >= end - start + CONTEXT || (hasLeftOrArrived(old) && hasLeftOrArrived(now));
}

/** Pairs new items with old ones, each at most once, in rounds. */
class Pairing<Item> {
  readonly pairs = new Map<Item, Item>();
  readonly #olds: Set<Item>;
  readonly #news: Set<Item>;

  constructor(olds: readonly Item[], news: readonly Item[]) {
    [this.#olds, this.#news] = [new Set(olds), new Set(news)];
  }

  /** Pairs those that are still single, have the same key, and fit. An item without a key sits the round out. */
  pair(
    keyOf: (item: Item) => string | undefined,
    fits: (old: Item, now: Item) => boolean = () => true,
  ): void {
    if (this.#news.size === 0) return;
    const candidates = groupBy(this.#olds, keyOf);
    candidates.delete(undefined);
    for (const now of this.#news) {
      const group = candidates.get(keyOf(now)) ?? [];
      const index = group.findIndex((old) => fits(old, now));
      const [old] = index < 0 ? [] : group.splice(index, 1);
      if (old === undefined) continue;
      this.pairs.set(now, old);
      this.#olds.delete(old);
      this.#news.delete(now);
    }
  }
}
