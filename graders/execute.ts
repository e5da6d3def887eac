import { writeFile } from "node:fs/promises";
import path from "node:path";
import { withTempFolder } from "../checkout/cleanup.ts";
import { runProgram } from "../checkout/program.ts";
import { FactoryError } from "../plans/errors.ts";
import { schemaProblems } from "../plans/schema.ts";
import { shorten } from "../prompts/markdown.ts";
import { Definition, Grade, type GradeRequest } from "./contract.ts";
import type { Script } from "./script.ts";

const QUICK_MS = 5000;
const GRADING_MS = 120_000;
const MAX_OUTPUT_BYTES = 2 ** 20;

const passedVariables =
  /^(PATH|HOME|TMPDIR|TEMP|TMP|SystemRoot|ComSpec|GH_TOKEN|GH_HOST|GITHUB_(API|GRAPHQL|SERVER)_URL)$/i;

function evaluatorFailed(why: string): FactoryError {
  return new FactoryError(
    "evaluator_failed",
    `The evaluator ${why}.`,
    "Check that bash, node and git are on PATH, and that the script keeps the schema-4 contract.",
  );
}

/** Runs a lone copy, so that nothing outside the digest can take part. */
function runCopy(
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

export async function checkSyntax(script: Script): Promise<void> {
  await runCopy(script, (copy) => ["-n", copy], QUICK_MS);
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
