import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import type { StatedExample } from "../finding.ts";
import { lacksTypes } from "../oracles/crash.ts";
import type { Example } from "../reproducer.ts";
import { ESPREE } from "../runner/parsers.ts";
import type { SnippetLinter } from "../runner/snippet-linter.ts";
import { withExtension } from "../runner/subject.ts";
import { topicOf, Trial } from "../runner/trial.ts";
import { languageGlobals, platformGlobals } from "../syntax/names.ts";
import { nodesOf } from "../syntax/nodes.ts";
import { featuresOf, type Feature } from "./coverage.ts";
import { shrink } from "./shrink.ts";

const MOST_REPORTED = 20;
const MOST_CLEAN = 10;
/** Longer code is cut down to one report before it is varied. */
const LONGEST_SEED = 600;
const COMPARED_EXAMPLES = 16;

export interface Reading {
  trial: Trial;
  /** False if the rule disagrees with the example's author, or the example cannot be linted. */
  agrees: boolean;
}

/** Examples often omit their language and options. This finds those under which the rule agrees with one. */
export function findReading(linter: SnippetLinter, { verdict, ...example }: StatedExample): Reading {
  const optionSets = example.options ? [example.options] : [linter.subject.options, []];
  const readings = example.parser
    ? [...withoutTypes(linter, modernised(example)), modernised(example), example, asScript(example)]
    : [example, withUsualGlobals(example)].flatMap((each) =>
        optionSets.map((options) => ({ ...each, options })),
      );
  let closest: Trial | undefined;
  for (const reading of readings) {
    const trial = firstReadable(
      linter,
      example.parser ? [reading] : languagesFor(reading, linter.subject.filename),
    );
    const isReported = trial.reports.length > 0;
    const agrees =
      trial.outcome.state === "linted" && (verdict === undefined || isReported === (verdict === "invalid"));
    if (agrees || (trial.outcome.state === "crashed" && !lacksTypes(trial.outcome.error)))
      return { trial, agrees };
    closest ??= trial;
  }
  return { trial: closest ?? new Trial(linter, example), agrees: false };
}

/** A test in the eslintrc form means a script, unless it says otherwise. */
const asScript = (example: Example): Example =>
  modernised({
    ...example,
    languageOptions: {
      ...example.languageOptions,
      sourceType: example.languageOptions?.sourceType ?? "script",
    },
  });

/** Types make a snippet many times dearer, and a test file often gives them to cases that need none. */
function withoutTypes({ subject }: SnippetLinter, example: Example): Example[] {
  const docs = subject.rule.meta?.docs as { requiresTypeChecking?: boolean } | undefined;
  if (docs?.requiresTypeChecking || !subject.hasTypes(example)) return [];
  const { projectService, ...parserOptions } = example.languageOptions?.parserOptions as Record<
    string,
    unknown
  >;
  return [{ ...example, languageOptions: { ...example.languageOptions, parserOptions } }];
}

/** An old `ecmaVersion` in a test would only rule out variations. */
export function modernised<Each extends Example>(example: Each): Each {
  if (!example.parser) return example;
  return { ...example, languageOptions: { ...example.languageOptions, ecmaVersion: "latest" } };
}

/** Whether the rule says the same of its examples when espree reads them in place of their own parser. */
export function readsAlikeWithEspree(linter: SnippetLinter, examples: readonly Example[]): boolean {
  const sample = examples.filter(({ parser = ESPREE }) => parser !== ESPREE).slice(0, COMPARED_EXAMPLES);
  const messages = (prefersEspree: boolean): string => {
    linter.prefersEspree = prefersEspree;
    return JSON.stringify(
      sample.map((example) => new Trial(linter, example).reports.map(({ message, fix }) => [message, fix])),
    );
  };
  return messages(false) === messages(true);
}

/** Some rules know `window` or `require` only where the config declares it. */
function withUsualGlobals(example: Example): Example {
  const hostNames = example.code
    .match(/\w+/g)
    ?.filter((word) => platformGlobals.has(word) && !languageGlobals.has(word));
  const globals = Object.fromEntries(hostNames?.map((name) => [name, "readonly"]) ?? []);
  return { ...example, languageOptions: { globals, ...example.languageOptions } };
}

/** The repository's own language first, then what tests commonly set for a whole file. */
function languagesFor(example: Example, usualFile: string): Example[] {
  const { filename = usualFile, languageOptions } = example;
  const dialects = [{ sourceType: "script" }, { ecmaVersion: "latest", sourceType: "module" }];
  const extensions = example.filename ? [] : [".jsx", ".ts", ".tsx"];
  return [
    { ...example, filename },
    ...dialects.map((dialect) => ({
      ...example,
      filename,
      languageOptions: { ...dialect, ...languageOptions },
    })),
    ...extensions.map((extension) => ({ ...example, filename: withExtension(filename, extension) })),
  ];
}

function firstReadable(linter: SnippetLinter, [first = { code: "" }, ...others]: Example[]): Trial {
  const trial = new Trial(linter, first);
  if (trial.outcome.state !== "unparsable" || others.length === 0) return trial;
  const other = firstReadable(linter, others);
  return other.source ? other : trial;
}

/**
 * Short examples that between them take the most branches, and then show the most kinds of syntax.
 * Another `seed` weighs them differently. `share` asks for fewer.
 */
export function chooseSeeds(trials: readonly Trial[], seed: number, share = 1): Trial[] {
  const random = xoroshiro128plus(seed);
  const pick = (candidates: Trial[], most: number): Trial[] => {
    const entries = candidates.map((trial) => ({
      trial,
      features: [featuresOf(trial), syntaxOf(trial)],
      weight: (seed === 1 ? 1 : uniformInt(random, 1, 4)) / Math.sqrt(trial.example.code.length + 50),
    }));
    const chosen: Trial[] = [];
    const seen = new Set<Feature>();
    while (chosen.length < most * share) {
      for (const entry of entries)
        entry.features = entry.features.map((list) => list.filter((each) => !seen.has(each)));
      const gainOf = ({ features: [taken = [], syntax = []], weight }: (typeof entries)[number]): number =>
        (taken.length * 3 + syntax.length) * weight;
      const best = entries.reduce((a, b) => (a && gainOf(a) >= gainOf(b) ? a : b), entries[0]);
      if (!best || gainOf(best) === 0) break;
      chosen.push(best.trial);
      for (const feature of best.features.flat()) seen.add(feature);
    }
    return chosen;
  };
  const reported = pick(
    trials.filter(({ reports }) => reports.length > 0),
    MOST_REPORTED,
  );
  const clean = trials.filter(
    ({ reports, example }) => reports.length === 0 && example.code.length <= LONGEST_SEED,
  );
  return [...reported.map(cutDown), ...pick(clean, MOST_CLEAN)];
}

function syntaxOf({ source, example }: Trial): string[] {
  const pairs = source ? nodesOf(source).map(({ type, parent }) => `${parent?.type} ${type}`) : [];
  return [...new Set(pairs), JSON.stringify([example.options, example.settings])];
}

function cutDown(trial: Trial): Trial {
  const [first] = trial.reports;
  if (!first || trial.example.code.length <= LONGEST_SEED) return trial;
  let length = trial.example.code.length;
  const { code } = shrink(
    (text) => trial.on(text).source,
    { code: trial.example.code },
    (smaller) => {
      const report = trial.on(smaller.code).reports.find((each) => topicOf(each) === topicOf(first));
      if (report) length = smaller.code.length;
      return report;
    },
    () => length > LONGEST_SEED / 3,
  );
  return trial.on(code);
}
