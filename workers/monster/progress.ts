import type { Diagnostic } from "../../checkout/scan/result.ts";
import { reaches } from "../../checkout/scan/roots.ts";
import { isCommented, isDecided, isUnjudged, type Debt } from "./debt.ts";
import type { Moves } from "./moves.ts";
import { evidenceId, optionsDigest, type ItemRecord, type TrackedFile } from "./record.ts";
import type { Vanished } from "./vanished/judge.ts";

/** What became of an item's findings. */
export interface Progress {
  /** A finding that moved into a suppressions file is still among these. */
  open: Diagnostic[];
  /** Evidence ids. */
  fixed: string[];
  silenced: { id: string; file: string; how: string }[];
  /** Evidence ids of those that ESLint could not judge today. */
  unknown: string[];
  /** Evidence ids of those in files that the team never linted. They are neither fixed nor silenced. */
  outOfScope: string[];
  /** Evidence ids of those that are gone, where nothing can show whether they were fixed or silenced. */
  unexplained: string[];
}

/** Progress as far as the scan shows it. The vanished findings have yet to be judged. */
export interface Followed {
  progress: Progress;
  vanished: Vanished[];
}

const HIDDEN = "a disable comment hides them";
const IGNORED = "the file is now ignored";

export function followFindings(record: ItemRecord, debt: Debt, moves: Moves): Followed {
  const progress: Progress = {
    open: [],
    fixed: [],
    silenced: [],
    unknown: [],
    outOfScope: [],
    unexplained: [],
  };
  const vanished: Vanished[] = [];
  const nothingLinted = debt.scan.verdict === "failed" && Object.keys(debt.scan.linted).length === 0;
  // Only an issue has a digest, and only an issue takes in new findings.
  const mayBeLater = record.digest !== undefined;
  const taken = new Set<Diagnostic>();
  const ownFiles = new Set(record.files.map(({ file }) => file));

  for (const tracked of record.files) {
    const { rule = record.rule } = tracked;
    const isFixed = (identity: string): boolean =>
      Boolean(record.resolved || tracked.fixed?.includes(tracked.identities.indexOf(identity)));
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
      enterRemaining(progress, { tracked, identity }, finding);
      return true;
    };
    // Git misses the rename of a heavily edited file, so also look for its findings in other files.
    const file =
      tracked.file in debt.scan.linted
        ? tracked.file
        : (moves.pathNow(tracked.file) ?? tracked.identities.map(moved).find(Boolean)?.file);
    const [reported, suppressed] =
      file === undefined ? [[], []] : [debt.uncommented(rule, file), debt.commented(rule, file)];
    const untaken = (findings: Diagnostic[]): Diagnostic[] => findings.filter((one) => !taken.has(one));
    const byIdentity = new Map(untaken([...reported, ...suppressed]).map((one) => [one.identity, one]));
    const missing = tracked.identities.filter((identity) => !remains(identity, byIdentity.get(identity)));

    // Editing a line changes a finding's identity. So if the file has more other findings than were
    // recorded, guess that the extra ones are the item's missing findings, until they are judged.
    // Another finding that was only put under a comment, or taken out from one, is not extra.
    const [hidden, shown] = [untaken(suppressed), untaken(reported)];
    const extra = hidden.length + shown.length - tracked.suppressed - tracked.others;
    const edited =
      extra > 0 ? [...hidden.slice(tracked.suppressed), ...shown.slice(tracked.others)].slice(-extra) : [];

    const how = file === undefined ? undefined : silencingIn(debt, rule, file, tracked);
    for (const identity of missing) {
      const guess = isFixed(identity) ? undefined : edited.pop();
      if (guess) taken.add(guess);
      else if (remains(identity, moved(identity))) continue;
      const id = evidenceId(tracked.file, identity);
      if (isFixed(identity)) progress.fixed.push(id);
      else if (file === undefined ? nothingLinted : isUnjudged(debt.scan, file)) progress.unknown.push(id);
      else if (how === IGNORED && wasNeverInScope(debt, tracked)) progress.outOfScope.push(id);
      else if (how && !guess) progress.silenced.push({ id, file: tracked.file, how });
      else
        vanished.push({
          rule,
          identity,
          tracked,
          file,
          base: tracked.commit ?? record.commit,
          mayBeLater,
          guess,
        });
    }
  }
  return { progress, vanished };
}

/** Enters a finding that is still there as `finding`, either reported or suppressed. */
export function enterRemaining(
  progress: Progress,
  { tracked: { file, commented }, identity }: Pick<Vanished, "tracked" | "identity">,
  finding: Diagnostic,
): void {
  if (commented ? !isDecided(finding) : !isCommented(finding)) progress.open.push(finding);
  else progress.silenced.push({ id: evidenceId(file, identity), file, how: HIDDEN });
}

/** Empties the list of vanished findings, at no cost. */
export function leaveUnjudged({ progress, vanished }: Followed): void {
  for (const one of vanished.splice(0)) {
    if (one.guess) enterRemaining(progress, one, one.guess);
    else progress.unknown.push(evidenceId(one.tracked.file, one.identity));
  }
}

/** Whether an older scan of `.` took in a file that the team's own patterns or flags leave out. */
function wasNeverInScope({ scan }: Debt, { file, scoped }: TrackedFile): boolean {
  const choosesFiles = (flag: string): boolean => /^--(ext|ignore-|config)/.test(flag);
  return !scoped && scan.roots.every((root) => !reaches(root, file) || root.flags.some(choosesFiles));
}

/** What silences a whole file's findings, whatever became of its code. */
function silencingIn(debt: Debt, rule: string, file: string, tracked: TrackedFile): string | undefined {
  if (!(file in debt.scan.linted)) return IGNORED;
  return tracked.options !== "" && optionsDigest(debt, rule, file) === "" ? "the rule is now off" : undefined;
}
