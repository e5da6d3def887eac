// Text from a repository goes through one of these, so that it cannot become markup, a mention or a link.

function backticksFor(text: string, least: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return "`".repeat(Math.max(least, longest + 1));
}

const oneLine = (text: string): string => text.replace(/\s*[\r\n]\s*/g, " ");

export function inlineCode(text: string): string {
  const ticks = backticksFor(text, 1);
  const padding = /^`|`$/.test(text) || text === "" ? " " : "";
  return `${ticks}${padding}${oneLine(text)}${padding}${ticks}`;
}

/** Inline code for a table, where a bar ends the cell even inside backticks. */
export function codeCell(text: string): string {
  return inlineCode(text).replaceAll("|", "\\|");
}

export function codeBlock(text: string, language = ""): string {
  const fence = backticksFor(text, 3);
  return `${fence}${language}\n${text.replace(/\r?\n$/, "")}\n${fence}`;
}

/** One line of prose. A backslash does not stop GitHub linking `@name` or `#1`; a word joiner does. */
export function plainText(text: string): string {
  return oneLine(text)
    .replace(/[\\`*_[\]<>|~$]|&(?=#?\w+;)|^[#+-]/g, "\\$&")
    .replace(/@(?=\w)|#(?=\d)|\bGH-(?=\d)|:(?=\/\/)|\bwww(?=\.)/gi, "$&\u2060");
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  // `toLocaleString` would load locale data, which slows down every short command.
  const digits = String(count).replace(/\B(?=(\d{3})+$)/g, ",");
  return `${digits} ${count === 1 ? noun : nouns}`;
}

export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** One word of a POSIX shell command. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** Where a file, or one of its lines, stands at a commit on the web. */
export function permalink(webUrl: string, commit: string, file: string, line?: number): string {
  const encoded = file
    .split("/")
    .map(encodeURIComponent)
    .join("/")
    .replaceAll("(", "%28")
    .replaceAll(")", "%29");
  return `${webUrl}/blob/${commit}/${encoded}${line ? `#L${line}` : ""}`;
}
