// A signature is the words that a change removes and adds. All edits of one convention have the same one,
// so only files with a signature that recurs need to be parsed.

const token = /[A-Za-z_$\x80-\uffff][\w$\x80-\uffff]*|[=!]==?|[<>]=|&&|\|\||\.\.\.|[!+]/g;
const incidental = new Set(["var", "let", "const", "function", "async", "return"]);
const isComment = /^\s*(\/\/|\/?\*|$)/;
const isResultCheck = /^\s*if \((!\s*\w+(\.\w+)?\)|\w+(\.\w+)? (?:[=!]==?|[<>]=?) (null|undefined|-?\d+)\))/;

const MOST_CHANGED_WORDS = 10;
/** How many added lines are tried as the counterpart of a removed one. */
const WINDOW = 12;

/** In lines. A longer hunk is not one edit, and a far longer one whose length changed is a rewrite. */
const LONGEST = { edit: 10, reshaped: 300 };

function wordsIn(code: string): Set<string> {
  const words = new Set<string>();
  for (const word of code.slice(0, 1000).match(token) ?? []) if (!incidental.has(word)) words.add(word);
  return words;
}

function without(words: Set<string>, others: Set<string>): string[] {
  const rest: string[] = [];
  for (const word of words) if (!others.has(word)) rest.push(word);
  return rest.sort();
}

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

  if (removed.length === added.length) {
    return removed.flatMap((line, index) =>
      line.trim() === added[index]?.trim() ? [] : signature(wordsIn(line), wordsIn(added[index] ?? "")),
    );
  }
  const longer = Math.max(removed.length, added.length);
  if (longer > LONGEST.reshaped) return [];
  const [old, now] = [removed.map(wordsIn), added.map(wordsIn)];
  const whole =
    longer > LONGEST.edit ? [] : signature(wordsIn(removed.join("\n")), wordsIn(added.join("\n")));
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
