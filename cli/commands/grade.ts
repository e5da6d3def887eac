import { regrade } from "../../graders/regrade.ts";
import { resultsDocument } from "../../graders/results.ts";
import type { Invocation, Reply } from "../command.ts";
import { describeResult } from "./grade-text.ts";
import { openRecords, type GradingOptions } from "./grading-records.ts";

export default async function grade(invocation: Invocation<GradingOptions>): Promise<Reply> {
  const { run, result } = await regrade(await openRecords(invocation), invocation.args[0] ?? "");
  return {
    json: resultsDocument(run, result),
    text: () => describeResult(result),
    exitCode: result.status === "error" ? 2 : 0,
  };
}
