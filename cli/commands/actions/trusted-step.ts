import { checkAssignment, invalidAssignment, type Assignment } from "../../../plans/assignment.ts";
import { describeError } from "../../../plans/errors.ts";
import { ASSIGNMENT_VARIABLE } from "../../../workflows/runner.ts";
import type { Invocation } from "../../command.ts";
import { openGitHubFactory, type GitHubFactory } from "../../open-github-factory.ts";
import { jobFolder } from "./job-files.ts";
import { stepLog, type StepLog } from "./log.ts";

export interface TrustedStep extends GitHubFactory, StepLog {
  /** Adds to the run's summary. A failure to do so is only a notice. */
  summarize(markdown: string): Promise<void>;
}

/** Opens the factory for a step that holds the token. */
export async function openTrustedStep(invocation: Invocation): Promise<TrustedStep> {
  const log = stepLog(invocation);
  const bundleFolder = await jobFolder("review-bundles");
  const factory = await openGitHubFactory(await invocation.repository(), { bundleFolder, warn: log.notice });
  const warn = (error: unknown): void => log.notice(`The summary was not written: ${describeError(error)}`);
  return {
    ...factory,
    ...log,
    summarize: async (markdown) => factory.host.summarize?.(markdown).catch(warn),
  };
}

/** The run's input. It has the right shape, and only the ledger can say more. */
export function suppliedAssignment(): Assignment {
  let value: unknown;
  try {
    value = JSON.parse(process.env[ASSIGNMENT_VARIABLE] ?? "");
  } catch {
    throw invalidAssignment("it is missing, or is not JSON");
  }
  return checkAssignment(value);
}
