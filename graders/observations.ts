import { mkdir } from "node:fs/promises";
import path from "node:path";
import writeFileAtomic from "write-file-atomic";
import { readTextIfPresent } from "../checkout/text-file.ts";
import { FactoryError } from "../plans/errors.ts";
import { matches } from "../plans/schema.ts";
import { sourcePath } from "../workflows/source.ts";
import { GraderResult, type Observed } from "./contract.ts";
import type { Records } from "./records.ts";
import { isObserved } from "./results.ts";

/** Keeps a run's attempts, and an evaluator's generations, apart. */
export function identityOf({ observation: { subject }, implementation }: Observed): string {
  const { repository, workflow, runId, attempt } = subject;
  return [repository, sourcePath(workflow), runId, attempt, implementation.digest].join(":");
}

/** One observation per identity. Where two share one, the later in the list wins. */
export function merged(observations: readonly Observed[]): Observed[] {
  return [...new Map(observations.map((observed) => [identityOf(observed), observed])).values()];
}

function storeFile({ repository, host }: Records): string {
  const { host: server, repository_id } = host.repository;
  return path.join(repository.stateDir, "grades", `${encodeURIComponent(server)}-${repository_id}.json`);
}

/** What earlier reports found. Replay can work out the current generation again, but not the older ones. */
export async function readObservations(records: Records): Promise<Observed[]> {
  const file = storeFile(records);
  const text = await readTextIfPresent(file);
  if (text === undefined) return [];
  try {
    const { version, results } = JSON.parse(text) as { version: unknown; results: unknown[] };
    if (version !== 1) throw new Error(`its version is ${version}`);
    return results.filter((result) => matches(GraderResult, result)).filter(isObserved);
  } catch (cause) {
    const remedy =
      "Upgrade eslint-factory if a later release wrote it. Otherwise delete it: only old grades are lost.";
    throw new FactoryError("bad_grades", `The stored grades in ${file} cannot be read.`, remedy, { cause });
  }
}

export async function saveObservations(records: Records, results: readonly Observed[]): Promise<void> {
  const file = storeFile(records);
  await mkdir(path.dirname(file), { recursive: true });
  await writeFileAtomic(file, JSON.stringify({ version: 1, results }));
}
