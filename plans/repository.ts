import { Type, type Static } from "@sinclair/typebox";
import { closed } from "./schema.ts";

export const RepositoryIdentity = closed({
  /** `local`, or the GitHub server's host name. */
  host: Type.String({ minLength: 1 }),
  /** owner/name */
  repository: Type.String({ pattern: "^[^/\\s]+/[^/\\s]+$" }),
  repository_id: Type.String({ pattern: "^[1-9][0-9]*$" }),
});
export type RepositoryIdentity = Static<typeof RepositoryIdentity>;

export const modes = ["review", "live"] as const;
export type Mode = (typeof modes)[number];
