import { gitBytes, gitIfPresent } from "../checkout/git.ts";
import { FactoryError } from "../plans/errors.ts";
import { checkedScript, type Script } from "../workflows/evaluator/script.ts";
import { digestMismatch, readArchive } from "./archive.ts";
import type { GradedRun, GraderResult } from "./contract.ts";
import { currentEvaluator, registeredEvaluators } from "./evaluators.ts";
import { requestFor, type Records } from "./records.ts";
import { evaluate } from "./results.ts";

export interface Regrade {
  run: GradedRun;
  result: GraderResult;
}

/** Grades a run with the evaluator that it had. One that had none gets today's. */
export async function regrade(records: Records, runId: string): Promise<Regrade> {
  const attempt = records.attempts.find((other) => other.runId === runId);
  if (!attempt) {
    throw new FactoryError(
      "no_run",
      `The ledger has no worker run ${runId}.`,
      "Take a run_id from `eslint-factory run --json`. For a run on GitHub, add --repo OWNER/NAME.",
    );
  }
  const request = requestFor(records, attempt);
  const { run } = request;

  const archive = await readArchive(records.host.runs, runId, run.attempt);
  if (archive) {
    const committed = await scriptAt(records, run.sha, archive.file);
    if (committed?.digest !== archive.script.digest)
      throw digestMismatch(runId, `${archive.file} at ${run.sha}`);
    const original = archive.result.observation?.case ?? null;
    return { run, result: await evaluate(archive.script, { ...request, case: original }) };
  }

  const registered = (await registeredEvaluators(records.repository.root)).get(attempt.profile);
  const { script, file } = await currentEvaluator(records, attempt.profile, registered);
  const committed = file && (await scriptAt(records, run.sha, file));
  return { run, result: await evaluate(committed || script, request) };
}

async function scriptAt({ host }: Records, commit: string, file: string): Promise<Script | undefined> {
  const gitDir = commit && (await host.tracker.gitDirWith(commit));
  if (!gitDir) return undefined;
  const inRepository = { env: { GIT_DIR: gitDir } };
  const blob = await gitIfPresent(
    gitDir,
    ["rev-parse", "--verify", "--quiet", `${commit}:${file}`],
    inRepository,
  );
  if (!blob) return undefined;
  return checkedScript(
    `${file} at ${commit}`,
    await gitBytes(gitDir, ["cat-file", "blob", blob], inRepository),
  );
}
