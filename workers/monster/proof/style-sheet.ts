/** Strings, comments, bare URLs, interpolations and escapes are one token each, since spaces in or beside them count. */
const TOKEN =
  /"(?:\\[^]|[^"\\])*"|'(?:\\[^]|[^'\\])*'|\/\*[^]*?\*\/|url\([^"')]*\)|\/\/.*|[#@]\{[^}]*\}|\\[^]|[ \t\r\n]+|[^]/gi;
const NO_SPACE_AFTER = new Set(["{", "}", ";", ",", "("]);
const NO_SPACE_BEFORE = new Set(["{", "}", ";", ",", ")"]);

/** A style sheet without the layout that means nothing. In a language without braces, all of it may. */
export function styleTokens(text: string, language = "css"): string[] {
  if (!/^(css|p(ost)?css|scss|less)$/.test(language)) return [text.trim()];
  const tokens = (text.trim().match(TOKEN) ?? []).map(spelling);
  // A space after a colon makes a difference in a selector and before nested properties, which end at a brace.
  let isDeclaration = true;
  const kept: string[] = [];
  for (const [index, token] of [...tokens.entries()].reverse()) {
    const [before = "", after = ""] = [tokens[index - 1], kept.at(-1)];
    const isLayout =
      token === " " &&
      (NO_SPACE_AFTER.has(before) || NO_SPACE_BEFORE.has(after) || (before === ":" && isDeclaration));
    if (/^[{};]$/.test(token)) isDeclaration = token !== "{";
    if (!isLayout && !(token === ";" && after === "}")) kept.push(token);
  }
  return kept.reverse();
}

function spelling(token: string): string {
  if (/^[ \t\r\n]/.test(token)) return " ";
  if (/^\/[/*]/.test(token)) return token.trimEnd().replace(/\s*\n\s*/g, "\n");
  return token.replace(/^'([^"\\]*)'$/, '"$1"');
}
