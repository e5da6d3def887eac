import { schemaProblems } from "../plans/schema.ts";
import { evaluatorFailed, QUICK_MS, runCopy } from "../workflows/evaluator/run.ts";
import type { Script } from "../workflows/evaluator/script.ts";
import { Definition, Grade, type GradeRequest } from "./contract.ts";

const GRADING_MS = 120_000;
const MAX_OUTPUT_BYTES = 2 ** 20;

function parse(output: string, answers = 1): unknown {
  if (Buffer.byteLength(output) > MAX_OUTPUT_BYTES * answers)
    throw evaluatorFailed("printed more than 1 MiB");
  try {
    return JSON.parse(output);
  } catch {
    throw evaluatorFailed("did not print JSON");
  }
}

function refuse(problems: readonly string[]): void {
  if (problems.length > 0) throw evaluatorFailed(`broke its contract: ${problems.join("; ")}`);
}

export async function askDefinition(script: Script): Promise<Definition> {
  const definition = parse(await runCopy(script, (copy) => [copy, "--definition"], QUICK_MS));
  refuse(schemaProblems(Definition, definition));
  return definition as Definition;
}

export async function askGrade(script: Script, request: GradeRequest): Promise<Grade> {
  return checkedGrade(
    parse(await runCopy(script, (copy) => [copy, "--grade-run"], GRADING_MS, request)),
    request,
  );
}

/** For an evaluator whose definition says `gradesInBulk`. */
export async function askGrades(script: Script, requests: readonly GradeRequest[]): Promise<Grade[]> {
  const output = await runCopy(script, (copy) => [copy, "--grade-runs"], GRADING_MS, requests);
  const grades = parse(output, requests.length + 1) as unknown[] | null;
  return requests.map((request, index) => checkedGrade(grades?.[index], request));
}

function checkedGrade(answer: unknown, { evidenceAt }: GradeRequest): Grade {
  refuse(schemaProblems(Grade, answer));
  const grade = answer as Grade;
  if (!(Date.parse(grade.evidenceCutoff) <= Math.min(Date.parse(evidenceAt), Date.parse(grade.maturesAt)))) {
    refuse(["evidenceCutoff is later than evidenceAt or maturesAt"]);
  }
  if (grade.value !== null && grade.provenance.length === 0) refuse(["a value needs provenance"]);
  return grade;
}
