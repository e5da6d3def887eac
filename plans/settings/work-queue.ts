import { Type, type Static, type TInteger, type TOptional } from "@sinclair/typebox";
import { closed, oneOf } from "../schema.ts";

const upTo = (maximum: number, description: string): TOptional<TInteger> =>
  Type.Optional(Type.Integer({ minimum: 1, maximum, description }));

const weight = Type.Integer({ minimum: 1, maximum: 1000 });

const poolSettings = {
  concurrency: upTo(4096, "Worker runs at once in a pool. Default: 3."),
  retry: Type.Optional(
    closed({
      max_attempts: upTo(16, "Claims that one Work may use. Default: 3."),
      backoff_seconds: upTo(3600, "The wait after a failed attempt. Default: 30."),
    }),
  ),
};

export const WorkQueueSettings = closed({
  ...poolSettings,
  pending_limit: upTo(4096, "Unfinished Works in a pool. Default: 30."),
  mode: Type.Optional(
    oneOf(["weighted-priority", "strict-priority"], {
      description: "Whether priorities share by weight (the default), or the lowest number always wins.",
    }),
  ),
  class_weights: Type.Optional(
    Type.Array(weight, {
      minItems: 5,
      maxItems: 5,
      description: "The shares of priorities 1 to 5. Default: 8, 4, 2, 1 and 1.",
    }),
  ),
  accounting_weights: Type.Optional(
    Type.Unsafe<Record<string, number>>({
      type: "object",
      additionalProperties: weight,
      description: "The share of each fairness key. A key that is not listed has weight 1.",
    }),
  ),
  pools: Type.Optional(
    Type.Record(
      Type.String(),
      closed({ ...poolSettings, per_account_limit: upTo(4096, "Open Claims at once for one fairness key.") }),
      { maxProperties: 64, description: "Overrides by pool name, for up to 64 pools." },
    ),
  ),
  profiles: Type.Optional(
    Type.Record(
      Type.String(),
      closed({ max_claims: upTo(16, "Claims of one fairness key that one run may take. Default: 1.") }),
      {
        description: "Overrides by worker profile.",
      },
    ),
  ),
});
export type WorkQueueSettings = Static<typeof WorkQueueSettings>;

/** Its other keys belong to other tools. */
export const AwSettings = Type.Object({ work_queue: Type.Optional(WorkQueueSettings) });
