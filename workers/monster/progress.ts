import type { Diagnostic } from "../../checkout/scan/result.ts";
import type { Debt } from "./debt.ts";
import type { Moves } from "./moves.ts";
import { evidenceId, optionsDigest, type ItemRecord, type TrackedFile } from "./record.ts";

/** What became of an item's findings. After a failed scan, only the open ones are known. */
export interface Progress {
  open: Diagnostic[];
  /** Evidence ids. */
  fixed: string[];
  silenced: { id: string; file: string; how: string }[];
}

const HIDDEN = "a disable comment or suppression hides them";

export function progressOf(record: ItemRecord, debt: Debt, moves: Moves): Progress {
  const progress: Progress = { open: [], fixed: [], silenced: [] };
  const { rule } = record;
  const taken = new Set<Diagnostic>();
  const ownFiles = new Set(record.files.map(({ file }) => file));

  for (const tracked of record.files) {
    const moved = (identity: string): Diagnostic | undefined =>
      debt
        .withIdentity(identity)
        .find(
          (match) =>
            !taken.has(match) && !ownFiles.has(match.file) && moves.mayHaveMoved(tracked.file, match.file),
        );
    /** Whether the finding is still there, either reported or suppressed. */
    const remains = (identity: string, finding: Diagnostic | undefined): boolean => {
      if (!finding) return false;
      taken.add(finding);
      if (!("suppression" in finding)) progress.open.push(finding);
      else
        progress.silenced.push({ id: evidenceId(tracked.file, identity), file: tracked.file, how: HIDDEN });
      return true;
    };
    // Git misses the rename of a heavily edited file, so also look for its findings in other files.
    const file =
      tracked.file in debt.scan.linted
        ? tracked.file
        : (moves.pathNow(tracked.file) ?? tracked.identities.map(moved).find(Boolean)?.file);
    const [reported, suppressed] =
      file === undefined ? [[], []] : [debt.reported(rule, file), debt.suppressed(rule, file)];
    const untaken = (findings: Diagnostic[]): Diagnostic[] => findings.filter((one) => !taken.has(one));
    const byIdentity = new Map(untaken([...reported, ...suppressed]).map((one) => [one.identity, one]));
    const missing = tracked.identities.filter((identity) => !remains(identity, byIdentity.get(identity)));

    // Editing a line changes a finding's identity. So if the file has more other findings than were
    // recorded, take the extra ones to be the item's missing findings.
    const edited = [
      ...untaken(suppressed).slice(tracked.suppressed),
      ...untaken(reported).slice(tracked.others),
    ];
    const gone = missing.filter((identity) => !remains(identity, edited.pop() ?? moved(identity)));

    const how = file === undefined ? undefined : silencingIn(debt, rule, file, tracked);
    for (const id of gone.map((identity) => evidenceId(tracked.file, identity))) {
      if (how) progress.silenced.push({ id, file: tracked.file, how });
      else progress.fixed.push(id);
    }
  }
  const open = inSourceOrder(progress.open);
  return debt.scan.verdict === "failed" ? { open, fixed: [], silenced: [] } : { ...progress, open };
}

/** Why this file's findings may have vanished without a fix. */
function silencingIn(debt: Debt, rule: string, file: string, tracked: TrackedFile): string | undefined {
  if (!(file in debt.scan.linted)) return "the file is now ignored";
  const options = optionsDigest(debt, rule, file);
  if (options === tracked.options) return undefined;
  if (options === "") return "the rule is now off";
  return rule in debt.scan.ruleCode ? "the rule's code or options changed" : "the rule's options changed";
}

export function inSourceOrder(findings: readonly Diagnostic[]): Diagnostic[] {
  return findings.toSorted(
    (a, b) => Number(a.file > b.file) - Number(a.file < b.file) || a.line - b.line || a.column - b.column,
  );
}
