import type { Invocation } from "../../command.ts";

export interface StepLog {
  progress(message: string): void;
  /** Also shown at the top of the run's page. */
  notice(message: string): void;
}

/** The runner obeys a line that starts with `::` or holds `##[`, so repository text must never make one. */
export const oneLine = (text: string): string => text.replace(/\s+/g, " ").replaceAll("##[", "## [");

export function stepLog({ progress, warn }: Invocation): StepLog {
  return {
    progress: (message) => progress(`- ${oneLine(message)}`),
    notice: (message) => warn(`::warning::${oneLine(message).replaceAll("%", "%25")}`),
  };
}
