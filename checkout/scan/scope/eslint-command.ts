import path from "node:path";
import { isWithin, relativePath } from "../places.ts";
import { hasOption, isKnown, splitOptions, type CommandLine, type Place } from "./steps.ts";

/** One run of ESLint that a script asks for. */
export interface EslintCommand {
  /** Relative to the repository; "." for its top. */
  directory: string;
  /** Empty if it names no files, or if only running it would tell which. */
  patterns: string[];
  /** Whether only running it would tell which files it lints. */
  computed: boolean;
  flags: string[];
  env: Record<string, string>;
}

const reportValueOptions = `config:c ext env global parser parser-options plugin rule rulesdir flag ignore-path
  ignore-pattern resolve-plugins-relative-to suppressions-location report-unused-disable-directives-severity
  report-unused-inline-configs`;

/** The options that decide what ESLint finds. All others write files, hide findings or shape the output. */
const reportOptions = new Set([
  ...reportValueOptions.split(/\s+/).map((option) => option.replace(/:.*/, "")),
  ...["no-eslintrc", "no-config-lookup", "no-ignore", "no-inline-config"],
  ...["report-unused-disable-directives", "no-error-on-unmatched-pattern"],
]);

export const eslintValueOptions = `${reportValueOptions} format:f output-file:o max-warnings fix-type cache-file
  cache-location cache-strategy concurrency suppress-rule stdin-filename print-config`;

const otherJobs = "print-config inspect-config init stdin mcp env-info help h version v".split(" ");

/** The child process needs our own values of these, and no result depends on the rest. */
const leftOutVariable = /^(PATH|PWD|OLDPWD|HOME|TMPDIR|TIMING|DEBUG|FORCE_COLOR)$/;

export function reportFlagsOf({ options }: CommandLine): string[] {
  return [...options].flatMap(([name, values]) =>
    reportOptions.has(name)
      ? values.filter(isKnown).flatMap((value) => [`--${name}`, ...(value ? [value] : [])])
      : [],
  );
}

/** Undefined if the command does not lint, or runs outside the checkout at `root`. */
export function eslintCommand(
  root: string,
  { folder, env }: Place,
  args: string[],
): EslintCommand | undefined {
  const directory = relativePath(root, folder);
  // The same command must come of a scratch copy, which lies elsewhere.
  const portable = (word: string): string =>
    word.replace(/^([^/]*=)?(\/.*)/s, (whole, name: string | undefined, file: string) =>
      isWithin(root, file) ? (name ?? "") + relativePath(folder, path.resolve(file)) : whole,
    );
  // The short options of ESLint's own parser also take their value after an equals sign.
  const line = splitOptions(
    args.map((arg) => portable(arg.replace(/^(-\w)=/, "$1"))),
    eslintValueOptions,
  );
  if (hasOption(line, ...otherJobs) || !isWithin(root, folder)) return undefined;
  const patterns = [...line.operands, ...line.rest].filter(Boolean);
  const computed = !patterns.every(isKnown);
  return {
    directory,
    patterns: computed ? [] : patterns,
    computed,
    flags: reportFlagsOf(line),
    env: Object.fromEntries(
      Object.entries(env).flatMap(([name, value]) =>
        leftOutVariable.test(name) ? [] : [[name, portable(value)]],
      ),
    ),
  };
}
