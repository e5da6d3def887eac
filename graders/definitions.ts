import type { BuiltInProfile } from "../plans/declaration.ts";
import { sourcePath } from "../workflows/source.ts";
import type { Baseline, Definition } from "./contract.ts";
import type { Terms } from "./evaluator/terms.ts";

/** What each worker is there to achieve, in the words that its frozen script states. */
export const outcomes = {
  "eslint-miner": {
    maturationDays: 30,
    value: "A convention that the team enforced by hand is now enforced by ESLint.",
    opportunity: "The rule that the run proposed in a pull request.",
    accepted:
      "A later miner run found the pull request merged, and the repository's ESLint had the rule enabled.",
    zeroRule: "The pull request is still open, was rejected, or was merged and its rule is off or removed.",
    metric: { id: "rule-in-force", formula: "rules merged and enabled / rules proposed" },
  },
  "eslint-refiner": {
    maturationDays: 30,
    value: "Bugs in the repository's ESLint rules get fixed.",
    opportunity: "The findings that the run filed as issues, each with a reproducer.",
    accepted: "A later refiner run ran the reproducer again, and the rule behaved correctly.",
    zeroRule:
      "Every reproducer still fails, or its rule was disabled or removed. Closing an issue changes nothing.",
    metric: { id: "findings-fixed", formula: "findings shown fixed / findings filed" },
  },
  "eslint-monster": {
    maturationDays: 14,
    value: "Lint debt is paid off, not hidden.",
    opportunity: "The diagnostics that the run newly put in an issue or a pull request.",
    accepted:
      "A later scan that did not fail shows the diagnostic gone, with its rule still applied to that code.",
    zeroRule:
      "Every diagnostic remains, or was disabled, ignored or suppressed. Closing an issue changes nothing.",
    metric: { id: "diagnostics-fixed", formula: "diagnostics shown fixed / diagnostics assigned" },
  },
} satisfies Record<BuiltInProfile, unknown>;

export const attainmentOnly: Baseline = {
  mode: "attainment-only",
  value: null,
  evidenceCutoff: null,
  provenance: [],
};

export const evaluatorPath = (worker: string): string => `.github/graders/${worker}-operational-value.sh`;

type Circumstances = Pick<Definition, "repository" | "adoption" | "baseline"> & Pick<Terms, "ledger">;

export function termsOf(
  worker: BuiltInProfile,
  { repository, adoption, baseline, ledger }: Circumstances,
): Terms {
  const { maturationDays, value, opportunity, accepted, zeroRule, metric } = outcomes[worker];
  const definition: Definition = {
    schemaVersion: 4,
    grader: "operational-value",
    repository,
    workflowName: worker,
    sourcePath: sourcePath(worker),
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
  return { worker, maturationDays, ledger, definition };
}
