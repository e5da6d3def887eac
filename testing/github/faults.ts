/** Something that goes wrong with the next requests of one kind. */
export interface Fault {
  /** As recorded: an operation id such as `issues/create`, `graphql createDiscussion`, `git fetch` or `git push`. */
  operation: string | RegExp;
  /** Without one, the connection is cut, as when a request times out. */
  status?: number;
  body?: object;
  /** The connection is cut after the headers. */
  truncated?: boolean;
  headers?: Record<string, string>;
  /** The request has its effect first, and only the answer is lost. */
  afterEffect?: boolean;
  /** One unless given. */
  times?: number;
  /** This many go well first. */
  skip?: number;
}

type Answer = Omit<Fault, "operation">;

/** The hourly allowance is used up. The client compares the reset with the machine's own time. */
export const primaryLimit = (seconds: number): Answer => ({
  status: 403,
  body: { message: "API rate limit exceeded for installation" },
  headers: {
    "x-ratelimit-remaining": "0",
    "x-ratelimit-reset": String(Math.ceil(Date.now() / 1000) + seconds),
  },
});

export const secondaryLimit = (seconds: number): Answer => ({
  status: 429,
  body: { message: "You have exceeded a secondary rate limit" },
  headers: { "retry-after": String(seconds) },
});

/** GraphQL reports its limit with status 200. */
export const graphqlLimit = (seconds: number): Answer => ({
  ...primaryLimit(seconds),
  status: 200,
  body: { errors: [{ type: "RATE_LIMITED", message: "API rate limit exceeded" }] },
});

/** Uses up one turn of the first fault that applies. */
export function takeFault(faults: Fault[], name: string): Fault | undefined {
  const fault = faults.find(
    ({ operation, times = 1 }) =>
      times > 0 && (typeof operation === "string" ? operation === name : operation.test(name)),
  );
  if (fault?.skip) return void fault.skip--;
  if (fault) fault.times = (fault.times ?? 1) - 1;
  return fault;
}
