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

/** Stands in for the digest after an examination that failed, which therefore never counts as done. */
export const FAILED = "failed";

/** Stands in for it after a second failure, which is unlikely to pass until something changes. */
export const failedAt = (commit: string): string => FAILED + commit.slice(0, 12);
export const hasFailed = ({ digest }: Visit): boolean => digest.startsWith(FAILED);

const visitLine = /^revisit\/1 (.+) digest=(\w+) examined=(\d{4}-\d\d-\d\d) waiting=(\d+)$/gm;
/** A snapshot holds 32 actions of 8,192 characters, and 256 KiB in all. */
const LINES_PER_ACTION = 40;
const MOST_VISITS = 1200;
const MOST_FIXED = 1000;

/** Each snapshot repeats the lines of the one before, so the newest that has any has all. */
function newestLines(memory: readonly Json[], line: RegExp): RegExpExecArray[] {
  const bySnapshot = memory.map((snapshot) => {
    const { next_actions: actions } = (snapshot ?? {}) as { next_actions?: unknown };
    return Array.isArray(actions) ? [...actions.join("\n").matchAll(line)] : [];
  });
  return bySnapshot.find((lines) => lines.length > 0) ?? [];
}

export function visitsIn(memory: readonly Json[]): Visit[] {
  return newestLines(memory, visitLine).map(([, rule = "", digest = "", date = "", waiting]) => ({
    rule,
    digest,
    date,
    waiting: Number(waiting),
  }));
}

/** The numbers of the issues whose bug was once seen fixed. Only that tells a bug that came back from one never fixed. */
export function fixedIssuesIn(memory: readonly Json[]): number[] {
  return newestLines(memory, /^fixed\/1\b(.*)$/gm).flatMap(
    ([, numbers = ""]) => numbers.match(/\d+/g)?.map(Number) ?? [],
  );
}

export const asFixedAction = (issues: readonly number[]): string =>
  ["fixed/1", ...issues.slice(-MOST_FIXED)].join(" ");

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
