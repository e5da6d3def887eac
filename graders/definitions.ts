import type { PriorValue, Worker } from "../workers/worker.ts";
import { sourcePath } from "../workflows/source.ts";
import type { Baseline, Definition } from "./contract.ts";
import type { Terms } from "./evaluator/terms.ts";

export const evaluatorPath = (profile: string): string => `.github/graders/${profile}-operational-value.sh`;

type Circumstances = Pick<Definition, "repository" | "adoption"> &
  Pick<PriorValue, "measured"> &
  Pick<Terms, "ledger">;

export function termsOf(
  profile: string,
  { goal }: Worker,
  { repository, adoption, measured, ledger }: Circumstances,
): Terms {
  const { maturationDays, value, opportunity, accepted, zeroRule, metric } = goal;
  const provenance = (measured?.commits ?? []).map((ref) => ({ repository, kind: "commit", ref }));
  const baseline: Baseline = measured
    ? { mode: "baseline-comparable", value: measured.value, evidenceCutoff: adoption.adoptedAt, provenance }
    : { mode: "attainment-only", value: null, evidenceCutoff: null, provenance };
  const definition: Definition = {
    schemaVersion: 4,
    grader: "operational-value",
    repository,
    workflowName: profile,
    sourcePath: sourcePath(profile),
    adoption,
    operationalValue: value,
    evidence: {
      opportunity,
      assignment:
        "The ledger binds the run to its Claim and to one target repository. Only what the Claim's verified Result shows as delivered is assigned.",
      accepted,
      collection:
        "Each run's observations are stored with the ledger commit that ends its Claim. For each assigned item, the last observation of the same target before the cutoff decides.",
      maturation: `At the midnight, UTC, that ends day ${maturationDays} after the run.`,
      zeroRule,
      missingRule:
        "Null if the run delivered no opportunity, the ledger cannot be read, or no later run observed the outcome before the cutoff. A failed scan is no observation.",
      repositories: [repository],
    },
    primaryMetric: { ...metric, direction: "higher_is_better" },
    baseline,
    validationExamples: {
      targetAttained: { standings: ["attained"] },
      targetMissed: { standings: ["silenced"] },
      missing: { standings: ["unknown"] },
      malformed: { standings: "attained" },
    },
    gradesInBulk: true,
  };
  return { worker: profile, maturationDays, ledger, definition };
}
