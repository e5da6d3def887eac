import { Type, type Static } from "@sinclair/typebox";
import { oneOf } from "../../plans/schema.ts";

export const RefinerEvidence = Type.Object({
  commit: Type.String(),
  /** Keys of the findings that this run filed as issues. */
  filed: Type.Array(Type.String()),
  /** Every finding filed so far, re-run. A removed or disabled rule is `silenced`, never `fixed`. */
  findings: Type.Array(
    Type.Object({
      key: Type.String(),
      rule: Type.String(),
      kind: Type.String(),
      status: oneOf(["open", "fixed", "silenced", "unknown"]),
    }),
  ),
});
export type RefinerEvidence = Static<typeof RefinerEvidence>;
