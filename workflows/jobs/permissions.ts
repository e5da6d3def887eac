import type { WorkerDeclaration } from "../../plans/declaration.ts";
import type { Permissions } from "../lock-file.ts";

export const readOnly: Permissions = {
  actions: "read",
  contents: "read",
  discussions: "read",
  issues: "read",
  "pull-requests": "read",
};

const needed: Record<string, Permissions> = {
  create_issue: { issues: "write" },
  update_issue: { issues: "write" },
  close_issue: { issues: "write" },
  create_discussion: { discussions: "write" },
  // In review mode, a pull request is filed as an issue.
  create_pull_request: { issues: "write", "pull-requests": "write" },
};

/** Enough to write the ledger and to deliver what these workers declare, and no more. */
export function toDeliver(workers: readonly WorkerDeclaration[]): Permissions {
  const types = workers.flatMap(({ outputs }) => Object.keys(outputs));
  return Object.assign({ ...readOnly, contents: "write" }, ...types.map((type) => needed[type]));
}
