import path from "node:path";
import { isScriptFile } from "../../../checkout/source-files.ts";
import { groupBy } from "../../../plans/group-by.ts";
import type { Changes } from "../moves.ts";
import { readTexts } from "./texts.ts";

export interface Place {
  file: string;
  line: number;
}

interface Line {
  line: number;
  /** Without white space. */
  code: string;
  neighbours: string[];
}

/** A shorter line, such as `debugger;`, turns up anywhere by chance, so it must bring a neighbour along. */
const DISTINCTIVE_LENGTH = 20;

function linesOf(text = ""): Line[] {
  const all = text
    .split(/\r\n?|\n/)
    .map((written, index) => ({ line: index + 1, code: written.replace(/\s/g, "") }));
  const filled = all.filter(({ code }) => code);
  return filled.map((one, index) => ({
    ...one,
    neighbours: [filled[index - 1], filled[index + 1]].flatMap((other) => other?.code ?? []),
  }));
}

/** The lines whose code occurs more often in `text` than in `other`. */
function surplusLines(text: string | undefined, other: string | undefined): Line[] {
  const known = groupBy(linesOf(other), ({ code }) => code);
  return [...groupBy(linesOf(text), ({ code }) => code)].flatMap(([code, lines]) =>
    lines.length > (known.get(code)?.length ?? 0) ? lines : [],
  );
}

const kindOf = (file: string): string => (isScriptFile(file) ? "script" : path.posix.extname(file));

/** Gives, by line number, where each line that left one of `origins` arrived: in another script, or a file of the same kind. */
export async function movedCode(
  root: string,
  [base, commit]: [string, string],
  { added, modified, renamed }: Changes,
  origins: readonly string[],
): Promise<(file: string, before: string, after: string | undefined) => Map<number, Place[]>> {
  const kinds = new Set(["script", ...origins.map(kindOf)]);
  const changed = [...[...added, ...modified].map((file) => [file, file] as const), ...renamed].filter(
    ([, file]) => kinds.has(kindOf(file)),
  );
  const texts = await readTexts(
    root,
    changed.flatMap(([old, file]) => [`${base}:${old}`, `${commit}:${file}`]),
  );
  const arrivals = groupBy(
    changed.flatMap(([old, file]) =>
      surplusLines(texts.get(`${commit}:${file}`), texts.get(`${base}:${old}`)).map((line) => ({
        ...line,
        file,
      })),
    ),
    ({ code }) => code,
  );

  const placesOf = (origin: string, left: Line): Place[] => {
    const standsAlone = left.code.length >= DISTINCTIVE_LENGTH || left.neighbours.length === 0;
    return (arrivals.get(left.code) ?? []).filter(
      ({ file, neighbours }) =>
        file !== origin &&
        (isScriptFile(file) || kindOf(file) === kindOf(origin)) &&
        (standsAlone || neighbours.some((code) => left.neighbours.includes(code))),
    );
  };
  const known = new Map<string, Map<number, Place[]>>();
  return (file, before, after) => {
    const key = `${file}\0${before}`;
    const byLine =
      known.get(key) ?? new Map(surplusLines(before, after).map((left) => [left.line, placesOf(file, left)]));
    known.set(key, byLine);
    return byLine;
  };
}
