import { describeError } from "../../../plans/errors.ts";
import { jobFolder } from "../../../workflows/steps/job-files.ts";
import type { Invocation } from "../../command.ts";
import { openGitHubFactory, type GitHubFactory } from "../../open-github-factory.ts";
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
