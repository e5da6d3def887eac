import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { readTextIfPresent } from "../checkout/text-file.ts";
import { timestamp } from "../plans/date.ts";
import { embeddedScript } from "../workflows/evaluator/embedded.ts";
import { archiveFiles } from "./archive.ts";
import type { GradedRun, GraderResult } from "./contract.ts";
import { evaluate } from "./results.ts";

const MAX_EVENT_BYTES = 2 ** 20;

/** Grades the workflow run that `env` describes, and writes the files that it publishes to `folder`. */
export async function gradeThisRun(env: NodeJS.ProcessEnv, folder: string): Promise<GraderResult> {
  const { script, file } = embeddedScript(env);
  const run: GradedRun = {
    id: env.GITHUB_RUN_ID ?? "",
    attempt: Number(env.GITHUB_RUN_ATTEMPT ?? 1),
    repository: env.GITHUB_REPOSITORY ?? "",
    workflow: env.GITHUB_WORKFLOW ?? "",
    ref: env.GITHUB_REF ?? "",
    sha: env.GITHUB_SHA ?? "",
    eventName: env.GITHUB_EVENT_NAME ?? "",
    createdAt: null,
  };
  const event = await readEvent(env.GITHUB_EVENT_PATH ?? "").catch(() => null);
  const evidenceAt = timestamp(Date.now());
  const result = await evaluate(script, { schemaVersion: 1, run, evidenceAt, case: null, event, config: {} });

  await mkdir(folder, { recursive: true });
  for (const [name, content] of Object.entries(archiveFiles(run, { script, file, result }))) {
    await writeFile(path.join(folder, name), content);
  }
  return result;
}

async function readEvent(file: string): Promise<unknown> {
  const text = (await readTextIfPresent(file)) ?? "null";
  return Buffer.byteLength(text) > MAX_EVENT_BYTES ? null : JSON.parse(text);
}
