import { Type, type Static } from "@sinclair/typebox";
import { closed } from "../schema.ts";

const words = (description: string) =>
  Type.Optional(Type.Array(Type.String({ minLength: 1 }), { description }));

const howToLint = {
  patterns: words(
    'Files, folders or globs to lint, relative to the lint root. Default: what the lint script lints, or ["."].',
  ),
  flags: words('Flags for ESLint\'s command line, one word each, such as ["--ext", ".js,.ts"].'),
  "timeout-seconds": Type.Optional(
    Type.Number({
      exclusiveMinimum: 0,
      maximum: 86_400,
      description: "How long ESLint may take on one lint root. Default: 1200.",
    }),
  ),
  "heap-mb": Type.Optional(
    Type.Integer({
      minimum: 16,
      description: "ESLint's heap limit, in megabytes. Default: that of NODE_OPTIONS, or 4096.",
    }),
  ),
};

const RootSettings = closed({
  directory: Type.String({ minLength: 1, description: "Where ESLint runs, relative to the repository." }),
  ...howToLint,
});

export const ScanSettings = closed({
  roots: Type.Optional(
    Type.Array(RootSettings, {
      minItems: 1,
      description:
        "The folders to run ESLint in. Default: where the lint scripts run it. Setting this, patterns or flags turns the reading of scripts off.",
    }),
  ),
  ...howToLint,
});
export type ScanSettings = Static<typeof ScanSettings>;
