import { conditionHazards } from "./conditions.ts";
import { frameworkHazards } from "./frameworks.ts";
import type { Hazard } from "./hazard.ts";
import { languageHazards } from "./language.ts";
import { platformHazards } from "./platforms.ts";
import { promiseHazards } from "./promises.ts";

export const hazardCatalogue: readonly Hazard[] = [
  ...promiseHazards,
  ...languageHazards,
  ...conditionHazards,
  ...platformHazards,
  ...frameworkHazards,
];

const fixable = hazardCatalogue.filter(({ fix }) => fix);

/** The hazards that a hunk of a diff removes. */
export const hazardsFixedBy = (removed: string, added: string): string[] =>
  fixable.flatMap(({ name, fix }) =>
    fix?.[0].test(removed) && !fix[0].test(added) && fix[1].test(added) ? name : [],
  );
