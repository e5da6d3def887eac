export const standings = ["attained", "open", "rejected", "silenced", "unknown"] as const;

/** Where one assigned subject stands. `silenced` means switched off, ignored or suppressed. */
export type Standing = (typeof standings)[number];

/** One run's evidence, in terms that all workers share. A subject is a rule, a finding or a diagnostic. */
export interface Reading {
  commit: string;
  /** What the run asked the team to act on, by the key or number of the item that holds it. */
  assigned: { item: string | number; subjects: string[] }[];
  /** How a subject that an earlier run assigned stands at `commit`. */
  standingOf(subject: string): Standing;
}
