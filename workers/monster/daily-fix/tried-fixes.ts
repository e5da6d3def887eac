import { Slot } from "../../../checkout/scan/cache/store.ts";
import { ruleOf, type Diagnostic } from "../../../checkout/scan/result.ts";
import { dayNumber } from "../../../plans/date.ts";
import { FactoryError } from "../../../plans/errors.ts";
import { groupBy } from "../../../plans/group-by.ts";
import type { MissionContext } from "../../mission.ts";
import type { Debt } from "../debt.ts";
import type { Prospect } from "../evidence.ts";
import { makeFixes, type Fixes } from "../fix/engine.ts";
import type { Version } from "../fix/job.ts";
import { hasCandidate, stagesFor } from "../fix/stage-order.ts";
import { weakestFirst, type Basis } from "../proof/basis.ts";
import { optionsDigest } from "../record.ts";

/** The ground of a finding's fix, or when its fix was refused. */
type Verdict = Basis | { date: string; commit: string };

/** By file, then by a finding's identity and its rule's options. */
type Verdicts = Record<string, Record<string, Verdict>>;

/** A change elsewhere, such as a better type, can make a refused fix possible. */
const RETRY_DAYS = 7;

/**
 * What is known of which findings a fix can remove. It is cached, so that a day tries only what is new. It decides
 * what to attempt, and never what is safe: every pull request passes the gate anew.
 */
export class TriedFixes {
  readonly #options = new Map<string, string>();

  private constructor(
    private readonly context: MissionContext,
    private readonly debt: Debt,
    private readonly slot: Slot<Verdicts>,
    private readonly known: Verdicts,
  ) {}

  static async open(context: MissionContext, debt: Debt): Promise<TriedFixes> {
    const slot = new Slot<Verdicts>(context.source, ["tried fixes", context.settings]);
    const current = Object.entries((await slot.read()) ?? {}).filter(([file]) => file in debt.scan.linted);
    return new TriedFixes(context, debt, slot, Object.fromEntries(current));
  }

  /** Undefined unless a fix was shown to remove it. */
  basisOf(finding: Diagnostic): Basis | undefined {
    const verdict = this.#verdictOn(finding);
    return typeof verdict === "string" ? verdict : undefined;
  }

  prospectOf(finding: Diagnostic): Prospect {
    if (this.basisOf(finding)) return "fixable";
    return this.isRefused(finding) || !hasCandidate(finding) ? "unfixable" : "untried";
  }

  isRefused(finding: Diagnostic): boolean {
    return typeof this.#verdictOn(finding) === "object";
  }

  /** Whether it was never tried, or was refused long ago on other code. */
  isDue(finding: Diagnostic): boolean {
    const verdict = this.#verdictOn(finding);
    if (typeof verdict !== "object") return verdict === undefined;
    const { commit, date } = this.context;
    return verdict.commit !== commit && dayNumber(date) - dayNumber(verdict.date) >= RETRY_DAYS;
  }

  /** Fixes these findings in one patch. Gives the reason if no fix can be made at all, as when a check fails already. */
  async attempt(findings: readonly Diagnostic[]): Promise<Fixes | string> {
    const { commit, settings, progress, checkout } = this.context;
    const base = this.debt.scan;
    const request = { commit, base, settings, progress, stages: stagesFor(base, findings), onePatch: true };
    try {
      const fixes = await makeFixes(await checkout(), request);
      await this.#note(findings, fixes.patches[0]?.versions ?? [], new Set(fixes.comparison.removed()));
      return fixes;
    } catch (error) {
      if (error instanceof FactoryError && error.code !== "disk_full")
        return error.message.replace(/\.$/, "");
      throw error;
    }
  }

  async refuse(findings: readonly Diagnostic[]): Promise<void> {
    await this.#note(findings, [], new Set());
  }

  #verdictOn(finding: Diagnostic): Verdict | undefined {
    return this.known[finding.file]?.[this.#keyOf(finding)];
  }

  #keyOf(finding: Diagnostic): string {
    const setting = `${this.debt.scan.linted[finding.file]} ${ruleOf(finding)}`;
    if (!this.#options.has(setting))
      this.#options.set(setting, optionsDigest(this.debt, ruleOf(finding), finding.file));
    return finding.identity + this.#options.get(setting);
  }

  async #note(
    findings: readonly Diagnostic[],
    made: readonly Version[],
    removed: ReadonlySet<Diagnostic>,
  ): Promise<void> {
    const { date, commit } = this.context;
    const versions = groupBy(made, ({ file }) => file);
    const present = groupBy(this.debt.findings, ({ file }) => file);
    for (const [file, own] of groupBy(findings, ({ file }) => file)) {
      const edits = (versions.get(file) ?? []).flatMap((version) => version.edits);
      const earlier = (present.get(file) ?? []).flatMap((finding) => {
        const verdict = this.#verdictOn(finding);
        return verdict ? [[this.#keyOf(finding), verdict] as const] : [];
      });
      const verdicts: Record<string, Verdict> = Object.fromEntries(earlier);
      for (const [rule, ofRule] of groupBy(own, ruleOf)) {
        // A finding with no edit of its own went with another's, as with dead code.
        const [basis = "checked rewrite"] = edits
          .flatMap((edit) => (edit.rule === rule ? edit.basis : []))
          .sort(weakestFirst);
        for (const finding of ofRule)
          verdicts[this.#keyOf(finding)] = removed.has(finding) ? basis : { date, commit };
      }
      this.known[file] = verdicts;
    }
    await this.slot.write(this.known);
  }
}
