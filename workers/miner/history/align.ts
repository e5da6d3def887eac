import type { Node } from "../rule/helpers.ts";
import { wordsOf } from "../syntax/parse.ts";
import { overlap } from "./signatures.ts";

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
  const isSame = (a?: Node, b?: Node): boolean =>
    a !== undefined && b !== undefined && oldText(a) === newText(b);
  let [start, end] = [0, 0];
  while (isSame(before[start], after[start])) start++;
  while (
    start + end < Math.min(before.length, after.length) &&
    isSame(before.at(-1 - end), after.at(-1 - end))
  )
    end++;
  const middle = (nodes: Node[]): Node[] => nodes.slice(start, nodes.length - end);
  const { pairs, added } = alignChanged(middle(before), middle(after), oldText, newText);
  return {
    pairs: [
      ...zip(before.slice(0, start), after),
      ...pairs,
      ...zip(before.slice(before.length - end), after.slice(after.length - end)),
    ],
    added,
  };
}

export const zip = (before: Node[], after: Node[]): [Node, Node][] =>
  before.map((node, index) => [node, after[index] ?? node]);

function alignChanged(before: Node[], after: Node[], oldText: TextOf, newText: TextOf): Alignment {
  if (before.length === 1 && after.length === 1) return { pairs: zip(before, after), added: [] };
  const [oldTexts, newTexts] = [before.map(oldText), after.map(newText)];
  const [wasThere, isThere] = [new Set(oldTexts), new Set(newTexts)];
  const newWords: Set<string>[] = [];
  const pairs: [Node, Node][] = [];
  const paired = new Set<Node>();
  let cursor = 0;

  const counterpart = (text: string, remaining: number): number => {
    const end = Math.min(after.length, cursor + WINDOW);
    // If both lists have equally many nodes left, an identical node further on is a copy, not this node moved.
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
