import path from "node:path";
import picomatch from "picomatch";
import { isForeignPath } from "../../../checkout/foreign-files.ts";
import { rulesFor, type Scan } from "../../../checkout/scan/result.ts";
import { groupBy } from "../../../plans/group-by.ts";
import { patternFor, type ConfigBlock } from "../../eslint-config/block.ts";
import { distinct } from "../../tally.ts";
import { ignoresOf, mergedOptions } from "../forms/form.ts";
import type { MinedRule } from "../mine.ts";
import { foldersOf, isLintConfig } from "../tree/files.ts";

/** A rule fitted to what the repository's ESLint really lints, and to the settings that it really has. */
export interface Placement {
  /** Without their plugin, for a module. */
  blocks: ConfigBlock[];
  ruleIds: string[];
  /** Set where the rule is on already for exactly these files, so that its setting can grow in place. */
  present?: unknown[];
}

const LEAST_IN_GROUP = 2;
const MOST_BLOCKS = 3;

/** `linted` are the files of one config. Returns the reason if the rule has no place there. */
export function placeRule(
  { form, scope, violations, name }: MinedRule,
  base: Scan,
  linted: string[],
  excused: string[] = [],
): Placement | string {
  const matching = (patterns: string[], files = linted): string[] => {
    const matches = picomatch(patterns, { dot: true });
    return files.filter((file) => matches(file));
  };
  const patterns = scope.files.flatMap((pattern) => fitted(pattern, matching));
  const covered = matching(patterns);
  const ignores = [...ignoresOf(scope), ...excused.map(patternFor)].filter(
    (one) => matching([one], covered).length > 0,
  );
  const ignored = new Set(matching(ignores));
  const files = covered.filter((file) => !ignored.has(file));
  const isReached =
    violations.length === 0 || excused.length > 0 || violations.some(({ file }) => files.includes(file));
  if (files.length === 0 || !isReached) return "ESLint does not lint the files that it is about.";
  const where = (some: string[]): Pick<ConfigBlock, "files" | "ignores"> => ({
    files: some.length < files.length ? coverOf(some, files) : patterns.includes("**") ? undefined : patterns,
    ignores: ignores.length > 0 ? ignores : undefined,
  });

  if (form.kind === "module") return { blocks: [{ ...where(files), isIndependent: true }], ruleIds: [name] };
  if (form.kind === "stock") {
    const ruleSets = distinct(files.map((file) => rulesFor(base, file) ?? {}));
    // A rule that is on for some of the files was turned off for the others on purpose.
    const off = Object.entries(form.rules).filter(([rule]) => ruleSets.every((rules) => !rules[rule]));
    if (off.length < Math.min(LEAST_IN_GROUP, Object.keys(form.rules).length)) return "It is on already.";
    const plugin = path.posix.dirname(off[0]?.[0] ?? "");
    const hasPlugin = (file: string): boolean =>
      plugin === "." || Object.keys(rulesFor(base, file) ?? {}).some((rule) => rule.startsWith(`${plugin}/`));
    if (!files.some(hasPlugin)) return `The config does not use the plugin ${plugin}.`;
    const rules = Object.fromEntries(
      off.map(([rule, options]) => [rule, options.length > 0 ? ["warn", ...options] : "warn"]),
    );
    const block = { ...where(files.filter(hasPlugin)), rules, isIndependent: true };
    return { blocks: [block], ruleIds: Object.keys(rules) };
  }

  const settingOf = (file: string): unknown[] | undefined => rulesFor(base, file)?.[form.rule];
  const groups = [...groupBy(files, (file) => JSON.stringify(settingOf(file))).values()];
  const blocks = groups
    .sort((a, b) => b.length - a.length)
    .slice(0, MOST_BLOCKS)
    .map((group) => {
      const [severity, ...present] = settingOf(group[0] ?? "") ?? [];
      const setting = [severity === 2 ? "error" : "warn", ...mergedOptions(form, present)];
      return { ...where(group), rules: { [form.rule]: setting }, isIndependent: !files.some(settingOf) };
    });
  const fits = groups.length === 1 && linted.filter(settingOf).length === files.length;
  return { blocks, ruleIds: [form.rule], present: fits ? settingOf(files[0] ?? "")?.slice(1) : undefined };
}

/** A pattern that names extensions makes ESLint lint more files. So it names none, or only those linted now. */
function fitted(pattern: string, matching: (patterns: string[]) => string[]): string[] {
  const own = new Set(matching([pattern]));
  if (own.size === 0) return [];
  const universal = pattern.replace(/\*\*\/\*\.(\w+|\{[\w,]+\})$/, "**");
  const isHarmless = (file: string): boolean => own.has(file) || isLintConfig(file) || isForeignPath(file);
  return matching([universal]).every(isHarmless)
    ? [universal]
    : [pattern.replace(/(\w+|\{[\w,]+\})$/, extensionsOf([...own]))];
}

function extensionsOf(files: string[]): string {
  const extensions = distinct(files.map((file) => path.posix.extname(file).slice(1))).sort();
  return extensions.length === 1 ? extensions.join() : `{${extensions.join()}}`;
}

/** Few patterns that match `some` and no other of `all`. */
function coverOf(some: string[], all: string[]): string[] {
  const chosen = new Set(some);
  const placesOf = (file: string): string[] => ["", ...foldersOf(file)];
  const taken = new Set(
    all
      .filter((file) => !chosen.has(file))
      .flatMap((file) => placesOf(file).map((folder) => folder + path.posix.extname(file))),
  );
  const byFolder = groupBy(some, (file) =>
    placesOf(file).find((folder) => !taken.has(folder + path.posix.extname(file))),
  );
  return [...byFolder].flatMap(([folder, files]) =>
    folder === undefined ? files.map(patternFor) : `${patternFor(folder)}**/*.${extensionsOf(files)}`,
  );
}
