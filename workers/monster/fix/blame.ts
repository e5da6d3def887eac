import { groupBy } from "../../../plans/group-by.ts";
import { spanOf, type Range } from "../../text-edits.ts";
import type { Candidate } from "./candidates.ts";
import { originFinder } from "./line-changes.ts";
import type { Problem } from "./search.ts";
import type { Workspace } from "./workspace.ts";

export type Blame = (file: string, offset: number | undefined, reason: string) => Problem<Candidate>;

const overlaps = (a: Range, b: Range): boolean => a[0] <= b[1] && b[0] <= a[1];

/**
 * Names the suspects for a problem at a place in the workspace: the edits that reach that place, then the others in
 * its file, then those in the files that it imports.
 */
export function blameAmong(
  candidates: readonly Candidate[],
  workspace: Workspace,
  acceptedText: (file: string) => string,
): Blame {
  const byFile = groupBy(candidates, ({ file }) => file);
  const reaching = groupBy(
    candidates.flatMap((candidate) =>
      [{ file: candidate.file, range: spanOf(candidate.edits) }, ...(candidate.reach ?? [])].map((place) => ({
        ...place,
        candidate,
      })),
    ),
    ({ file }) => file,
  );
  const origins = new Map<string, (offset: number) => Range>();
  const dependents = new Map<string, Map<string, number>[]>();

  function importedBy(file: string): Candidate[][] {
    const distanceFrom = (edited: string): number => {
      if (!dependents.has(edited))
        dependents.set(
          edited,
          workspace.typeChecks.map((check) => check.dependentsOf([edited])),
        );
      return Math.min(...(dependents.get(edited) ?? []).map((distances) => distances.get(file) ?? Infinity));
    };
    const byDistance = groupBy(
      [...byFile.keys()].filter((edited) => edited !== file),
      distanceFrom,
    );
    return [...byDistance]
      .filter(([distance]) => distance < Infinity)
      .sort(([a], [b]) => a - b)
      .map(([, files]) => files.flatMap((edited) => byFile.get(edited) ?? []));
  }

  return (file, offset, reason) => {
    const origin = origins.get(file) ?? originFinder(acceptedText(file), workspace.read(file));
    origins.set(file, origin);
    const place = offset === undefined ? undefined : origin(offset);
    const near = (reaching.get(file) ?? []).filter(({ range }) => place && overlaps(range, place));
    return {
      key: JSON.stringify([file, place?.[0], reason]),
      reason,
      suspects: [
        [...new Set(near.map(({ candidate }) => candidate))],
        byFile.get(file) ?? [],
        ...importedBy(file),
      ],
    };
  };
}
