import { topicOf } from "../runner/trial.ts";
import { lineage, nodeAround, roleOf } from "../syntax/nodes.ts";
import type { BaseExample } from "../variations/base-example.ts";
import type { VariantEdit, Variation } from "../variations/variation.ts";

export interface Planned<Origin> {
  origin: Origin;
  variation: Variation;
  change: VariantEdit;
}

interface Lane<Origin> {
  variation: Variation;
  sources: { origin: Origin; changes?: Iterator<VariantEdit> }[];
  kinds: Set<string>;
  /** Edits like one that was already made to another example. */
  repeats: Planned<Origin>[];
}

/** Making a variant costs little, but not nothing. */
const MOST_SKIPS = 12;

/**
 * Variations take turns, and within each the examples do, so that any budget is spread over all of them.
 * An edit that was already made at the same kind of place waits until the variation has nothing else.
 */
export class VariantQueue<Origin extends { base: BaseExample }> {
  /** Whose turn it is. */
  current: Omit<Planned<Origin>, "change"> | undefined;
  private readonly lanes = new Map<Variation, Lane<Origin>>();
  private turns: Lane<Origin>[] = [];

  /** An origin that is `urgent` goes before the others. */
  add(origin: Origin, variation: Variation, urgent = false): void {
    const lane = this.lanes.get(variation) ?? { variation, sources: [], kinds: new Set(), repeats: [] };
    this.lanes.set(variation, lane);
    if (urgent) lane.sources.unshift({ origin });
    else lane.sources.push({ origin });
  }

  next(): Planned<Origin> | undefined {
    for (;;) {
      if (this.turns.length === 0) {
        const busy = [...this.lanes.values()].filter(
          ({ sources, repeats }) => sources.length + repeats.length > 0,
        );
        this.turns = busy
          .flatMap((lane) => Array<Lane<Origin>>(lane.variation.turns ?? 1).fill(lane))
          .reverse();
      }
      const lane = this.turns.pop();
      this.current = undefined;
      const planned =
        lane && nextIn(lane, (origin) => (this.current = { origin, variation: lane.variation }));
      if (planned || !lane) return planned;
    }
  }
}

/** An old or foreign parser may give a tree that a variation does not expect. It then has nothing more to offer. */
export function* changesOf(variation: Variation, base: BaseExample): Generator<VariantEdit> {
  try {
    for (const change of variation.vary(base))
      if (variation.suitsTemplates || !change.edits.some(({ range }) => base.trial.isInTemplate(range)))
        yield change;
  } catch (error) {
    if (!(error instanceof TypeError) || base.trial.example.parser === undefined) throw error;
  }
}

function nextIn<Origin extends { base: BaseExample }>(
  lane: Lane<Origin>,
  onStart: (origin: Origin) => void,
): Planned<Origin> | undefined {
  const { variation, sources, kinds, repeats } = lane;
  for (let source = sources.shift(); source; source = sources.shift()) {
    const { origin } = source;
    onStart(origin);
    source.changes ??= changesOf(variation, origin.base);
    for (let skips = 0; ; skips++) {
      const next = source.changes.next();
      if (next.done) break;
      const planned = { origin, variation, change: next.value };
      if (kinds.size < kinds.add(kindOf(origin.base, next.value)).size || skips === MOST_SKIPS) {
        sources.push(source);
        return planned;
      }
      repeats.push(planned);
    }
  }
  return repeats.shift();
}

/** What an edit writes, less the example's own words, where it writes it, and what the rule says of the example. */
function kindOf({ source, trial, words }: BaseExample, { edits, options, detail }: VariantEdit): string {
  const [first] = edits;
  const node = first && nodeAround(source, first.range);
  const text = first?.text.replace(/[\w$]+/g, (word) => (words.has(word) ? "_" : word));
  const [report] = trial.reports;
  const verdict = report ? `${topicOf(report)} ${Boolean(report.fix)}` : "";
  return [
    verdict,
    node?.type,
    node && lineage(node).slice(0, 3).map(roleOf),
    text,
    detail,
    JSON.stringify(options),
  ].join();
}
