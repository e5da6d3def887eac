import type { Node } from "../rule/helpers.ts";
import { wordsOf } from "../syntax/parse.ts";

export interface Alignment {
  /** Nodes that are the same code, or probably an edit of it. */
  pairs: [before: Node, after: Node][];
  added: Node[];
}

type TextOf = (node: Node) => string;

/** How far ahead a changed node's counterpart is looked for. */
const WINDOW = 40;
const LEAST_LIKENESS = 0.4;

/** Pairs two versions of a list of nodes, in order. */
export function align(before: Node[], after: Node[], oldText: TextOf, newText: TextOf): Alignment {
  const [oldTexts, newTexts] = [before.map(oldText), after.map(newText)];
  const [wasThere, isThere] = [new Set(oldTexts), new Set(newTexts)];
  const newWords: Set<string>[] = [];
  const pairs: [Node, Node][] = [];
  const paired = new Set<Node>();
  let cursor = 0;

  const counterpart = (text: string, remaining: number): number => {
    const end = Math.min(after.length, cursor + WINDOW);
    // With as many left on each side, an unchanged node further on is a repeat and not this one.
    const isInStep = remaining === after.length - cursor;
    if (isThere.has(text)) {
      const same = newTexts.indexOf(text, cursor);
      if (same === cursor || (same !== -1 && !isInStep)) return same;
    }
    const words = openingWords(text);
    let best = { index: -1, likeness: LEAST_LIKENESS };
    for (let index = cursor; index < end; index++) {
      const other = newTexts[index] ?? "";
      if (wasThere.has(other)) continue;
      const likeness = overlap(words, (newWords[index] ??= openingWords(other))) - (index - cursor) * 0.02;
      if (likeness > best.likeness) best = { index, likeness };
    }
    return best.index === -1 && isInStep && !wasThere.has(newTexts[cursor] ?? "") ? cursor : best.index;
  };

  for (const [position, node] of before.entries()) {
    const index = counterpart(oldTexts[position] ?? "", before.length - position);
    const match = after[index];
    if (!match) continue;
    pairs.push([node, match]);
    paired.add(match);
    cursor = index + 1;
  }
  return { pairs, added: after.filter((node) => !paired.has(node)) };
}

const openingWords = (text: string): Set<string> => new Set(wordsOf(text.slice(0, 160)));

function overlap(a: Set<string>, b: Set<string>): number {
  let shared = 0;
  for (const word of a) if (b.has(word)) shared++;
  return (2 * shared) / (a.size + b.size || 1);
}
