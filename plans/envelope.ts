import { Type, type Static } from "@sinclair/typebox";
import { modes, repositoryName } from "./repository.ts";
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
