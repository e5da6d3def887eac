import type { RepositoryIdentity } from "../../plans/repository.ts";

// These ask a stored identity and not a Host, because a frozen evaluator has only the ledger.

/** Whether a run there may act out another day than the real one, as `run --date` does. */
export const simulatesDates = (on?: Pick<RepositoryIdentity, "host">): boolean => on?.host === "local";

/** Whether a worker can run there only once its workflow is committed. */
export const needsWorkflows = (on: Pick<RepositoryIdentity, "host">): boolean => on.host !== "local";
