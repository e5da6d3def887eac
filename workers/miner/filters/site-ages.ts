import { groupBy } from "../../../plans/group-by.ts";
import type { Commit, PastEdit } from "../convention.ts";
import type { History } from "../history/history.ts";
import { squeeze } from "../syntax/parse.ts";
import { readBlobs } from "../tree/files.ts";
import type { Site } from "../tree/tree.ts";

/**
 * - `drift`: written after the team had made most of its edits.
 * - `skipped`: left standing by a commit that made the edit elsewhere in the same file.
 * - `unvisited`: older than the edits, in a file that they never reached.
 */
type Age = "drift" | "skipped" | "unvisited";

export interface AgedSite extends Site {
  age: Age;
}

/** The commit by which half of the edits had been made. */
function midpointCommit(edits: readonly PastEdit[]): Commit | undefined {
  return edits.toSorted((a, b) => b.commit.position - a.commit.position)[Math.floor((edits.length - 1) / 2)]
    ?.commit;
}

/** Dates the sites of many conventions with one read of git, by looking for each in an earlier version of its file. */
export async function dateSites(
  root: string,
  history: History,
  cases: readonly { edits: readonly PastEdit[]; sites: readonly Site[] }[],
): Promise<AgedSite[][]> {
  const plans = cases.map(({ edits, sites }) => {
    const midpoint = midpointCommit(edits);
    const visits = groupBy(edits, ({ file }) => file);
    return [...groupBy(sites, ({ file }) => file)].map(([file, here]) => {
      const visit = visits.get(file)?.[0]?.commit;
      const commit = visit ?? midpoint;
      return {
        here,
        isVisited: visit !== undefined,
        version: commit ? `${commit.hash}:${history.pathIn(commit, file)}` : "",
      };
    });
  });
  const texts = await readBlobs(
    root,
    plans
      .flat()
      .map(({ version }) => version)
      .filter(Boolean),
  );
  const squeezed = new Map([...texts].map(([version, text]) => [version, squeeze(text)]));

  return plans.map((files) =>
    files.flatMap(({ here, isVisited, version }) =>
      [...groupBy(here, ({ code }) => code)].flatMap(([code, alike]) => {
        const then = occurrences(squeezed.get(version) ?? "", code);
        return alike.map((site, index): AgedSite => ({
          ...site,
          age: index >= then ? "drift" : isVisited ? "skipped" : "unvisited",
        }));
      }),
    ),
  );
}

const occurrences = (text: string, code: string): number => text.split(code).length - 1;
