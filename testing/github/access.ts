import type { SimulatedRepository } from "./repository.ts";

export type Scope =
  | "metadata"
  | "contents"
  | "issues"
  | "pull-requests"
  | "discussions"
  | "actions"
  | "workflows"
  | "administration"
  | "secrets";
export type Level = "read" | "write";
/** As in a workflow's `permissions`. */
export type Permissions = Partial<Record<Scope, Level | "none">>;

/** What one token may do. */
export interface Grant {
  /** A bot's ends in `[bot]`. */
  login: string;
  permissions: Permissions;
  /** Full names. Without this, every repository. */
  repositories?: string[];
}

export const writeAll: Permissions = {
  contents: "write",
  issues: "write",
  "pull-requests": "write",
  discussions: "write",
  actions: "write",
};

export const isBot = (login: string): boolean => login.endsWith("[bot]");

/** Thrown by a handler to answer with an error. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly headers: Record<string, string> = {},
  ) {
    super(message);
  }
}

export function refuse(status: number, message: string): never {
  throw new Refusal(status, message);
}

const covers = ({ repositories }: Grant, { fullName }: SimulatedRepository): boolean =>
  repositories?.includes(fullName) ?? true;

/** Any token reads a public repository. On its own repositories it is held to its permissions, public or not. */
export function may(grant: Grant, repository: SimulatedRepository, scope: Scope, level: Level): boolean {
  if (level === "write" && repository.archived) return false;
  if (!covers(grant, repository))
    return (
      repository.visibility === "public" && level === "read" && !["administration", "secrets"].includes(scope)
    );
  return scope === "metadata" || [level, "write"].includes(grant.permissions[scope] ?? "none");
}

/** As on GitHub, a repository that a token may not see does not exist. */
export function demand(grant: Grant, repository: SimulatedRepository, scope: Scope, level: Level): void {
  if (!may(grant, repository, "metadata", "read")) refuse(404, "Not Found");
  if (may(grant, repository, scope, level)) return;
  throw new Refusal(403, "Resource not accessible by integration", {
    "x-accepted-github-permissions": `${scope}=${level}`,
  });
}
