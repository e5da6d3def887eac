import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import type { RandomGenerator } from "pure-rand/types/RandomGenerator";
import { isTypeScriptFile } from "../../../checkout/source-files.ts";
import { isAboutVerdict } from "../checks.ts";
import type { SnippetLinter } from "../runner/snippet-linter.ts";
import { withExtension } from "../runner/subject.ts";
import { topicOf, Trial } from "../runner/trial.ts";
import { HANG_MS, STOPPED, stopwatch, unlessStuck, withinLimit } from "../runner/watchdog.ts";
import { applyEdits } from "../syntax/nodes.ts";
import { variations } from "../variations/all.ts";
import { BaseExample } from "../variations/base-example.ts";
import type { VariantEdit, Variation } from "../variations/variation.ts";
import { causeOf, hangOn, runOracles, type Candidate } from "./candidates.ts";
import { IntendedDifferences } from "./intended.ts";

/** An example that variations start from. */
interface Origin {
  base: BaseExample;
  /** The faults that it has itself, which its variants only inherit. */
  faults: Set<string>;
  /** How many variations lie between it and a seed. */
  depth: number;
  /** Whether it still reads like code that a person wrote. Only such code is checked for wrong verdicts. */
  natural: boolean;
}

interface PendingVariation {
  origin: Origin;
  variation: Variation;
  changes: Iterator<VariantEdit>;
}

const BATCH_MS = 50;
/** Bounds the memory of a long run. */
const MOST_VARIANTS = 200_000;
const MOST_PROMOTIONS = 8;
const MOST_FOLLOW_UPS = 6;
const LONGEST_ORIGIN = 400;
const POOL_SIZE = 200;
const CANDIDATES_PER_CAUSE = 3;
/** Random compositions end once this many in a row have shown nothing new. */
const MOST_WITHOUT_GAIN = 1500;

const faultOf = ({ check, observation }: Candidate): string => `${check} ${observation.cause}`;

/**
 * Tries every variation on every seed in turn, so that each gets its share of a short budget.
 * Variants that reach something new are varied in their turn, and what time is left goes to random compositions.
 */
export class Search {
  readonly candidates: Candidate[] = [];
  variants = 0;
  private readonly queue: PendingVariation[] = [];
  private readonly pool: Origin[] = [];
  private readonly tried = new Set<string>();
  private readonly behaviours = new Set<string>();
  private readonly tally = new Map<string, number>();
  private readonly intended: IntendedDifferences;
  private readonly random: RandomGenerator;
  private lastGain = 0;

  constructor(
    private readonly linter: SnippetLinter,
    /** Every example that its author calls valid. */
    valid: readonly Trial[],
    seed: number,
  ) {
    this.intended = new IntendedDifferences(valid);
    this.random = xoroshiro128plus(seed);
  }

  addSeed(trial: Trial): void {
    this.isNew(trial);
    const origin = this.originOf(trial, runOracles(trial), 0, true);
    if (origin) this.plan(origin, variations);
  }

  run(budgetMs: number, mostVariants = MOST_VARIANTS): void {
    const spent = stopwatch();
    let hasWork = true;
    while (hasWork && spent() < budgetMs) {
      const ended = withinLimit(HANG_MS, () => {
        const batchEnd = performance.now() + BATCH_MS;
        while (hasWork && performance.now() < batchEnd) hasWork = this.variants < mostVariants && this.step();
      });
      const example = this.linter.current;
      if (ended === STOPPED && example && unlessStuck(HANG_MS, () => this.linter.lint(example)) === STOPPED) {
        this.candidates.push(hangOn(example));
        return;
      }
    }
  }

  private step(): boolean {
    const pending = this.queue.shift();
    if (!pending) return this.compose();
    const next = pending.changes.next();
    if (next.done) return true;
    this.attempt(pending.origin, pending.variation, next.value);
    this.queue.push(pending);
    this.lastGain = this.variants;
    return true;
  }

  private compose(): boolean {
    const origin = this.pick(this.pool);
    if (!origin || this.variants - this.lastGain > MOST_WITHOUT_GAIN) return false;
    const { filename = "" } = origin.base.trial.example;
    const variation = this.pick(
      variations.filter(({ typescript }) => !typescript || isTypeScriptFile(filename)),
    );
    const changes = variation ? [...variation.vary(origin.base)] : [];
    for (let count = Math.min(changes.length, 3); count > 0; count--) {
      const change = this.pick(changes);
      if (variation && change) this.attempt({ ...origin, natural: false }, variation, change);
    }
    // Count the step even if it tried no new variant, so that the search ends when none is left.
    this.lastGain--;
    return true;
  }

  private pick<Item>(items: readonly Item[]): Item | undefined {
    return items[uniformInt(this.random, 0, Math.max(items.length - 1, 0))];
  }

  private plan(origin: Origin, planned: readonly Variation[]): void {
    const typed = planned.some(({ typescript }) => typescript) ? this.inTypeScript(origin) : undefined;
    for (const variation of planned) {
      const start = variation.typescript ? typed : origin;
      if (!start) continue;
      this.queue.push({ origin: start, variation, changes: variation.vary(start.base)[Symbol.iterator]() });
    }
  }

  private inTypeScript(origin: Origin): Origin | undefined {
    const { example } = origin.base.trial;
    const { filename = this.linter.subject.filename } = example;
    if (isTypeScriptFile(filename)) return origin;
    if (!this.linter.subject.typescript) return undefined;
    const twin = new Trial(this.linter, {
      ...example,
      filename: withExtension(filename, filename.endsWith("x") ? ".tsx" : ".ts"),
    });
    const candidates = runOracles(twin);
    this.candidates.push(...candidates.filter((candidate) => !origin.faults.has(faultOf(candidate))));
    return this.originOf(twin, candidates, origin.depth, origin.natural);
  }

  private originOf(
    trial: Trial,
    candidates: Candidate[],
    depth: number,
    natural: boolean,
  ): Origin | undefined {
    if (trial.outcome.state !== "linted") return undefined;
    return {
      base: new BaseExample(trial, trial.outcome.source),
      faults: new Set(candidates.map(faultOf)),
      depth,
      natural,
    };
  }

  private attempt(origin: Origin, variation: Variation, change: VariantEdit): void {
    const { example } = origin.base.trial;
    const code = applyEdits(example.code, change.edits);
    const { options = example.options, filename = example.filename } = change;
    const identity = JSON.stringify([code, options, filename, variation.checks]);
    if (this.tried.has(identity)) return;
    this.tried.add(identity);
    this.variants++;

    const trial = new Trial(this.linter, { ...example, code, options, filename });
    if (!trial.source || (change.options && refusesOptions(trial))) return;
    const own = runOracles(trial);
    const found = own.filter((candidate) => !origin.faults.has(faultOf(candidate)));
    if (own.length === 0 && origin.natural) found.push(...this.compare(origin, variation, change, trial));
    for (const candidate of found) this.note({ ...candidate, variation, detail: change.detail });
    if (trial.reports.length > 0 && code.length <= LONGEST_ORIGIN)
      this.follow(origin, variation, change, trial, own);
  }

  /** The checks that a variation asks for, against the code that it started from. */
  private compare(
    { base }: Origin,
    variation: Variation,
    { control: edits }: VariantEdit,
    trial: Trial,
  ): Candidate[] {
    const { checks, unless } = variation;
    if (!checks || unless?.test(this.linter.subject.about)) return [];
    const control = Array.isArray(edits)
      ? trial.on(applyEdits(base.source.text, edits))
      : edits
        ? undefined
        : base.trial;
    return runOracles(trial, checks, control).filter(
      ({ check }) => !isAboutVerdict(check) || !this.intended.allows(variation, trial, control),
    );
  }

  private note(candidate: Candidate): void {
    const seen = this.count(`${candidate.check} ${causeOf(candidate)}`);
    if (seen === 1) this.lastGain = this.variants;
    if (seen <= CANDIDATES_PER_CAUSE) this.candidates.push(candidate);
  }

  private follow(
    parent: Origin,
    variation: Variation,
    change: VariantEdit,
    trial: Trial,
    own: Candidate[],
  ): void {
    const isPromoted =
      parent.depth === 0 && this.isNew(trial, change.options) && this.count("promotions") <= MOST_PROMOTIONS;
    const leadsOn =
      variation.leadsTo && parent.depth < 2 && this.count(`after ${variation.name}`) <= MOST_FOLLOW_UPS;
    const slot = this.pool.length < POOL_SIZE ? this.pool.length : uniformInt(this.random, 0, POOL_SIZE * 4);
    if (!isPromoted && !leadsOn && slot >= POOL_SIZE) return;

    const natural = parent.natural && Boolean(change.options ?? variation.leadsTo);
    const origin = this.originOf(trial, own, parent.depth + 1, natural);
    if (!origin) return;
    if (slot < POOL_SIZE) this.pool[slot] = origin;
    if (isPromoted)
      this.plan(
        origin,
        variations.filter((other) => !change.options || other !== variation),
      );
    else if (leadsOn) this.plan(origin, variation.leadsTo ?? []);
  }

  /** Whether the rule has not yet shown this: a message, a fix for it or, under other options, another output. */
  private isNew(trial: Trial, options?: unknown[]): boolean {
    const before = this.behaviours.size;
    const messages = trial.reports.map((report) => `${topicOf(report)} ${Boolean(report.fix)}`);
    for (const message of messages) this.behaviours.add(message);
    const isNewMessage = this.behaviours.size > before;
    const result = JSON.stringify([trial.example.code, messages, trial.fixed]);
    const isNewResult = !this.behaviours.has(result);
    this.behaviours.add(result);
    return isNewMessage || (options !== undefined && isNewResult);
  }

  private count(key: string): number {
    const count = (this.tally.get(key) ?? 0) + 1;
    this.tally.set(key, count);
    return count;
  }
}

/** A rule may throw on purpose to refuse the options that we made up. That is no crash. */
function refusesOptions({ outcome }: Trial): boolean {
  if (outcome.state !== "crashed") return false;
  const { name, message } = outcome.error;
  return name === "Error" || /^(?!Cannot ).*option/i.test(message);
}
