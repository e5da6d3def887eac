import type { Repository } from "../../../checkout/repository.ts";
import { applyFixes } from "../../../checkout/scan/fix.ts";
import { scan } from "../../../checkout/scan/scan.ts";
import { groupBy } from "../../../plans/group-by.ts";
import type { Settings } from "../../../plans/settings/settings.ts";
import { ruleMatcher } from "../backlog.ts";
import type { Debt } from "../debt.ts";
import { riskyFixes } from "./risky-fixes.ts";

export interface Autofix {
  changed: string[];
  /** Other rules whose autofix tidied up after this one, with the files where it did. */
  followUps: { rule: string; files: string[] }[];
}

export function fixPolicy({ monster = {} }: Settings): (rule: string) => boolean {
  const isDenied = ruleMatcher(monster["never-fix"]);
  const isTrusted = ruleMatcher(monster["trust-fixes"]);
  const isRisky = ruleMatcher(riskyFixes);
  return (rule) => !isDenied(rule) && (isTrusted(rule) || !isRisky(rule));
}

/**
 * Applies one rule's autofixes, then fixes what they broke: `no-var` writes a `let` that `prefer-const` reports.
 * Another rule runs only on files where it had nothing to say before, so the change stays about one rule.
 */
export async function autofix(
  copy: Repository,
  settings: Settings,
  debt: Debt,
  target: { ruleId: string; files: readonly string[] },
): Promise<Autofix> {
  const { fixed: changed } = await applyFixes(copy, settings.scan, target);
  const { diagnostics } = await scan(copy, settings.scan, { files: changed });
  const mayFix = fixPolicy(settings);
  const followUps: Autofix["followUps"] = [];
  for (const [rule, findings] of groupBy(diagnostics, ({ ruleId, fix }) => (fix && ruleId) ?? "")) {
    const wasQuiet = (file: string): boolean =>
      debt.reported(rule, file).length + debt.suppressed(rule, file).length === 0;
    const files = [...new Set(findings.map(({ file }) => file))].filter(wasQuiet);
    if (rule === "" || files.length === 0 || !mayFix(rule)) continue;
    await applyFixes(copy, settings.scan, { ruleId: rule, files });
    followUps.push({ rule, files });
  }
  return { changed, followUps };
}
