// What a convention's edits have in common can be seen without parsing: the same words go and come, since
// all that stands in a hole is on both sides. Only files with a signature that recurs are worth parsing.

const token = /[\p{ID_Start}_$][\p{ID_Continue}$]*|[=!]==?|[<>]=|&&|\|\||\.\.\.|[!+]/gu;
const incidental = new Set(["var", "let", "const", "function", "async", "return"]);
const isComment = /^\s*(\/\/|\/?\*|$)/;
const isResultCheck = /^\s*if \((!\s*\w+(\.\w+)?\)|\w+(\.\w+)? (?:[=!]==?|[<>]=?) (null|undefined|-?\d+)\))/;

const MOST_CHANGED_WORDS = 10;
/** How many added lines are tried as the counterpart of a removed one. */
const WINDOW = 12;

const wordsIn = (code: string): Set<string> =>
  new Set(code.match(token)?.filter((word) => !incidental.has(word)));
const without = (words: Set<string>, others: Set<string>): string[] =>
  [...words].filter((word) => !others.has(word)).sort();

function signature(old: Set<string>, now: Set<string>): string[] {
  const [gone, come] = [without(old, now), without(now, old)];
  const size = gone.length + come.length;
  return size > 0 && size <= MOST_CHANGED_WORDS ? [`${gone.join()}>${come.join()}`] : [];
}

/** One for the hunk as a whole, and one for each changed line. None for deletions and for new code. */
export function signaturesOf(removedLines: string[], addedLines: string[]): string[] {
  const [removed = [], added = []] = [removedLines, addedLines].map((lines) =>
    lines.filter((line) => !isComment.test(line)),
  );
  const [first] = added;
  if (first === undefined) return [];
  if (added.some((line) => /^\s*try\b/.test(line)) && !removed.some((line) => /^\s*try\b/.test(line))) {
    return removed.length > 0 || /^\s*try \{\s*$/.test(added.at(-1) ?? "") ? ["try"] : [];
  }
  if (removed.length === 0) {
    if (isResultCheck.test(first)) return ["if"];
    const isArgumentOrAttribute = added.length === 1 && /,\s*$|^\s*[\w-]+=\S/.test(first);
    return isArgumentOrAttribute ? signature(new Set(), wordsIn(first)) : [];
  }

  const [old, now] = [removed.map(wordsIn), added.map(wordsIn)];
  const whole = signature(wordsIn(removed.join("\n")), wordsIn(added.join("\n")));
  if (old.length === now.length)
    return old.length === 1 ? whole : old.flatMap((words, index) => signature(words, now[index] ?? words));
  const lines = old.flatMap((words, index) => {
    const start = Math.max(0, Math.round((index * now.length) / old.length - WINDOW / 2));
    const counterpart = closest(words, now.slice(start, start + WINDOW));
    return counterpart ? signature(words, counterpart) : [];
  });
  return [...whole.filter((one) => !lines.includes(one)), ...lines];
}

function closest(words: Set<string>, candidates: Set<string>[]): Set<string> | undefined {
  let best: { other?: Set<string>; likeness: number } = { likeness: 0.3 };
  for (const other of candidates) {
    const likeness = overlap(words, other);
    if (likeness > best.likeness) best = { other, likeness };
  }
  return best.other;
}

/** From 0, for no word in common, to 1. */
export function overlap(a: Set<string>, b: Set<string>): number {
  let shared = 0;
  for (const word of a) if (b.has(word)) shared++;
  return (2 * shared) / (a.size + b.size || 1);
}
