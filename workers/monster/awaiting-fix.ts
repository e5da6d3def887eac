import { Slot } from "../../checkout/scan/cache/store.ts";
import type { Diagnostic } from "../../checkout/scan/result.ts";
import type { MissionContext } from "../mission.ts";
import { isFixablePath } from "../silencing.ts";
import { availableGroups, type Backlog } from "./backlog.ts";
import { capsOf } from "./caps.ts";
import type { Debt, Group } from "./debt.ts";
import { fixPolicy } from "./fix/candidates.ts";
import { leftBy, tryBatches } from "./fix/propose.ts";
import { hasCandidate } from "./fix/stage-order.ts";
import { firstPart } from "./issue-intents.ts";
import { digestOf } from "./record.ts";

// An issue about what a later pull request fixes would be a duplicate. So a finding that has an edit to try gets
// an issue only once that edit was tried and refused.

const GROUPS_TRIED = 8;

/** The findings in no item that a later fix may take. `left` are those that today's fix could not. */
export function fixCandidates(
  context: MissionContext,
  { scan, groups }: Debt,
  { covered }: Backlog,
  left: readonly Diagnostic[] = [],
): Set<Diagnostic> {
  const cutShort = scan.unknown.some(({ reason }) => reason === "not_reached");
  if (cutShort || capsOf(context).openFixes === 0) return new Set();
  const mayFix = fixPolicy(context.settings.monster);
  const refused = new Set(left);
  return new Set(
    [...groups.values()].flatMap(({ rule, findings }) => {
      // A fix takes a whole file, so it leaves a file alone once a person has turned down a part of it.
      const settledFiles = new Set(
        findings
          .filter((one) => covered.pull_request.has(one) && covered.issue.has(one))
          .map(({ file }) => file),
      );
      return (mayFix(rule) ? findings : []).filter(
        (one) =>
          hasCandidate(one) &&
          isFixablePath(one.file) &&
          !settledFiles.has(one.file) &&
          ![refused, covered.issue, covered.pull_request].some((set) => set.has(one)),
      );
    }),
  );
}

/** Tries the candidates that the next issues would hold, and gives those that no fix can take. */
export async function refusedCandidates(
  context: MissionContext,
  debt: Debt,
  backlog: Backlog,
  candidates: ReadonlySet<Diagnostic>,
): Promise<Diagnostic[]> {
  if (candidates.size === 0) return [];
  const { source, commit, settings, items } = context;
  const { diagnostics, ruleSets } = debt.scan;
  const basis = digestOf([commit, settings, ruleSets, diagnostics.map(({ fingerprint }) => fingerprint)]);
  // Cached by fingerprint, so that a day on which nothing changed starts no ESLint.
  const slot = new Slot<{ basis: string; fixable: Record<string, boolean> }>(source, ["fixable findings"]);
  const cached = await slot.read();
  const fixable = cached?.basis === basis ? cached.fixable : {};

  const untried = availableGroups(debt, backlog, items, "issue")
    .map((group): Group => {
      const own = group.findings.filter((finding) => candidates.has(finding));
      return { ...group, findings: firstPart(context, own) };
    })
    .filter(({ findings }) => findings.some(({ fingerprint }) => !(fingerprint in fixable)))
    .slice(0, GROUPS_TRIED);
  if (untried.length > 0) {
    context.progress("Checking which findings need a person");
    const fixes = await tryBatches(context, debt, untried);
    if (typeof fixes === "string") return [...candidates];
    const tried = untried.flatMap(({ findings }) => findings);
    const left = new Set(leftBy(fixes, tried));
    for (const finding of tried) fixable[finding.fingerprint] = !left.has(finding);
    await slot.write({ basis, fixable });
  }
  return [...candidates].filter(({ fingerprint }) => fixable[fingerprint] === false);
}
