import { Type, type Static, type TObject, type TSchema } from "@sinclair/typebox";
import { modes, repositoryName } from "../repository.ts";
import { closed, oneOf } from "../schema.ts";

const { Optional } = Type;
const namePattern = "^[A-Za-z0-9][\\w.-]*$";

function table<Value extends TSchema>(keys: string, value: Value, description: string) {
  return Type.Record(Type.String({ pattern: keys }), value, { additionalProperties: false, description });
}

const mode = (description: string) => Optional(oneOf(modes, { description }));
const repository = (description: string) => Type.String({ pattern: repositoryName, description });

const rollout = {
  mode: mode("review (the default) or live."),
  "max-repositories": Optional(
    Type.Integer({ minimum: 1, maximum: 1000, description: "Repositories served a day. Default 1." }),
  ),
  "rollout-percent": Optional(
    Type.Integer({
      minimum: 1,
      maximum: 100,
      description: "At most this share of the candidates is served a day. Default 100.",
    }),
  ),
} satisfies TObject["properties"];

const WorkerControl = closed({
  workflow: Type.String({
    pattern: namePattern,
    description: "The workflow that this worker runs, such as eslint-miner.",
  }),
  enabled: Optional(Type.Boolean({ description: "Default true." })),
  "max-mode": mode("The most that this worker may do, whatever the package or target allows."),
});

const Package = closed({
  ...rollout,
  enabled: Optional(Type.Boolean({ description: "Default true." })),
  "review-repository": Optional(repository("A private repository for review outputs. Default: this one.")),
  targets: Optional(
    table(repositoryName, closed({ mode: mode("This repository's mode.") }), "By OWNER/NAME."),
  ),
  workers: Optional(table(namePattern, WorkerControl, "Only the workers named here run.")),
});

export const ControlPlane = closed({
  scope: Optional(
    closed({
      "allowed-owners": Optional(
        Type.Array(Type.String({ pattern: namePattern }), {
          minItems: 1,
          description: "Default: this repository's owner.",
        }),
      ),
      "allowed-repositories": Optional(
        Type.Array(repository("OWNER/NAME"), { description: "If given, no other is served." }),
      ),
    }),
  ),
  defaults: Optional(closed(rollout)),
  packages: Optional(table(namePattern, Package, "Ours is eslint-factory. Others are left alone.")),
  inventory: Optional(
    closed({
      folder: Optional(
        Type.String({ minLength: 1, description: "A local folder of clones, relative to this repository." }),
      ),
      "max-scan-repositories": Optional(
        Type.Integer({
          minimum: 1,
          maximum: 100_000,
          description: "Discovery refuses a larger fleet. Default 10,000.",
        }),
      ),
    }),
  ),
});
export type ControlPlane = Static<typeof ControlPlane>;

export const TargetAuthority = closed({
  packages: table(
    namePattern,
    closed({ authority: repository("The control repository that may write here.") }),
    "Ours is eslint-factory.",
  ),
});
