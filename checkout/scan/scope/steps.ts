import path from "node:path";
import { parseArgs } from "node:util";
import type { Package, Packages } from "./packages.ts";

/** Stands in a word for what only running the script would tell. */
export const UNKNOWN = "\0";

export const isKnown = (word: string): boolean => !word.includes(UNKNOWN);

/** Where these changes of folder lead. Resolving alone would let ".." hide an unknown one. */
export const folderAfter = (...folders: string[]): string =>
  folders.every(isKnown) ? path.resolve(...folders) : UNKNOWN;

/** Where a command would run. */
export interface Place {
  /** Absolute. */
  folder: string;
  /** What the scripts have exported so far. */
  env: Record<string, string>;
}

/** What a command would go on to do. */
export type Step =
  | { kind: "command"; place: Place; words: string[] }
  /** `args` are its $0, $1 and so on. */
  | { kind: "shell"; place: Place; text: string; args?: string[] }
  /** `args` are appended to the script's text. */
  | { kind: "script"; place: Place; owner: Package; name: string; args: string[] }
  | { kind: "eslint"; place: Place; args: string[] };

/** Knows one program's command line. */
export type Reader = (args: string[], place: Place, packages: Packages) => Step[] | Promise<Step[]>;

export interface CommandLine {
  /** Each option's values under its long name, with "" where it has none. */
  options: Map<string, string[]>;
  operands: string[];
  /** What follows `--`, or all from the first operand on if options end there. */
  rest: string[];
}

/** `valued` lists the options that take a value, as in "config:c ext"; a letter after a colon is a short form. */
export function splitOptions(args: string[], valued = "", { endAtOperand = false } = {}): CommandLine {
  const declared = valued.split(/\s+/).map((entry) => {
    const [name = "", short] = entry.split(":");
    return [name, { type: "string", ...(short && { short }) }] as const;
  });
  const { tokens } = parseArgs({ args, options: Object.fromEntries(declared), strict: false, tokens: true });
  const line: CommandLine = { options: new Map(), operands: [], rest: [] };
  for (const token of tokens) {
    if (token.kind === "option-terminator") return { ...line, rest: args.slice(token.index + 1) };
    if (token.kind === "option") {
      line.options.set(token.name, [...(line.options.get(token.name) ?? []), token.value ?? ""]);
    } else if (endAtOperand) return { ...line, rest: args.slice(token.index) };
    else line.operands.push(token.value);
  }
  return line;
}

export const valuesOf = ({ options }: CommandLine, ...names: string[]): string[] =>
  names.flatMap((name) => options.get(name) ?? []);

export const hasOption = ({ options }: CommandLine, ...names: string[]): boolean =>
  names.some((name) => options.has(name));

/** Runs a script in each package that has it. */
export const runIn = (owners: readonly Package[], name: string, args: string[], place: Place): Step[] =>
  owners.map((owner) => ({ kind: "script", place, owner, name, args }));
