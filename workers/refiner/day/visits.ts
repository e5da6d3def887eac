import type { Json } from "../../../plans/schema.ts";

/** The last examination of a rule. It decides only what to examine next, never what may be written. */
export interface Visit {
  rule: string;
  /** A hash of the rule's source, tests and docs. */
  digest: string;
  date: string;
  /** Serious findings that had no room for an issue. */
  waiting: number;
}

const visitLine = /^revisit\/1 (.+) digest=(\w+) examined=(\d{4}-\d\d-\d\d) waiting=(\d+)$/gm;
/** A snapshot holds 32 actions of 8,192 characters, and 256 KiB in all. */
const LINES_PER_ACTION = 40;
const MOST_VISITS = 1200;

/** Each snapshot repeats the visits of the one before, so the newest that has any has all. */
export function visitsIn(memory: readonly Json[]): Visit[] {
  for (const snapshot of memory) {
    const { next_actions: actions } = (snapshot ?? {}) as { next_actions?: unknown };
    const lines = Array.isArray(actions) ? [...actions.join("\n").matchAll(visitLine)] : [];
    if (lines.length > 0)
      return lines.map(([, rule = "", digest = "", date = "", waiting]) => ({
        rule,
        digest,
        date,
        waiting: Number(waiting),
      }));
  }
  return [];
}

export function asActions(visits: readonly Visit[]): string[] {
  const lines = visits
    .slice(0, MOST_VISITS)
    .map(
      ({ rule, digest, date, waiting }) =>
        `revisit/1 ${rule} digest=${digest} examined=${date} waiting=${waiting}`,
    );
  return Array.from({ length: Math.ceil(lines.length / LINES_PER_ACTION) }, (_, index) =>
    lines.slice(index * LINES_PER_ACTION, (index + 1) * LINES_PER_ACTION).join("\n"),
  );
}
