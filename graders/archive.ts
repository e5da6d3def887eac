import type { Runs } from "../factory/hosts/runs.ts";
import { FactoryError } from "../plans/errors.ts";
import { matches } from "../plans/schema.ts";
import { scriptOf, type Script } from "../workflows/evaluator/script.ts";
import { gradesArtifact } from "../workflows/runner.ts";
import { GraderResult, type GradedRun } from "./contract.ts";
import { resultsDocument } from "./results.ts";

// What a workflow run publishes about its own grading.

const RESULTS = "grader_results.json";
const MANIFEST = "grader_manifest.json";
const EVALUATOR = "operational_value_evaluator.sh";

export interface Archive {
  script: Script;
  /** The evaluator's place in the repository. */
  file: string;
  result: GraderResult;
}

export function archiveFiles(run: GradedRun, { script, file, result }: Archive): Record<string, string> {
  const manifest = {
    version: 1,
    graders: [{ id: result.id, source: result.source, run: file, digest: script.digest }],
  };
  return {
    [RESULTS]: `${JSON.stringify(resultsDocument(run, result), null, 2)}\n`,
    [MANIFEST]: `${JSON.stringify(manifest, null, 2)}\n`,
    [EVALUATOR]: script.text,
  };
}

export function digestMismatch(runId: string, what: string): FactoryError {
  return new FactoryError(
    "digest_mismatch",
    `The evaluator that run ${runId} archived does not have the digest of ${what}.`,
    "That run's grade cannot be trusted. `eslint-factory report` replays it with today's evaluator.",
  );
}

/** Undefined if the run published none, or it has expired. Throws unless its three files agree. */
export async function readArchive(runs: Runs, runId: string, attempt: number): Promise<Archive | undefined> {
  const files = await runs.artifact?.(runId, gradesArtifact(attempt));
  if (!files) return undefined;
  const read = (name: string): string => new TextDecoder().decode(files[name]);
  const firstOf = (name: string, list: string): unknown => {
    try {
      return JSON.parse(read(name))[list][0];
    } catch {
      throw digestMismatch(runId, `${name}, which cannot be read`);
    }
  };

  const script = scriptOf(read(EVALUATOR));
  const listed = firstOf(MANIFEST, "graders") as { run: unknown; digest: unknown } | undefined;
  if (listed?.digest !== script.digest) throw digestMismatch(runId, MANIFEST);
  const result = firstOf(RESULTS, "results");
  if (!matches(GraderResult, result) || result.implementation.digest !== script.digest) {
    throw digestMismatch(runId, RESULTS);
  }
  return { script, file: String(listed.run), result };
}
