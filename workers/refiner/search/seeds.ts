import type { StatedExample } from "../finding.ts";
import type { Example } from "../reproducer.ts";
import type { SnippetLinter } from "../runner/snippet-linter.ts";
import { withExtension } from "../runner/subject.ts";
import { rangeOf, topicOf, Trial } from "../runner/trial.ts";
import { languageGlobals, platformGlobals } from "../syntax/names.ts";
import { nodeAround } from "../syntax/nodes.ts";
import { shrink } from "./shrink.ts";

const MOST_REPORTED = 8;
const MOST_CLEAN = 3;
/** Longer code is cut down to one report before it is varied. */
const LONGEST_SEED = 240;

export interface Reading {
  trial: Trial;
  /** False if the rule disagrees with the example's author, or the example cannot be linted. */
  agrees: boolean;
}

/** Examples often omit their language and options. This finds those under which the rule agrees with one. */
export function findReading(linter: SnippetLinter, { verdict, ...example }: StatedExample): Reading {
  const optionSets = example.options ? [example.options] : [linter.subject.options, []];
  const readings = [example, withUsualGlobals(example)].flatMap((each) =>
    optionSets.map((options) => ({ ...each, options })),
  );
  let closest: Trial | undefined;
  for (const reading of readings) {
    const trial = firstReadable(linter, languagesFor(reading, linter.subject.filename));
    const isReported = trial.reports.length > 0;
    const agrees =
      trial.outcome.state === "linted" && (verdict === undefined || isReported === (verdict === "invalid"));
    if (agrees || trial.outcome.state === "crashed") return { trial, agrees };
    closest ??= trial;
  }
  return { trial: closest ?? new Trial(linter, example), agrees: false };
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

/** A few short examples that are as unlike as can be. Another `seed` starts from other ones. */
export function chooseSeeds(trials: readonly Trial[], seed: number): Trial[] {
  const shortestFirst = trials.toSorted((a, b) => a.example.code.length - b.example.code.length);
  const pick = (candidates: Trial[], most: number): Trial[] => {
    const start = candidates.length > most ? ((seed - 1) * most) % candidates.length : 0;
    const rotated = [...candidates.slice(start), ...candidates.slice(0, start)];
    const firstOfEach = (depth: number): Trial[] => {
      const traits = rotated.map((trial) => traitsOf(trial).slice(0, depth).join());
      return rotated.filter((_, index) => traits.indexOf(traits[index] ?? "") === index);
    };
    return [...new Set([...firstOfEach(1), ...firstOfEach(2), ...firstOfEach(3), ...rotated])].slice(0, most);
  };
  const reported = pick(
    shortestFirst.filter(({ reports }) => reports.length > 0),
    MOST_REPORTED,
  );
  const clean = shortestFirst.filter(
    ({ reports, example }) => reports.length === 0 && example.code.length <= LONGEST_SEED,
  );
  return [...reported.map(cutDown), ...pick(clean, MOST_CLEAN)];
}

function traitsOf({ reports: [report], source, example }: Trial): unknown[] {
  const shape = report && source && nodeAround(source, rangeOf(source, report)).type;
  return [report && `${topicOf(report)} ${Boolean(report.fix)}`, shape, JSON.stringify(example.options)];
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
    () => length > LONGEST_SEED / 2,
  );
  return trial.on(code);
}
