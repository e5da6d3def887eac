import { Type, type Static } from "@sinclair/typebox";
import { FactoryError } from "./errors.ts";
import { closed } from "./schema.ts";

/** OWNER/NAME, as a pattern. */
export const repositoryName = "^[\\w.-]+/[\\w.-]+$";

export const RepositoryIdentity = closed({
  /** `local`, or the GitHub server's host name. */
  host: Type.String({ minLength: 1 }),
  repository: Type.String({ pattern: repositoryName }),
  repository_id: Type.String({ pattern: "^[1-9][0-9]*$" }),
});
export type RepositoryIdentity = Static<typeof RepositoryIdentity>;

/** GitHub ignores case in owners and names. */
export const sameName = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

export const sameRepository = (a: RepositoryIdentity, b: RepositoryIdentity): boolean =>
  a.host === b.host && a.repository_id === b.repository_id;

/** Least permissive first. */
export const modes = ["review", "live"] as const;
export type Mode = (typeof modes)[number];

export function checkMode(text: string): Mode {
  const mode = modes.find((known) => known === text);
  if (mode) return mode;
  throw new FactoryError("bad_mode", `"${text}" is not a mode.`, "Use review or live.");
}

export function checkRepositoryName(name: string): string {
  if (new RegExp(repositoryName).test(name)) return name;
  throw new FactoryError(
    "bad_repository",
    `"${name}" is not a repository's name.`,
    "Write it as OWNER/NAME.",
  );
}
