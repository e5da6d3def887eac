import { writeFile } from "node:fs/promises";
import path from "node:path";
import { withTempFolder } from "../../checkout/cleanup.ts";
import { runProgram } from "../../checkout/program.ts";
import { FactoryError } from "../../plans/errors.ts";
import { shorten } from "../../prompts/markdown.ts";
import type { Script } from "./script.ts";

export const QUICK_MS = 5000;

const passedVariables =
  /^(PATH|HOME|TMPDIR|TEMP|TMP|SystemRoot|ComSpec|GH_TOKEN|GH_HOST|GITHUB_(API|GRAPHQL|SERVER)_URL)$/i;

export function evaluatorFailed(why: string): FactoryError {
  return new FactoryError(
    "evaluator_failed",
    `The evaluator ${why}.`,
    "Check that bash, node and git are on PATH, and that the script keeps the schema-4 contract.",
  );
}

/** Runs a copy in an empty folder, so that the script can use no file that its digest does not cover. */
export function runCopy(
  script: Script,
  command: (copy: string) => string[],
  timeoutMs: number,
  input?: unknown,
): Promise<string> {
  return withTempFolder(async (cwd) => {
    const copy = path.join(cwd, "evaluator.sh");
    await writeFile(copy, script.text);
    const env = Object.fromEntries(
      Object.entries(process.env).filter(([name]) => passedVariables.test(name)),
    );
    const ran = await runProgram(["bash", ...command(copy)], {
      cwd,
      env,
      timeoutMs,
      input: JSON.stringify(input),
    });
    if (ran.timedOut) throw evaluatorFailed(`took more than ${timeoutMs / 1000} s`);
    if (ran.exitCode !== 0)
      throw evaluatorFailed(`failed: ${shorten(ran.stderr.trim(), 500) || `exit ${ran.exitCode}`}`);
    return ran.stdout;
  });
}
