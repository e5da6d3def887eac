import { stripVTControlCharacters } from "node:util";

const interactive = process.stderr.isTTY && process.env.TERM !== "dumb";
let progressShown = false;

/** Repository text must not be able to drive the terminal. */
export function printable(text: string): string {
  // eslint-disable-next-line no-control-regex
  return stripVTControlCharacters(text).replace(/[\0-\x08\x0b-\x1f\x7f-\x9f]/g, "");
}

export function clearProgress(): void {
  if (progressShown) process.stderr.write("\r\x1b[K");
  progressShown = false;
}

export function warn(message: string): void {
  clearProgress();
  process.stderr.write(`${printable(message)}\n`);
}

export function progress(message: string): void {
  if (!interactive) return warn(message);
  clearProgress();
  process.stderr.write(
    printable(message)
      .replaceAll("\n", " ")
      .slice(0, (process.stderr.columns || 80) - 1),
  );
  progressShown = true;
}
