import { Type, type Static } from "@sinclair/typebox";
import { modes, repositoryName } from "./repository.ts";
import type { Payload } from "./assignment.ts";
import type { Mode } from "./repository.ts";
import { closed, oneOf } from "./schema.ts";

const repository = Type.String({ pattern: repositoryName });

/** What a control repository tells a worker about one target. It has no room for a token. */
export const Envelope = closed({
  target_repo: repository,
  safe_output_mode: oneOf(modes),
  safe_output_repo: repository,
  correlation_id: Type.String({ pattern: "^[A-Za-z0-9][\\w.-]{0,99}$" }),
  central_repo: repository,
  control_plane_run_url: Type.String({ maxLength: 500 }),
});
export type Envelope = Static<typeof Envelope>;

/** The mode that a Work was admitted in. Anything unclear counts as review. */
export function modeOf({ control, factory_mode }: Payload): Mode {
  return (control === undefined ? factory_mode : (control as Partial<Envelope> | null)?.safe_output_mode) ===
    "live"
    ? "live"
    : "review";
}
