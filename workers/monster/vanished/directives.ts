/** The first word of a comment that speaks to ESLint, a plugin or a processor, in any comment syntax. */
const keyword =
  /(?<=(?:\/\/|\/\*|<!-{2,3}|#|\{\{!-{0,2})\s*)(?:eslint[\w-]*|globals?|exported|\w+-ignore[\w-]*)(?![\w-])/g;

/** Misspells each directive. Removing it could cause findings of its own, such as an empty block. */
export const withoutDirectives = (text: string): string =>
  text.replace(keyword, (word) => `${word.slice(0, -1)}_`);

/** Whether `after` has a directive that is new, reworded, or stands above other code than in `before`. */
export function gainsDirective(before: string, after: string): boolean {
  const known = new Set(directivesIn(before));
  return directivesIn(after).some((directive) => !known.has(directive));
}

/** Each with the rest of its comment, its own line and the next. */
function directivesIn(text: string): string[] {
  return Array.from(text.matchAll(keyword), ({ index }) => {
    const rest = /(?:(?<=\/\*\s*)[^]*?\*\/|(?<=<!-+\s*)[^]*?-->)?.*\r?\n?.*/y;
    rest.lastIndex = index;
    return (text.slice(text.lastIndexOf("\n", index) + 1, index) + rest.exec(text)?.[0]).replace(/\s/g, "");
  });
}
