import { Type, type Static } from "@sinclair/typebox";
import { oneOf } from "../../plans/schema.ts";
import { checkNames, kinds } from "./checks.ts";

const table = Type.Record(Type.String(), Type.Unknown());

/** A snippet with all that decides how a rule sees it. The names are RuleTester's. */
export const Example = Type.Object({
  code: Type.String(),
  filename: Type.Optional(Type.String({ minLength: 1 })),
  options: Type.Optional(Type.Array(Type.Unknown())),
  settings: Type.Optional(table),
  languageOptions: Type.Optional(table),
  /** The parser's package. An example that names one has its whole config, and takes none from the repository. */
  parser: Type.Optional(Type.String({ minLength: 1 })),
});
export type Example = Static<typeof Example>;

/** Enough to run a finding again, on any later day. */
export const Reproducer = Type.Object({
  ...Example.properties,
  rule: Type.String({ minLength: 1 }),
  kind: oneOf(kinds),
  /** The repository-relative file to load a rule from that no config holds. */
  module: Type.Optional(Type.String()),
  /** The source of one of the repository's own rules. */
  ruleFile: Type.Optional(Type.String()),
  /** The file and function that threw. Rules that crash in one shared helper have one bug. */
  site: Type.Optional(Type.String()),
  /** What the oracle takes for the fault, such as the message whose fix is wrong. Unlike a cause, it names no variation. */
  fault: Type.Optional(Type.String()),
  /** It was found while the config did not load, and so needs nothing from it. */
  lacksConfig: Type.Optional(Type.Boolean()),
  /** Without it, any check of the same kind will do. */
  check: Type.Optional(oneOf(checkNames)),
  /** Nearly the same code, which the rule gets right. */
  control: Type.Optional(Type.String()),
  /** Code that the rule reported at the time. If it no longer does, the rule was silenced, not fixed. */
  witness: Type.Optional(Example),
});
export type Reproducer = Static<typeof Reproducer>;
