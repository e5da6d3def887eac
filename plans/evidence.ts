import { Type, type Static } from "@sinclair/typebox";
import { oneOf } from "./schema.ts";

// What each worker observed in one run, whether or not it wrote anything. Graders and the report read it.
// Each states how things stand at `commit`, so the latest one before a cutoff is enough.

const strings = Type.Array(Type.String());

export const MinerEvidence = Type.Object({
  commit: Type.String(),
  /** The rule that this run proposed, under its pull request's key. */
  proposed: Type.Array(Type.Object({ key: Type.String(), rule: Type.String() })),
  /** Every rule proposed earlier. `enabled` is what the repository's ESLint says; null when it could not say. */
  rules: Type.Array(
    Type.Object({
      key: Type.String(),
      rule: Type.String(),
      fate: oneOf(["open", "merged", "rejected"]),
      enabled: Type.Union([Type.Boolean(), Type.Null()]),
    }),
  ),
});
export type MinerEvidence = Static<typeof MinerEvidence>;

export const RefinerEvidence = Type.Object({
  commit: Type.String(),
  /** Keys of the findings that this run filed as issues. */
  filed: strings,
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

export const MonsterEvidence = Type.Object({
  commit: Type.String(),
  verdict: oneOf(["clean", "findings", "failed"]),
  /** The owner is empty for unowned files. After a failed scan the counts may be too low. */
  debt: Type.Array(Type.Object({ rule: Type.String(), owner: Type.String(), count: Type.Integer() })),
  /**
   * Findings that this run newly put in an issue or a pull request, by ids that stay the same on later days.
   * `item` is the key of a new output, or the number of an updated issue.
   */
  assigned: Type.Array(
    Type.Object({ item: Type.Union([Type.String(), Type.Integer()]), fingerprints: strings }),
  ),
  /** Findings of open items and of the last 35 days that a successful scan shows to be really gone. */
  fixed: strings,
  /** Those that are now disabled, ignored or suppressed. */
  silenced: strings,
});
export type MonsterEvidence = Static<typeof MonsterEvidence>;
