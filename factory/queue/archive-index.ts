import type { FileChanges } from "../../checkout/store/write.ts";
import { canonical } from "../../plans/canonical-json.ts";
import { sha256 } from "../../plans/hash.ts";
import { addCreatedItems, type CreatedItems } from "./created-items.ts";
import { ARCHIVE_INDEX, ARCHIVED_WORKS, archivePath, graphFolder } from "./format.ts";
import type { Work } from "./snapshot.ts";
import type { LedgerView, Tree } from "./view.ts";

// Every run fetches the branch's tip, so the tip must not grow with age. Each checkpoint therefore leaves
// the archive of the one before in git's history, and notes here which commit holds it.

interface ArchiveIndex {
  version: 1;
  /** `keys` holds the start of each Work's id and of each graph's hash, with spaces between. */
  archives: { commit: string; keys: string }[];
  items: Record<string, CreatedItems>;
}

const workKey = (workId: string): string => workId.slice(0, 8);
const graphKey = (graphId: string): string => workKey(sha256(graphId));

async function readIndex(tree: Tree): Promise<ArchiveIndex> {
  const [file] = await tree.files([ARCHIVE_INDEX]);
  return file ? (JSON.parse(String(file)) as ArchiveIndex) : { version: 1, archives: [], items: {} };
}

export async function readWorks(tree: Tree, paths: readonly string[]): Promise<Work[]> {
  return (await tree.files(paths)).flatMap((file) => (file ? (JSON.parse(String(file)) as Work) : []));
}

async function lastArchived(tree: Tree): Promise<Work[]> {
  const names = await tree.list(ARCHIVED_WORKS);
  return readWorks(
    tree,
    names.map((name) => `${ARCHIVED_WORKS}/${name}`),
  );
}

/** The trees whose archive may hold these Works or this graph, the oldest first. */
export async function archivesWith(
  view: LedgerView,
  wanted: { workIds: readonly string[] } | { graphId: string },
): Promise<Tree[]> {
  const sought = new Set("graphId" in wanted ? [graphKey(wanted.graphId)] : wanted.workIds.map(workKey));
  const trees: Tree[] = [];
  for (const { commit, keys } of (await readIndex(view)).archives) {
    if (keys.split(" ").some((key) => sought.has(key))) trees.push(await view.earlier(commit));
  }
  return [...trees, view];
}

/** The changes that make `works` the archive, in place of the one that `commit` holds. */
export async function replaceArchive(
  tree: Tree,
  commit: string,
  works: readonly Work[],
): Promise<FileChanges> {
  const filesOf = (work: Work): [string, string][] => [
    [archivePath(work.work_id), `${canonical(work)}\n`],
    [`${graphFolder(work.graph_id)}/${work.work_id}`, ""],
  ];
  const leaving = await lastArchived(tree);
  const changes: FileChanges = Object.fromEntries([
    ...leaving.flatMap(filesOf).map(([file]) => [file, null]),
    ...works.flatMap(filesOf),
  ]);
  if (leaving.length === 0) return changes;

  const index = await readIndex(tree);
  const keys = new Set(leaving.flatMap((work) => [workKey(work.work_id), graphKey(work.graph_id)]));
  index.archives.push({ commit, keys: [...keys].join(" ") });
  addCreatedItems(index.items, leaving);
  return { ...changes, [ARCHIVE_INDEX]: `${JSON.stringify(index)}\n` };
}

/** All that the ledger's Works ever wrote, by `placeOf`. */
export async function createdItems(view: LedgerView): Promise<Record<string, CreatedItems>> {
  const [{ items }, archived] = await Promise.all([readIndex(view), lastArchived(view)]);
  addCreatedItems(items, [...archived, ...(view.state?.works.values() ?? [])]);
  return items;
}
