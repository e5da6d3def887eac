import { existsSync } from "node:fs";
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
import { inStore, readBlobs, readRef } from "../../checkout/store/read.ts";
import { commitFiles } from "../../checkout/store/write.ts";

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

/** Creates the Claim's ref. One that exists is never moved. */
export async function saveMemory(
  location: MemoryLocation,
  claim: ClaimMember,
  memory: Json,
  at: number,
): Promise<void> {
  const files = { [location.declaration.path]: fileOf(memory) };
  const message = `Memory of Claim ${claim.claim_id}`;
  await commitFiles(location.store, refOf(location, claim), { parent: undefined, files, message, at });
}

/** Undefined if the Claim's ref is absent. Otherwise its commit, tree and blob must be exactly what was staged. */
export async function readBackMemory(
  location: MemoryLocation,
  claim: ClaimMember,
  memory: Json,
): Promise<OutputRef | undefined> {
  const { store, declaration } = location;
  const ref = refOf(location, claim);
  const commit = await readRef(store, ref);
  if (!commit) return undefined;

  const [[header, blob], tree] = await Promise.all([
    readBlobs(store, [commit, `${commit}:${declaration.path}`]),
    gitRecords(store.gitDir, ["ls-tree", "-r", "-z", commit], inStore(store)),
  ]);
  const standsAlone = /^tree \w+\nauthor /.test(String(header));
  const holdsOneFile = tree.length === 1 && tree[0]?.startsWith("100644 blob ");
  if (!standsAlone || !holdsOneFile || String(blob) !== fileOf(memory)) {
    throw new FactoryError(
      "memory_conflict",
      `${ref} does not hold this Claim's memory.`,
      "Find out who wrote that ref. It was left as it is.",
    );
  }
  const title = claim.work.factory_date ? `Memory snapshot of ${claim.work.factory_date}` : "Memory snapshot";
  return {
    id: ID_PREFIX + nameOf(claim),
    type: declaration.name,
    title,
    location: `${ref}:${declaration.path}`,
  };
}

/** The latest snapshots, newest first. If there are too few, the single branch of older workers adds more. */
export async function restoreMemory(location: MemoryLocation): Promise<Json[]> {
  const { store, declaration } = location;
  const legacyRef = `refs/heads/${declaration.branchPrefix.replace(/-runs$/, "")}`;
  const refs = await listRefs(store, [`${refPrefix(location)}*`, legacyRef]);

  const commits: string[] = [];
  const sorted = refs.filter((name) => name !== legacyRef).sort();
  for (const ref of sorted.slice(-RESTORED_SNAPSHOTS).reverse())
    commits.push((await readRef(store, ref)) ?? ref);
  const room = RESTORED_SNAPSHOTS - commits.length;
  const legacyTip =
    room > 0 && refs.includes(legacyRef) && (await readRef(store, legacyRef, { history: true }));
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
  const [ref] = /^[\da-f-]+$/.test(name) ? await listRefs(store, [`*/claims/*-${name}`]) : [];
  const commit = ref && (await readRef(store, ref));
  const [file] = commit
    ? await gitRecords(store.gitDir, ["ls-tree", "-r", "-z", "--name-only", commit], inStore(store))
    : [];
  const [blob] = file ? await readBlobs(store, [`${commit}:${file}`]) : [];
  return parseSnapshot(blob)[0];
}

/** Memory is only a hint, so a snapshot that cannot be read is passed over. */
function parseSnapshot(blob: Buffer | undefined): Json[] {
  try {
    return blob && blob.length <= memoryLimits.bytes ? [JSON.parse(String(blob))] : [];
  } catch {
    return [];
  }
}

async function listRefs(store: GitStore, patterns: string[]): Promise<string[]> {
  if (!store.remote && !existsSync(store.gitDir)) return [];
  const place = store.remote?.url ?? store.gitDir;
  const listing = await git(process.cwd(), ["ls-remote", "--heads", "--", place, ...patterns], {
    env: store.remote?.env,
  });
  return listing.split("\n").flatMap((line) => line.split("\t")[1] ?? []);
}
