import { groupBy } from "../../plans/group-by.ts";
import { ruleOf, rulesFor, type Diagnostic, type Scan, type SuppressedDiagnostic } from "../scan/result.ts";
import { Alignment } from "./alignment.ts";
import type { ChangedText } from "./changes.ts";
import { newDisableComments, type DisableComment } from "./disable-comments.ts";
import { matchFindings } from "./match.ts";

export interface Comparison {
  added: Diagnostic[];
  /** How many of the base's findings were fixed or deleted. One that was hidden or turned off does not count. */
  removed: number;
  /** The findings that a comment or the suppressions file hides now, and did not in the base. */
  suppressed: SuppressedDiagnostic[];
  disableComments: DisableComment[];
}

const hiddenBy = (finding: Diagnostic): string | undefined =>
  (finding as Partial<SuppressedDiagnostic>).suppression?.kind;

/** `own` are the working tree's files that a commit would hold. No change can answer for the others. */
export function compare(
  base: Scan,
  head: Scan,
  changes: readonly ChangedText[],
  own: ReadonlySet<string>,
): Comparison {
  const changeFrom = new Map(changes.map((change) => [change.from, change]));
  const nameToday = (file: string): string | undefined =>
    changeFrom.has(file) ? changeFrom.get(file)?.to : file;
  const isOwn = ({ file }: Diagnostic): boolean => own.has(file);
  const before = [...base.diagnostics, ...base.suppressedDiagnostics].filter(
    (one) => isOwn(one) || changeFrom.has(one.file),
  );
  const [shown, hidden] = [head.diagnostics.filter(isOwn), head.suppressedDiagnostics.filter(isOwn)];
  const earlier = matchFindings(before, [...shown, ...hidden], changes);

  const byFile = groupBy([...shown, ...hidden], ({ file }) => file);
  // The base says nothing of a file that it could not lint, so there only new code has new findings.
  const onOldCode = new Set(
    base.unknown.flatMap(({ file }) =>
      onKeptLines(byFile.get(nameToday(file) ?? "") ?? [], changeFrom.get(file)),
    ),
  );
  const isNew = (finding: Diagnostic, isChanged: (old: Diagnostic) => boolean): boolean => {
    const old = earlier.get(finding);
    return old ? isChanged(old) : !onOldCode.has(finding);
  };
  const continued = new Set(earlier.values());
  const isRemoved = (old: Diagnostic): boolean => {
    const file = nameToday(old.file);
    const isStillJudged =
      file === undefined ||
      (old.ruleId === null ? file in head.linted : ruleOf(old) in (rulesFor(head, file) ?? {}));
    return !continued.has(old) && hiddenBy(old) !== "directive" && isStillJudged;
  };
  return {
    // A suppressions file holds known debt, and one finding too many uncovers all of its rule in the file.
    added: shown.filter((finding) => isNew(finding, (old) => hiddenBy(old) === "directive")),
    removed: before.filter(isRemoved).length,
    suppressed: hidden.filter((finding) => isNew(finding, (old) => hiddenBy(old) === undefined)),
    disableComments: newDisableComments(changes),
  };
}

function onKeptLines(findings: Diagnostic[], change: ChangedText | undefined): Diagnostic[] {
  if (!change) return findings;
  const alignment = new Alignment(change.before, change.after);
  return findings.filter(
    (finding) => alignment.keptShare("after", alignment.after.extentOf(finding)) > 1 / 2,
  );
}
