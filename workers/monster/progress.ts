import type { Diagnostic } from "../../checkout/scan/result.ts";
import type { Debt } from "./debt.ts";
import type { Moves } from "./moves.ts";
import { evidenceId, optionsDigest, type ItemRecord, type TrackedFile } from "./record.ts";

/** What became of an item's findings. Those in a file that a failed scan did not judge are in no list. */
export interface Progress {
  open: Diagnostic[];
  /** Evidence ids. */
  fixed: string[];
  silenced: { id: string; file: string; how: string }[];
}

export function progressOf(
  record: ItemRecord,
  debt: Debt,
  moves: Moves,
  everywhere: ReadonlyMap<string, Diagnostic[]>,
): Progress {
  const progress: Progress = { open: [], fixed: [], silenced: [] };
  const taken = new Set<Diagnostic>();
  const take = (finding: Diagnostic | undefined): boolean => {
    if (finding) taken.add(finding);
    return finding !== undefined;
  };
  const ownFiles = new Set(record.files.map(({ file }) => file));

  for (const tracked of record.files) {
    const moved = (identity: string): Diagnostic | undefined =>
      everywhere
        .get(identity)
        ?.find(
          (twin) =>
            !taken.has(twin) && !ownFiles.has(twin.file) && moves.mayHaveMoved(tracked.file, twin.file),
        );
    // Git misses the rename of a file that was also much edited, but a finding that survived gives it away.
    const file =
      tracked.file in debt.scan.linted
        ? tracked.file
        : (moves.pathNow(tracked.file) ?? tracked.identities.map(moved).find(Boolean)?.file);
    const reported = file === undefined ? [] : debt.reported(record.rule, file);
    const byIdentity = new Map(reported.map((finding) => [finding.identity, finding]));
    const missing = tracked.identities.filter((identity) => !take(byIdentity.get(identity)));

    // Editing a line changes its identity, so findings beyond the known others stand for missing ones.
    const edited = reported.filter((finding) => !taken.has(finding)).slice(tracked.others);
    const gone = missing.filter((identity) => !take(edited.pop() ?? moved(identity)));
    if (debt.scan.verdict === "failed") continue;

    const silencing = file === undefined ? undefined : silencingIn(debt, record.rule, file, tracked);
    for (const [index, identity] of gone.entries()) {
      const id = evidenceId(tracked.file, identity);
      if (silencing && index < silencing.count)
        progress.silenced.push({ id, file: tracked.file, how: silencing.how });
      else progress.fixed.push(id);
    }
  }
  progress.open = inSourceOrder([...taken]);
  return progress;
}

/** How findings in this file can have vanished without a fix, and how many at most. */
function silencingIn(
  debt: Debt,
  rule: string,
  file: string,
  tracked: TrackedFile,
): { how: string; count: number } | undefined {
  if (!(file in debt.scan.linted)) return { how: "the file is now ignored", count: Infinity };
  const options = optionsDigest(debt, rule, file);
  if (options !== tracked.options)
    return { how: options === "" ? "the rule is now off" : "the rule's options changed", count: Infinity };
  const count = debt.suppressed(rule, file).length - tracked.suppressed;
  return count > 0 ? { how: "a disable comment or suppression hides them", count } : undefined;
}

export function inSourceOrder(findings: readonly Diagnostic[]): Diagnostic[] {
  return findings.toSorted(
    (a, b) => Number(a.file > b.file) - Number(a.file < b.file) || a.line - b.line || a.column - b.column,
  );
}
