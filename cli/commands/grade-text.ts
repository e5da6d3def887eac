import { percent } from "../../graders/report/wording.ts";
import type { GraderResult } from "../../graders/contract.ts";
import { columns } from "../columns.ts";

export function describeResult({
  value,
  observation,
  message,
  error,
  baselineValue,
  implementation,
}: GraderResult): string {
  if (!observation) return `The run could not be graded. ${error}`;
  const { subject, mature, maturesAt, evidenceCutoff } = observation;
  const score = value === null ? "no value" : percent(value);
  const rows = [
    ["evidence up to", evidenceCutoff],
    [mature ? "final since" : "final at", maturesAt],
    ...(typeof baselineValue === "number" ? [["before adoption", percent(baselineValue)]] : []),
    ["evaluator", implementation.digest],
  ];
  return [
    `${subject.workflow} run ${subject.runId}: ${score}. ${message ?? ""}`.trim(),
    ...columns(rows, "  "),
  ].join("\n");
}
