import { Type, type Static } from "@sinclair/typebox";
import { closed, oneOf } from "../schema.ts";

const { Optional } = Type;

const engine = {
  preset: Optional(
    oneOf(["built-in", "claude", "codex", "copilot"], {
      description: "A known coding agent. Default: built-in.",
    }),
  ),
  command: Optional(
    Type.Array(Type.String(), { minItems: 1, description: "Any other agent: a program and its arguments." }),
  ),
  model: Optional(
    Type.String({ pattern: "^\\w[\\w.:/@\\[\\]-]*$", description: "The model that a preset asks for." }),
  ),
  env: Optional(
    Type.Array(Type.String({ pattern: "^[A-Za-z_]\\w*$" }), {
      description: "Names of more environment variables that the agent gets.",
    }),
  ),
  "timeout-minutes": Optional(Type.Number({ exclusiveMinimum: 0, maximum: 90, description: "Default 20." })),
};

const WorkerEngine = closed(engine);
export type WorkerEngine = Static<typeof WorkerEngine>;

export const EngineSettings = closed({
  ...engine,
  workers: Optional(
    Type.Record(Type.String(), WorkerEngine, {
      description: "The same keys for one workflow, such as eslint-miner. They replace those above.",
    }),
  ),
});
export type EngineSettings = Static<typeof EngineSettings>;
