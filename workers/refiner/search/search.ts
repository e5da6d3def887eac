import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import type { RandomGenerator } from "pure-rand/types/RandomGenerator";
import { isTypeScriptFile } from "../../../checkout/source-files.ts";
import { isAboutChange, isAboutVerdict } from "../checks.ts";
import { isProvenFix } from "../oracles/proven-fix.ts";
import type { Example } from "../reproducer.ts";
import { readsJavaScript, TYPESCRIPT } from "../runner/parsers.ts";
import type { SnippetLinter } from "../runner/snippet-linter.ts";
import { withExtension } from "../runner/subject.ts";
import { Trial, type AppliedFix } from "../runner/trial.ts";
import { applyEdits, type Source } from "../syntax/nodes.ts";
import { rareSyntaxIn } from "../syntax/rarity.ts";
import { variations } from "../variations/all.ts";
import { BaseExample } from "../variations/base-example.ts";
import type { Unlikeliness, Variation } from "../variations/variation.ts";
import { causeOf, faultOf, runOracles, type Candidate } from "./candidates.ts";
import { featuresOf, type Coverage } from "./coverage.ts";
import type { IntendedDifferences } from "./intended.ts";
import { severityOf } from "./severity.ts";
import { changesOf, VariantQueue, type Planned } from "./variant-queue.ts";

/** An example that variations start from. */
interface Origin {
  base: BaseExample;
  /** The faults that it has itself, which its variants only inherit. */
  faults: Candidate[];
  /** How many variations lie between it and a seed. */
  depth: number;
  /** Whether it still reads like code that a person wrote. Only such code is checked for wrong verdicts. */
  natural: boolean;
  /** What holds for any variation on the way to it. */
  unlikeliness: Unlikeliness;
}

export interface Knowledge {
  intended: IntendedDifferences;
  coverage: Coverage;
  /** The rare syntax that the rule is about, and that is therefore not rare for it. */
  usual: ReadonlySet<string>;
}

const DEEPEST = 3;
const MOST_FOLLOW_UPS = 6;
const LONGEST_ORIGIN = 700;
const POOL_SIZE = 200;
const CANDIDATES_PER_CAUSE = 12;
/** Each takes two seconds to be sure of. */
const MOST_HANGS = 3;
/** The search ends once this many variants in a row have reached no new branch and shown no new fault. */
const MOST_WITHOUT_GAIN = 1200;

/** Varies the seeds, and then the variants that take a new branch. With none left, it composes variations at random. */
export class Search {
  readonly candidates: Candidate[] = [];
  variants = 0;
  /** What the variants took from the budget. */
  spent = 0;
  private readonly queue = new VariantQueue<Origin>();
  private readonly pool: Origin[] = [];
  private readonly seeds: BaseExample[] = [];
  private readonly tried = new Set<string>();
  private readonly tally = new Map<string, number>();
  private readonly random: RandomGenerator;
  private withoutGain = 0;
  private planned: Planned<Origin> | undefined;

  constructor(
    private readonly linter: SnippetLinter,
    private readonly knowledge: Knowledge,
    seed: number,
  ) {
    this.random = xoroshiro128plus(seed);
  }

  addSeed(trial: Trial): void {
    this.knowledge.coverage.add(featuresOf(trial));
    const origin = this.originOf(trial, {
      faults: runOracles(trial),
      depth: 0,
      natural: true,
      unlikeliness: {},
    });
    if (!origin) return;
    this.seeds.push(origin.base);
    this.plan(origin, variations);
  }

  /** Tries one variant. False once nothing new appears. */
  step(): boolean {
    this.planned = undefined;
    this.planned = this.queue.next() ?? this.compose();
    if (this.planned) this.attempt(this.planned);
    return ++this.withoutGain < MOST_WITHOUT_GAIN;
  }

  /** Takes a hang in the latest step. True if the search should go on, since the hang is minor. */
  noteHang(hang: Candidate): boolean {
    // A variation may lint code of its own before it offers a variant.
    const { current } = this.queue;
    const planned = this.planned ?? (current && { ...current, change: { edits: [] } });
    const candidate = { ...hang, variation: planned?.variation, ...(planned && unlikelinessOf(planned)) };
    const noted = this.note(candidate, this.linter.parse(hang.example));
    return severityOf(noted, false) === "minor" && this.count("hang") < MOST_HANGS;
  }

  private compose(): Planned<Origin> | undefined {
    const origin = this.pick(this.pool);
    const variation = this.pick(variations);
    if (!origin || !variation || (variation.typescript && !isTypeScript(origin.base.trial.example)))
      return undefined;
    const turn = (this.queue.current = { origin: { ...origin, natural: false }, variation });
    const change = this.pick([...changesOf(variation, origin.base)]);
    return change && { ...turn, change };
  }

  private pick<Item>(items: readonly Item[]): Item | undefined {
    return items[uniformInt(this.random, 0, Math.max(items.length - 1, 0))];
  }

  private plan(origin: Origin, planned: readonly Variation[], urgent = false): void {
    const typed = planned.some(({ typescript }) => typescript) ? this.inTypeScript(origin) : undefined;
    for (const variation of planned) {
      const start = variation.typescript ? typed : origin;
      if (start) this.queue.add(start, variation, urgent);
    }
  }

  private inTypeScript(origin: Origin): Origin | undefined {
    const { example } = origin.base.trial;
    if (isTypeScript(example)) return origin;
    if (!this.linter.subject.typescript || !readsJavaScript(example.parser) || origin.depth > 0)
      return undefined;
    const { filename = this.linter.subject.filename, parser, code } = example;
    const twin = new Trial(this.linter, {
      ...example,
      filename: withExtension(filename, /<\/|\/>/.test(code) ? ".tsx" : ".ts"),
      parser: parser && TYPESCRIPT,
    });
    const faults = runOracles(twin);
    this.candidates.push(...faults.filter((candidate) => !isInherited(candidate, origin)));
    return this.originOf(twin, { ...origin, faults });
  }

  private originOf(trial: Trial, traits: Omit<Origin, "base">): Origin | undefined {
    if (trial.outcome.state !== "linted") return undefined;
    return { ...traits, base: new BaseExample(trial, trial.outcome.source, this.seeds) };
  }

  private attempt(planned: Planned<Origin>): void {
    const { origin, variation, change } = planned;
    const { example } = origin.base.trial;
    const code = applyEdits(example.code, change.edits);
    const { options = example.options, filename = example.filename } = change;
    const identity = [JSON.stringify(options), filename, variation.checks, code].join();
    if (this.tried.size === this.tried.add(identity).size) return;

    const trial = new Trial(this.linter, { ...example, code, options, filename });
    this.variants++;
    this.spent += trial.cost;
    const isMadeUp = !this.seeds.some((seed) => seed.trial.example.options === options);
    if (!trial.source || (isMadeUp && refusesOptions(trial))) return;
    const faults = runOracles(trial);
    const found = faults.filter((candidate) => !isInherited(candidate, origin));
    if (origin.natural && found.every(({ check }) => check === "broken-message"))
      found.push(...this.compare(planned, trial));
    const unlikeliness = unlikelinessOf(planned);
    for (const candidate of found)
      this.note({ ...candidate, variation, detail: change.detail, ...unlikeliness }, trial.source);
    this.follow(planned, trial, { faults, unlikeliness });
  }

  /** The checks that a variation asks for, against the code that it started from. */
  private compare({ origin: { base }, variation, change }: Planned<Origin>, trial: Trial): Candidate[] {
    const checks = new Set(variation.checks);
    // A fix that the prover accepts on the example is meant to keep the meaning, whatever the variation.
    const isCompared =
      trial.autofix && !change.options && base.hasProvenFix && this.isNewRewrite(trial.autofix);
    if (isCompared && !isProvenFix(trial)) checks.add("behaviour-change");
    if (checks.size === 0) return [];
    const { control: edits } = change;
    const control = Array.isArray(edits)
      ? trial.on(applyEdits(base.source.text, edits))
      : edits
        ? undefined
        : base.trial;
    return runOracles(trial, [...checks], control).filter(
      ({ check }) => !isAboutVerdict(check) || !this.knowledge.intended.allows(variation, trial, control),
    );
  }

  /** Proving costs more than linting, and most variants change only the code around a fix, which other checks look at. */
  private isNewRewrite({ before, edit }: AppliedFix): boolean {
    return this.count(`fix ${before.text.slice(...edit.range)} ${edit.text}`) === 1;
  }

  private note(candidate: Candidate, source: Source | undefined): Candidate {
    const hasRareSyntax = Boolean(
      source && rareSyntaxIn(source).some((each) => !this.knowledge.usual.has(each)),
    );
    const { check, rare = false, isMistake = false } = candidate;
    const seen = this.count([check, causeOf(candidate), rare, isMistake || hasRareSyntax].join());
    if (seen === 1) this.withoutGain = 0;
    const noted = { ...candidate, hasRareSyntax };
    if (seen <= CANDIDATES_PER_CAUSE) this.candidates.push(noted);
    return noted;
  }

  private follow(
    { origin: parent, variation, change }: Planned<Origin>,
    trial: Trial,
    traits: Pick<Origin, "faults" | "unlikeliness">,
  ): void {
    const isNew = this.knowledge.coverage.add(featuresOf(trial));
    if (isNew) this.withoutGain = 0;
    if (trial.example.code.length > LONGEST_ORIGIN || parent.depth >= DEEPEST) return;
    const isReported = trial.reports.length > 0;
    const leadsOn =
      isReported && variation.leadsTo && this.count(`after ${variation.name}`) <= MOST_FOLLOW_UPS;
    const isPooled = isReported && this.pool.length < POOL_SIZE;
    if (!isNew && !leadsOn && !isPooled) return;

    const natural = parent.natural && Boolean(change.options ?? variation.leadsTo);
    const origin = this.originOf(trial, { ...traits, depth: parent.depth + 1, natural });
    if (!origin) return;
    if (isPooled) this.pool.push(origin);
    if (leadsOn) this.plan(origin, variation.leadsTo ?? [], true);
    if (isNew)
      this.plan(
        origin,
        variations.filter((other) => !change.options || other !== variation),
      );
  }

  private count(key: string): number {
    const count = (this.tally.get(key) ?? 0) + 1;
    this.tally.set(key, count);
    return count;
  }
}

function unlikelinessOf({ origin, variation, change }: Planned<Origin>): Unlikeliness {
  const { rare = variation.rare, isMistake = variation.isMistake } = change;
  return {
    rare: origin.unlikeliness.rare || !origin.natural || rare,
    // Few people write one rare form, and nobody two at once.
    isMistake: origin.unlikeliness.isMistake || isMistake || (origin.unlikeliness.rare && rare),
  };
}

const isTypeScript = ({ parser, filename = "" }: Example): boolean =>
  parser ? parser === TYPESCRIPT : isTypeScriptFile(filename);

const isInherited = (candidate: Candidate, { faults }: Origin): boolean =>
  faults.some((fault) =>
    isAboutChange(fault.check) ? fault.check === candidate.check : faultOf(fault) === faultOf(candidate),
  );

/** A rule may refuse the options that we made up, as may what it passes them to, such as a locale or a pattern. */
function refusesOptions({ outcome }: Trial): boolean {
  if (outcome.state !== "crashed") return false;
  const { name, message } = outcome.error;
  return !/^(Type|Reference)Error$/.test(name) || /^(?!Cannot ).*option/i.test(message);
}
