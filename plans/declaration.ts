import { dayNumber } from "./date.ts";

export interface OutputDeclaration {
  /** Per Claim. */
  max: number;
  labels?: string[];
  /** An item left open this long is closed as expired, and is not filed again. */
  expiresHours?: number;
  /** A discussion's category. */
  category?: string;
}

export interface MemoryDeclaration {
  /** The output type, such as `persist_eslint_memory`. */
  name: string;
  path: string;
  branchPrefix: string;
  maxBytes: number;
  schema: object;
}

/** What a worker's workflow source declares. Contracts, tools and delivery all derive from it. */
export interface WorkerDeclaration {
  profile: string;
  /** The task in each day's Work. Only a built-in worker has its own. */
  plan?: string;
  pool: string;
  /** By output type, such as `create_issue`. Memory is declared apart. */
  outputs: Record<string, OutputDeclaration>;
  memory?: MemoryDeclaration;
  /** The Markdown body of the source: the user's own instructions to an agent. */
  instructions: string;
}

export const factoryDispatcher = "eslint-factory-dispatcher";

/** What a dispatcher's workflow source declares. Each pool has one dispatcher. */
export interface DispatcherDeclaration {
  name: string;
  pool: string;
  workers: WorkerDeclaration[];
  /** How many of the workers are admitted each day. They take turns. */
  perDay: number;
  /** Worker runs that one pass may start. */
  maxDispatches: number;
  /** The Markdown body of the source: the user's own instructions to an agent. */
  instructions: string;
}

/** Whose turn it is on a date, in declared order. Each day goes on where the day before stopped. */
export function workersOn<Worker>(
  { workers, perDay }: { workers: readonly Worker[]; perDay: number },
  date: string,
): Worker[] {
  const count = workers.length;
  const first = (dayNumber(date) * perDay) % count;
  return workers.filter((_, index) => (index - first + count) % count < perDay);
}
