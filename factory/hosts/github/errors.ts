import { describeError, FactoryError } from "../../../plans/errors.ts";

interface Failure {
  status?: number;
  response?: { headers?: Record<string, unknown> };
}

/** A request that failed. */
export class GitHubError extends FactoryError {
  /** Undefined if no answer came, so that the request may or may not have had its effect. */
  readonly status: number | undefined;
  /** GitHub's own words. */
  readonly reason: string;

  constructor(request: string, cause: unknown) {
    const { status, response } = cause as Failure;
    const reason = describeError(cause).replace(/ - https?:\S+$|\.$/g, "");
    const answered = response ? status : undefined;
    const [code, remedy] = diagnose(answered, reason, response?.headers ?? {});
    // The cause is dropped, because it holds the request, and with it the body of an item.
    super(code, `GitHub failed ${request}: ${reason}${answered ? ` (${answered})` : ""}.`, remedy);
    this.status = answered;
    this.reason = reason;
  }

  /** GitHub answered that it would not, so nothing happened. */
  get refused(): boolean {
    return this.status !== undefined && this.status >= 400 && this.status < 500 && this.status !== 408;
  }
}

function diagnose(
  status: number | undefined,
  reason: string,
  headers: Record<string, unknown>,
): [string, string] {
  if (status === 429 || /rate limit/i.test(reason)) {
    return ["github_rate_limited", "Try again once the limit has reset, which takes an hour at most."];
  }
  if (status === 401) return ["github_unauthorized", "Use a token that is valid and has not expired."];
  if (status === 403) {
    const needed = headers["x-accepted-github-permissions"];
    return ["github_denied", needed ? `The token needs ${needed}.` : "Check the token's permissions."];
  }
  if (status === 404) return ["github_not_found", "Check the name, and that the token may see it."];
  if (status && status < 500) return ["github_refused", "Correct what GitHub reports, then try again."];
  return ["github_unavailable", "Check that GitHub can be reached, then try again."];
}

/** For `.catch`: turns these statuses into undefined, and lets every other failure through. */
export function absentOn(...statuses: number[]): (error: unknown) => undefined {
  return (error) => {
    if (error instanceof GitHubError && statuses.includes(error.status ?? 0)) return undefined;
    throw error;
  };
}
