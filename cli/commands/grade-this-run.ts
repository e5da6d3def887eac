import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { readTextIfPresent } from "../../checkout/text-file.ts";
import { archiveFiles } from "../../graders/archive.ts";
import type { GradedRun } from "../../graders/contract.ts";
import { embeddedScript } from "../../workflows/evaluator/embedded.ts";
import { evaluate } from "../../graders/results.ts";
import { timestamp } from "../../plans/date.ts";
import type { Invocation, Reply } from "../command.ts";
import { describeResult } from "./grade-text.ts";

const MAX_EVENT_BYTES = 2 ** 20;

export default async function gradeThisRun({ options, cwd }: Invocation<{ out?: string }>): Promise<Reply> {
  const { env } = process;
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

  const folder = path.resolve(cwd, options.out ?? ".");
  await mkdir(folder, { recursive: true });
  for (const [name, content] of Object.entries(archiveFiles(run, { script, file, result }))) {
    await writeFile(path.join(folder, name), content);
  }
  // The run's work is done and delivered. A grader that fails says so in its result, and fails nothing else.
  return { json: result, text: () => describeResult(result) };
}

async function readEvent(file: string): Promise<unknown> {
  const text = (await readTextIfPresent(file)) ?? "null";
  return Buffer.byteLength(text) > MAX_EVENT_BYTES ? null : JSON.parse(text);
}
