import { appendFile, mkdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { stepVariable } from "../../factory/hosts/github/endpoints.ts";
import { STAGED_FILE } from "../../factory/hosts/github/names.ts";
import type { Activation } from "../../factory/worker-run.ts";
import { checkAssignment, invalidAssignment, type Assignment } from "../../plans/assignment.ts";
import type { StagedRun } from "../../plans/staged.ts";
import { ASSIGNMENT_VARIABLE, runnerFolder, type ActivationOutputs, type RunnerFolder } from "../runner.ts";

// How the jobs of one run hand things to each other.

const ACTIVATION_FILE = "activation.json";

/** Creates the folder if it is missing. */
export async function jobFolder(name: RunnerFolder): Promise<string> {
  const folder = runnerFolder(stepVariable("RUNNER_TEMP"), name);
  await mkdir(folder, { recursive: true });
  return folder;
}

export async function writeActivation(activation: Activation, outputs: ActivationOutputs): Promise<void> {
  await writeFile(path.join(await jobFolder("activation"), ACTIVATION_FILE), JSON.stringify(activation));
  const lines = Object.entries(outputs).map(([name, value]) => `${name}=${value}\n`);
  await appendFile(stepVariable("GITHUB_OUTPUT"), lines.join(""));
}

export async function readActivation(): Promise<Activation> {
  return JSON.parse(await readFile(path.join(await jobFolder("activation"), ACTIVATION_FILE), "utf8"));
}

export async function writeStaged(staged: StagedRun): Promise<void> {
  await writeFile(path.join(await jobFolder("staged"), STAGED_FILE), JSON.stringify(staged));
}

/** The run's input. Only its shape is checked here: `activate` checks it against the ledger. */
export function suppliedAssignment(): Assignment {
  let value: unknown;
  try {
    value = JSON.parse(process.env[ASSIGNMENT_VARIABLE] ?? "");
  } catch {
    throw invalidAssignment("it is missing, or is not JSON");
  }
  return checkAssignment(value);
}
