import { describeError, FactoryError } from "../plans/errors.ts";
import type { Script } from "../workflows/evaluator/script.ts";
import type { Definition, Grade, GradedRun, GradeRequest, GraderResult, Observed } from "./contract.ts";
import { askDefinition, askGrade } from "./execute.ts";

function heading({ digest }: Script) {
  return {
    id: "operational-value",
    source: "operational-value",
    name: "Operational value",
    unit: "ratio",
    passed: null,
    // The contract requires this id, whichever program runs the evaluator.
    implementation: { id: "gh-aw/graders", version: 1, digest },
  } as const;
}

export function resultOf(
  script: Script,
  { baseline }: Definition,
  request: GradeRequest,
  grade: Grade,
): Observed {
  const { value, diagnostics, message, opportunityKey, evidenceCutoff, maturesAt, provenance } = grade;
  const { id: runId, ...facts } = request.run;
  const { evidenceAt } = request;
  return {
    ...heading(script),
    value,
    status: value === null ? "unavailable" : "pass",
    observation: {
      subject: { type: "workflow-run", runId, ...facts },
      opportunityKey,
      evidenceAt,
      evidenceCutoff,
      maturesAt,
      mature: Date.parse(evidenceAt) >= Date.parse(maturesAt),
      case: grade.case,
      provenance,
    },
    baselineValue: baseline.value,
    deltaFromBaseline: value === null || baseline.value === null ? null : value - baseline.value,
    diagnostics,
    message,
  };
}

/** An evaluator that fails gives a result with the status `error`. */
export async function evaluate(script: Script, request: GradeRequest): Promise<GraderResult> {
  try {
    const definition = await askDefinition(script);
    return resultOf(script, definition, request, await askGrade(script, request));
  } catch (error) {
    if (!(error instanceof FactoryError)) throw error;
    return { ...heading(script), value: null, status: "error", error: describeError(error) };
  }
}

export const isObserved = (result: GraderResult): result is Observed => result.observation !== undefined;

/** The content of `grader_results.json`. */
export function resultsDocument({ id, attempt }: GradedRun, result: GraderResult): object {
  const count = (status: GraderResult["status"]): number => Number(result.status === status);
  return {
    version: 1,
    run: {
      id,
      attempt,
      graderCount: 1,
      passed: count("pass"),
      failed: count("fail"),
      errors: count("error"),
    },
    context: {},
    results: [result],
  };
}
