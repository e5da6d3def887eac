import type { SnippetLinter } from "../runner/snippet-linter.ts";
import { HANG_MS, SLOW_HANG_MS, STOPPED, stopwatch, unlessStuck, withinLimit } from "../runner/watchdog.ts";
import { hangOn, type Candidate } from "./candidates.ts";

/** Starting the watchdog costs as much as a snippet, so it watches many steps at a time. */
const BATCH_MS = 250;

/** A step that is stopped only for a busy processor is lost, so the limit grows with the time spent waiting. */
function batchLimitMs(): number {
  const { user, system } = process.cpuUsage();
  const slowdown = Math.max(performance.now() / ((user + system) / 1000), 1);
  return Math.min(BATCH_MS + HANG_MS * slowdown, SLOW_HANG_MS);
}

/** Runs the stages of one examination within its cap on time, and ends them all once the rule hangs. */
export class Steps {
  hang: Candidate | undefined;
  /** Whether the cap ended a stage early. */
  wasCapped = false;
  private readonly spent = stopwatch();

  constructor(
    private readonly linter: SnippetLinter,
    private readonly limitMs: number,
  ) {}

  /** Whether less than this share of the time is used. */
  hasTime(share: number): boolean {
    const hasTime = this.spent() < this.limitMs * share;
    this.wasCapped ||= !hasTime;
    return hasTime;
  }

  leftUntil(share: number): number {
    return this.limitMs * share - this.spent();
  }

  /** Calls `step` until it gives false, for at least one batch. A hang for which `isPassed` holds ends nothing. */
  repeat(share: number, step: () => boolean, isPassed?: (hang: Candidate) => boolean): void {
    const { linter } = this;
    const limitMs = linter.subject.typed ? SLOW_HANG_MS : batchLimitMs();
    for (let hasWork = !this.hang; hasWork; hasWork &&= !this.hang && this.hasTime(share)) {
      const ended = withinLimit(limitMs, () => {
        const batchEnd = performance.now() + BATCH_MS;
        while (hasWork && performance.now() < batchEnd) hasWork = step();
      });
      const example = linter.current;
      const hangs =
        ended === STOPPED && example && unlessStuck(HANG_MS, () => linter.lint(example)) === STOPPED;
      if (hangs && !isPassed?.(hangOn(example))) this.hang = hangOn(example);
    }
  }

  /** Visits items until `visit` gives false. */
  each<Item>(share: number, items: readonly Item[], visit: (item: Item, index: number) => unknown): void {
    let next = 0;
    this.repeat(share, () => next < items.length && visit(items[next] as Item, next++) !== false);
  }
}
