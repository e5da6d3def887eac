import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import type { RandomGenerator } from "pure-rand/types/RandomGenerator";
import { isAboutVerdict } from "../checks.ts";
import { variations } from "../variations/all.ts";
import type { Change, Variation } from "../variations/variation.ts";
import { Intentions } from "./intended.ts";
import type { Rig } from "./rig.ts";
import { Specimen } from "./specimen.ts";
import { isTypeScriptFile, withExtension } from "./subject.ts";
import { causeOf, hangOn, judge, type Suspect } from "./suspects.ts";
import { applyEdits } from "./syntax.ts";
import { topicOf, Trial } from "./trial.ts";
import { HANG_MS, STOPPED, stopwatch, unlessStuck, withinLimit } from "./watchdog.ts";

/** An example that variations start from. */
interface Origin {
  specimen: Specimen;
  /** The faults that it has itself, which its variants only inherit. */
  faults: Set<string>;
  /** How many variations lie between it and a seed. */
  depth: number;
  /** Whether it still reads like code that a person wrote. Only such code is given a verdict. */
  natural: boolean;
}

interface Experiment {
  origin: Origin;
  variation: Variation;
  changes: Iterator<Change>;
}

const BATCH_MS = 50;
/** Bounds the memory of a long run. */
const MOST_VARIANTS = 200_000;
const MOST_PROMOTIONS = 8;
const MOST_FOLLOW_UPS = 6;
const LONGEST_ORIGIN = 400;
const POOL_SIZE = 200;
const SUSPECTS_PER_CAUSE = 3;
/** Random compositions end once this many in a row have shown nothing new. */
const PATIENCE = 1500;

const faultOf = ({ check, observation }: Suspect): string => `${check} ${observation.cause}`;

/**
 * Tries every variation on every seed in turn, so that each gets its share of a short budget.
 * Variants that reach something new are varied in their turn, and what time is left goes to random compositions.
 */
export class Search {
  readonly suspects: Suspect[] = [];
  variants = 0;
  private readonly queue: Experiment[] = [];
  private readonly pool: Origin[] = [];
  private readonly tried = new Set<string>();
  private readonly behaviours = new Set<string>();
  private readonly tally = new Map<string, number>();
  private readonly intentions: Intentions;
  private readonly random: RandomGenerator;
  private lastNews = 0;

  constructor(
    private readonly rig: Rig,
    /** Every example that its author calls valid. */
    valid: readonly Trial[],
    seed: number,
  ) {
    this.intentions = new Intentions(valid);
    this.random = xoroshiro128plus(seed);
  }

  addSeed(trial: Trial): void {
    this.isNew(trial);
    const origin = this.originOf(trial, judge(trial), 0, true);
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
      const example = this.rig.current;
      if (ended === STOPPED && example && unlessStuck(HANG_MS, () => this.rig.lint(example)) === STOPPED) {
        this.suspects.push(hangOn(example));
        return;
      }
    }
  }

  private step(): boolean {
    const experiment = this.queue.shift();
    if (!experiment) return this.compose();
    const next = experiment.changes.next();
    if (next.done) return true;
    this.attempt(experiment.origin, experiment.variation, next.value);
    this.queue.push(experiment);
    this.lastNews = this.variants;
    return true;
  }

  private compose(): boolean {
    const origin = this.pick(this.pool);
    if (!origin || this.variants - this.lastNews > PATIENCE) return false;
    const { filename = "" } = origin.specimen.trial.example;
    const variation = this.pick(
      variations.filter(({ typescript }) => !typescript || isTypeScriptFile(filename)),
    );
    const changes = variation ? [...variation.vary(origin.specimen)] : [];
    for (let count = Math.min(changes.length, 3); count > 0; count--) {
      const change = this.pick(changes);
      if (variation && change) this.attempt({ ...origin, natural: false }, variation, change);
    }
    // So that a pool with nothing left to try runs out of patience too.
    this.lastNews--;
    return true;
  }

  private pick<Item>(items: readonly Item[]): Item | undefined {
    return items[uniformInt(this.random, 0, Math.max(items.length - 1, 0))];
  }

  private plan(origin: Origin, planned: readonly Variation[]): void {
    const typed = planned.some(({ typescript }) => typescript) ? this.inTypeScript(origin) : undefined;
    for (const variation of planned) {
      const start = variation.typescript ? typed : origin;
      if (start)
        this.queue.push({
          origin: start,
          variation,
          changes: variation.vary(start.specimen)[Symbol.iterator](),
        });
    }
  }

  private inTypeScript(origin: Origin): Origin | undefined {
    const { example } = origin.specimen.trial;
    const { filename = this.rig.subject.filename } = example;
    if (isTypeScriptFile(filename)) return origin;
    if (!this.rig.subject.typescript) return undefined;
    const twin = new Trial(this.rig, {
      ...example,
      filename: withExtension(filename, filename.endsWith("x") ? ".tsx" : ".ts"),
    });
    const suspects = judge(twin);
    this.suspects.push(...suspects.filter((suspect) => !origin.faults.has(faultOf(suspect))));
    return this.originOf(twin, suspects, origin.depth, origin.natural);
  }

  private originOf(trial: Trial, suspects: Suspect[], depth: number, natural: boolean): Origin | undefined {
    if (trial.outcome.state !== "linted") return undefined;
    return {
      specimen: new Specimen(trial, trial.outcome.source),
      faults: new Set(suspects.map(faultOf)),
      depth,
      natural,
    };
  }

  private attempt(origin: Origin, variation: Variation, change: Change): void {
    const { example } = origin.specimen.trial;
    const code = applyEdits(example.code, change.edits);
    const { options = example.options, filename = example.filename } = change;
    const identity = JSON.stringify([code, options, filename, variation.checks]);
    if (this.tried.has(identity)) return;
    this.tried.add(identity);
    this.variants++;

    const trial = new Trial(this.rig, { ...example, code, options, filename });
    if (!trial.source || (change.options && refusesOptions(trial))) return;
    const own = judge(trial);
    const found = own.filter((suspect) => !origin.faults.has(faultOf(suspect)));
    if (own.length === 0 && origin.natural) found.push(...this.compare(origin, variation, change, trial));
    for (const suspect of found) this.note({ ...suspect, variation, detail: change.detail });
    if (trial.reports.length > 0 && code.length <= LONGEST_ORIGIN)
      this.follow(origin, variation, change, trial, own);
  }

  /** The checks that a variation asks for, against the code that it started from. */
  private compare(
    { specimen }: Origin,
    variation: Variation,
    { control: edits }: Change,
    trial: Trial,
  ): Suspect[] {
    const { checks, unless } = variation;
    if (!checks || unless?.test(this.rig.subject.about)) return [];
    const control = Array.isArray(edits)
      ? trial.on(applyEdits(specimen.source.text, edits))
      : edits
        ? undefined
        : specimen.trial;
    return judge(trial, checks, control).filter(
      ({ check }) => !isAboutVerdict(check) || !this.intentions.allows(variation, trial, control),
    );
  }

  private note(suspect: Suspect): void {
    const seen = this.count(`${suspect.check} ${causeOf(suspect)}`);
    if (seen === 1) this.lastNews = this.variants;
    if (seen <= SUSPECTS_PER_CAUSE) this.suspects.push(suspect);
  }

  private follow(parent: Origin, variation: Variation, change: Change, trial: Trial, own: Suspect[]): void {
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

/** A rule may check invented options itself. Only what the engine throws is a crash then. */
function refusesOptions({ outcome }: Trial): boolean {
  if (outcome.state !== "crashed") return false;
  const { name, message } = outcome.error;
  return name === "Error" || /^(?!Cannot ).*option/i.test(message);
}
