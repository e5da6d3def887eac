/** A failure the user can act on. Anything else that is thrown is a bug in the factory. */
export class FactoryError extends Error {
  override readonly name = "FactoryError";

  constructor(
    /** A stable snake_case name, for programs. */
    readonly code: string,
    /** What is wrong, as a sentence. */
    message: string,
    /** What to do about it, as a sentence. */
    readonly remedy: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** These follow from the commit, its settings or its installation. Any other, such as `disk_full`, may pass. */
const lastingCodes = new Set([
  ...["bad_settings", "bad_suppressions", "bad_examples", "bad_encoding", "partial_clone", "no_rule"],
  ...["no_eslint", "not_installed", "no_config", "no_files", "source_left_out", "missing_module"],
  ...["parse_error", "rule_crashed", "timeout", "out_of_memory", "eslint_failed"],
]);

/** Whether an error or a scan's failure would recur if the Work were tried again today. */
export const isLasting = ({ code }: { code: string }): boolean => lastingCodes.has(code);

export function describeError(error: unknown): string {
  if (error instanceof FactoryError) return `${error.message} ${error.remedy}`;
  return error instanceof Error ? error.message : String(error);
}
