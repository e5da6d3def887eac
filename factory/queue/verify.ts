import { commitsOf, type Segment } from "./history.ts";
import { badLedger, nothingReplayed, replay } from "./replay.ts";

/** Replays the whole history from its first line, so that each Checkpoint is checked against what it replaced. */
export function verifyHistory(segments: readonly Segment[]): {
  lines: number;
  works: number;
  checkpoints: number;
} {
  const admitted = new Set<string>();
  let replayed = nothingReplayed;
  for (const segment of segments) {
    replayed = replay(segment.text, replayed);
    const commits = commitsOf(segment);
    for (const [index, { operations }] of commits.entries()) {
      for (const { work_id } of operations.filter((operation) => operation.kind === "Work")) {
        const line = replayed.lines - commits.length + index + 1;
        if (admitted.has(work_id)) throw badLedger(line, `Work ${work_id} was admitted twice`);
        admitted.add(work_id);
      }
    }
  }
  return { lines: replayed.lines, works: admitted.size, checkpoints: Math.max(segments.length - 1, 0) };
}
