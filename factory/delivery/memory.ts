import { git, gitRecords } from "../../checkout/git.ts";
import type { ClaimMember } from "../../plans/assignment.ts";
import { canonical } from "../../plans/canonical-json.ts";
import type { MemoryDeclaration } from "../../plans/declaration.ts";
import { FactoryError } from "../../plans/errors.ts";
import { sha256 } from "../../plans/hash.ts";
import type { OutputRef } from "../../plans/items.ts";
import { memoryLimits } from "../../plans/memory.ts";
import type { Json } from "../../plans/schema.ts";
import type { GitStore } from "../../checkout/store/store.ts";
import { fetchCommits, inStore, listRefs, readBlobs, readRef } from "../../checkout/store/read.ts";
import { buildOptOuts, draftCommit, type RefChange } from "../../checkout/store/write.ts";
import { findSnapshot, olderName, retireSnapshots } from "./older-memory.ts";

const RESTORED_SNAPSHOTS = 3;
const ID_PREFIX = "memory-";

/** One worker's memory of one repository. */
export interface MemoryLocation {
  store: GitStore;
  declaration: MemoryDeclaration;
  repositoryId: string;
}

const refPrefix = ({ declaration, repositoryId }: MemoryLocation): string =>
  `refs/heads/${declaration.branchPrefix}/claims/${repositoryId}-`;

/** The name comes from the Claim, so a worker cannot choose it. The date is first, so names sort by age. */
const nameOf = ({ claim_id, work }: ClaimMember): string =>
  `${work.factory_date ?? "0000-00-00"}-${sha256(claim_id).slice(0, 12)}`;

const refOf = (location: MemoryLocation, claim: ClaimMember): string => refPrefix(location) + nameOf(claim);
const fileOf = (memory: Json): string => `${canonical(memory)}\n`;

/**
 * The Claim's snapshot, and the changes of refs that store it. They are made with the Result, so that a
 * worker never remembers a finding whose delivery failed. A ref that exists is never given another commit.
 */
export async function prepareMemory(
  location: MemoryLocation,
  claim: ClaimMember,
  memory: Json,
  at: number,
): Promise<{ output: OutputRef; refs: RefChange[] }> {
  const { store, declaration } = location;
  const ref = refOf(location, claim);
  const prefix = refPrefix(location);
  const stored = await listRefs(store, [`${prefix}*`, `${olderName(prefix)}*`]);
  const files = { [declaration.path]: fileOf(memory) };
  const message = `Memory of Claim ${claim.claim_id}`;
  const commit = stored.get(ref) ?? (await draftCommit(store, { parent: undefined, files, message, at }));

  if (stored.has(ref)) await fetchCommits(store, [commit]);
  await checkSnapshot(location, ref, commit, memory);

  const under = (start: string): [string, string][] =>
    [...stored].filter(([name]) => name.startsWith(start)).sort();
  const latest = [...new Set([ref, ...under(prefix).map(([name]) => name)])]
    .sort()
    .slice(-RESTORED_SNAPSHOTS);
  const leaving = under(prefix).filter(([name]) => name !== ref && !latest.includes(name));

  const title = claim.work.factory_date ? `Memory snapshot of ${claim.work.factory_date}` : "Memory snapshot";
  return {
    output: {
      id: ID_PREFIX + nameOf(claim),
      type: declaration.name,
      title,
      location: `${ref}:${declaration.path}`,
    },
    refs: [{ ref, commit }, ...(await retireSnapshots(store, leaving, under(olderName(prefix)), at))],
  };
}

/** The commit, its tree and its blob must be exactly what was staged. */
async function checkSnapshot(
  { store, declaration }: MemoryLocation,
  ref: string,
  commit: string,
  memory: Json,
): Promise<void> {
  const [[header, blob], tree] = await Promise.all([
    readBlobs(store, [commit, `${commit}:${declaration.path}`]),
    gitRecords(store.gitDir, ["ls-tree", "-r", "-z", commit], inStore(store)),
  ]);
  const standsAlone = /^tree \w+\nauthor /.test(String(header));
  const allowed = [declaration.path, ...Object.keys(buildOptOuts)];
  const holdsNoMore = tree.every((entry) => allowed.includes(entry.replace(/^100644 blob \w+\t/, "")));
  if (standsAlone && holdsNoMore && String(blob) === fileOf(memory)) return;
  throw new FactoryError(
    "memory_conflict",
    `${ref} does not hold this Claim's memory.`,
    "Find out who wrote that ref. It was left as it is.",
  );
}

/** The latest snapshots, newest first. If there are too few, the single branch of older workers adds more. */
export async function restoreMemory(location: MemoryLocation): Promise<Json[]> {
  const { store, declaration } = location;
  const legacyRef = `refs/heads/${declaration.branchPrefix.replace(/-runs$/, "")}`;
  const refs = await listRefs(store, [`${refPrefix(location)}*`, legacyRef]);

  const sorted = [...refs.keys()].filter((name) => name !== legacyRef).sort();
  const commits = sorted
    .slice(-RESTORED_SNAPSHOTS)
    .reverse()
    .flatMap((name) => refs.get(name) ?? []);
  await fetchCommits(store, commits);
  const room = RESTORED_SNAPSHOTS - commits.length;
  const legacyTip = room > 0 && refs.has(legacyRef) && (await readRef(store, legacyRef, { history: true }));
  if (legacyTip) {
    const args = ["rev-list", `--max-count=${room}`, legacyTip, "--", declaration.path];
    const log = await git(store.gitDir, args, inStore(store));
    commits.push(...log.split("\n").filter(Boolean));
  }

  const files = commits.map((commit) => `${commit}:${declaration.path}`);
  return (await readBlobs(store, files)).flatMap(parseSnapshot);
}

/** The snapshot that a Result lists under `id`. */
export async function findMemory(store: GitStore, id: string): Promise<Json | undefined> {
  const name = id.slice(ID_PREFIX.length);
  const commit = /^[\da-f-]+$/.test(name) && (await findSnapshot(store, name));
  if (!commit) return undefined;
  await fetchCommits(store, [commit]);
  const files = await gitRecords(
    store.gitDir,
    ["ls-tree", "-r", "-z", "--name-only", commit],
    inStore(store),
  );
  const file = files.find((other) => !Object.hasOwn(buildOptOuts, other)) ?? files[0];
  return parseSnapshot((await readBlobs(store, [`${commit}:${file}`]))[0])[0];
}

/** Memory is only a hint, so a snapshot that cannot be read is passed over. */
function parseSnapshot(blob: Buffer | undefined): Json[] {
  try {
    return blob && blob.length <= memoryLimits.bytes ? [JSON.parse(String(blob))] : [];
  } catch {
    return [];
  }
}
