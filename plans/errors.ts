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

export function describeError(error: unknown): string {
  if (error instanceof FactoryError) return `${error.message} ${error.remedy}`;
  return error instanceof Error ? error.message : String(error);
}
