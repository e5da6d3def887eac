import path from "node:path";
import { gradeThisRun } from "../../graders/this-run.ts";
import type { Invocation, Reply } from "../command.ts";
import { describeResult } from "./grade-text.ts";

export default async function gradeStep({ options, cwd }: Invocation<{ out?: string }>): Promise<Reply> {
  const result = await gradeThisRun(process.env, path.resolve(cwd, options.out ?? "."));
  // The run's work is already delivered, so an evaluator's failure goes in the result and not in the exit code.
  return { json: result, text: () => describeResult(result) };
}
