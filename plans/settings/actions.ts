import { Type, type Static } from "@sinclair/typebox";
import { closed } from "../schema.ts";

export const ActionsSettings = closed({
  "runs-on": Type.Optional(
    Type.Unsafe<string | string[]>({
      type: ["string", "array"],
      pattern: "^[\\w.-]+$",
      minItems: 1,
      items: { type: "string", pattern: "^[\\w.-]+$" },
      description: "The label, or labels, of a Linux runner. Default: ubuntu-latest.",
    }),
  ),
  "node-version": Type.Optional(
    Type.Unsafe<string | number>({
      type: ["string", "integer"],
      pattern: "^(2\\d|[3-9]\\d)(\\.(\\d+|x)){0,2}$",
      minimum: 20,
      description: "The version of Node.js on the runner, 20.19 or later. Default: 24.",
    }),
  ),
  install: Type.Optional(
    Type.String({
      minLength: 1,
      description:
        "A Bash command that makes a fresh clone ready to lint. Default: install from each lockfile.",
    }),
  ),
  "install-secrets": Type.Optional(
    Type.Array(Type.String({ pattern: "^(?!GITHUB_|ESLINT_FACTORY_)[A-Z_][A-Z0-9_]*$" }), {
      description:
        "Actions secrets, such as NPM_TOKEN, that the install step gets as variables. No other step does.",
    }),
  ),
});
export type ActionsSettings = Static<typeof ActionsSettings>;
