import { statSync } from "node:fs";
import { readTextIfPresent } from "../../../text-file.ts";
import {
  folderAfter,
  hasOption,
  isKnown,
  splitOptions,
  UNKNOWN,
  valuesOf,
  type Place,
  type Reader,
  type Step,
} from "../steps.ts";

const upToOperand = { endAtOperand: true };

/** A program that runs the rest of its command line. `valued` are its options that take a value. */
export const prefix =
  (valued = ""): Reader =>
  (args, place) => [{ kind: "command", place, words: splitOptions(args, valued, upToOperand).rest }];

function afterAssignments(args: string[], { folder, env }: Place): { place: Place; words: string[] } {
  const count = args.findIndex((arg) => !/^\w+=/.test(arg));
  const assigned = args.slice(0, count).filter(isKnown);
  const pairs = assigned.map(
    (arg) => [arg.slice(0, arg.indexOf("=")), arg.slice(arg.indexOf("=") + 1)] as const,
  );
  return { place: { folder, env: { ...env, ...Object.fromEntries(pairs) } }, words: args.slice(count) };
}

export const env: Reader = (args, place) => [
  { kind: "command", ...afterAssignments(splitOptions(args, "unset:u", upToOperand).rest, place) },
];

export const envShell: Reader = (args, from) => {
  const { place, words } = afterAssignments(args, from);
  return [{ kind: "shell", place, text: words.join(" ") }];
};

/** The files come from another program's output. */
export const xargs: Reader = (args, place) => {
  const { rest } = splitOptions(args, "max-args:n max-procs:P delimiter:d replace:I", upToOperand);
  return [{ kind: "command", place, words: [...rest, UNKNOWN] }];
};

export const node: Reader = (args, place) => {
  const line = splitOptions(args, "require:r import loader run max-old-space-size", upToOperand);
  const [script] = valuesOf(line, "run");
  if (script) return [{ kind: "command", place, words: ["npm", "run", script, "--", ...line.rest] }];
  const [heap] = valuesOf(line, "max-old-space-size", "max_old_space_size");
  const env = heap ? { ...place.env, NODE_OPTIONS: `--max-old-space-size=${heap}` } : place.env;
  // A repository's own scripts/eslint.js could do anything.
  const isPackage = /node_modules|\0/.test(line.rest[0] ?? "");
  return isPackage ? [{ kind: "command", place: { ...place, env }, words: line.rest }] : [];
};

export const shell: Reader = async (args, place, packages) => {
  const line = splitOptions(args, "option:o", upToOperand);
  const [first = "", ...others] = line.rest;
  if (hasOption(line, "c")) return [{ kind: "shell", place, text: first, args: others }];
  const file = folderAfter(place.folder, first);
  const isFile = packages.holds(file) && statSync(file, { throwIfNoEntry: false })?.isFile();
  const text = isFile ? await readTextIfPresent(file) : undefined;
  const isShell = text && isKnown(text) && (!text.startsWith("#!") || /^#!.*\b(ba|da|z)?sh\b/.test(text));
  return isShell ? [{ kind: "shell", place, text, args: [file, ...others] } satisfies Step] : [];
};
