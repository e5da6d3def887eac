import { groupBy } from "../../../plans/group-by.ts";
import { applyEdits, spanOf, touches, type Edit, type Range } from "../../text-edits.ts";
import { editsOf } from "../proof/prove.ts";
import { dependentsOf } from "../types/importers.ts";
import type { Candidate } from "./candidates.ts";
import { originFinder } from "./line-changes.ts";
import type { Problem } from "./search.ts";
import type { Workspace } from "./workspace.ts";

export type Blame = (file: string, offset: number | undefined, reason: string) => Problem<Candidate>;

const ownPlaces = ({ file, edits, reach }: Candidate): { file: string; range: Range }[] =>
  reach ? edits.map(({ range }) => ({ file, range })) : [{ file, range: spanOf(edits) }];

/** Where an offset is after some edits. One inside an edit moves to that edit's start. */
export function offsetAfter(edits: readonly Edit[], offset: number): number {
  let moved = offset;
  for (const { range, text } of edits) {
    if (range[0] >= offset) continue;
    moved += range[1] <= offset ? text.length - (range[1] - range[0]) : range[0] - offset;
  }
  return moved;
}

/**
 * Names the suspects for a problem at a place in the workspace: the edits that reach it, the closest first, then the others in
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
      [...ownPlaces(candidate), ...(candidate.reach ?? [])].map((place) => ({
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
          workspace.typeChecks.map(({ project }) => dependentsOf(project, [edited])),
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

  /** Unless the file was tidied up afterwards, the edits themselves tell the exact place. */
  function originIn(file: string): (offset: number) => Range {
    const [before, after] = [acceptedText(file), workspace.read(file)];
    const edits = editsOf(byFile.get(file) ?? []);
    if (applyEdits(before, edits) !== after) return originFinder(before, after);
    const undone = edits.map(({ range, text }): Edit => {
      const start = offsetAfter(edits, range[0]);
      return { range: [start, start + text.length], text: before.slice(...range) };
    });
    return (offset) => [offsetAfter(undone, offset), offsetAfter(undone, offset + 1)];
  }

  return (file, offset, reason) => {
    const origin = origins.get(file) ?? originIn(file);
    origins.set(file, origin);
    const place = offset === undefined ? undefined : origin(offset);
    const near = (reaching.get(file) ?? []).filter(({ range }) => place && touches(range, place));
    const bySize = [...groupBy(near, ({ range }) => range[1] - range[0])].sort(([a], [b]) => a - b);
    return {
      key: JSON.stringify([file, place?.[0], reason]),
      reason,
      suspects: [
        ...bySize.map(([, same]) => [...new Set(same.map(({ candidate }) => candidate))]),
        byFile.get(file) ?? [],
        ...importedBy(file),
      ],
    };
  };
}
