import type { Trial } from "../runner/trial.ts";
import { countStatements, applyEdits, nodesOf, tokensOf, type Edit, type Source } from "../syntax/nodes.ts";
import { BaseExample } from "../variations/base-example.ts";
import type { Variation } from "../variations/variation.ts";

// Some rules exist to tell two equivalent forms apart. For those, a changed verdict is no bug.

/** Ordinary code that no rule should report, to which every variation applies. */
const unrelatedCode = `import { join } from "path";
const config = { size: 12, load(item) { return item.name; } };
class Store {}
items.visit((item) => { Math.abs(item.size); }, "label", 25);`;

export function undoEverywhere(variation: Variation, source: Source): Edit[] {
  return nodesOf(source).flatMap((node) => variation.undo?.(node, source) ?? []);
}

/** The rule reports the new form in any code at all. */
function dislikesTheForm(variation: Variation, seen: Trial): boolean {
  const trial = seen.on(unrelatedCode);
  if (!trial.source) return false;
  const base = new BaseExample(trial, trial.source);
  return [...variation.vary(base)].some(({ edits, control }) => {
    const usual = Array.isArray(control) ? base.count(control) : trial.reports.length;
    return control !== "none" && (base.count(edits) ?? 0) > (usual ?? Infinity);
  });
}

/** One of its tests would get the other verdict without the form, so its author means the difference. */
function isTested(variation: Variation, tested: readonly Trial[], isFormReported: boolean): boolean {
  return tested.some((trial) => {
    if (!trial.source || trial.reports.length > 0 !== isFormReported) return false;
    const edits = undoEverywhere(variation, trial.source);
    const plain = edits.length > 0 && trial.on(applyEdits(trial.example.code, edits));
    return plain && plain.outcome.state === "linted" && plain.reports.length > 0 !== isFormReported;
  });
}

/** One form is what the rule's own fix makes of the other. */
function isFixedInto(from: Trial | undefined, to: Trial | undefined): boolean {
  const tokens = to?.source && tokensOf(to.source).join(" ");
  return (
    from?.fixes.some(
      ({ after }) => after.state === "linted" && tokensOf(after.source).join(" ") === tokens,
    ) ?? false
  );
}

/** Without semicolons, a new bracket or backtick can join two lines. */
function mergesStatements(variant: Trial, control: Trial | undefined): boolean {
  const statements = ({ source }: Trial): number => (source ? countStatements(source) : 0);
  return control !== undefined && statements(variant) < statements(control);
}

/** Decides whether a changed verdict is a fault. */
export class IntendedDifferences {
  /** For each variation that changed a verdict: why that is meant, or undefined if it is not. */
  private readonly reasons = new Map<Variation, string | undefined>();

  /** `tested` holds every example whose verdict its author states. */
  constructor(private readonly tested: readonly Trial[]) {}

  allows(variation: Variation, variant: Trial, control: Trial | undefined): boolean {
    if (mergesStatements(variant, control)) return true;
    if (!this.reasons.has(variation)) this.reasons.set(variation, this.reasonFor(variation, variant));
    if (isFixedInto(control, variant) || isFixedInto(variant, control))
      this.reasons.set(variation, this.reasons.get(variation) ?? "its fix turns one form into the other");
    return this.reasons.get(variation) !== undefined;
  }

  /** The same question as `allows`, once the search is over and all is known. */
  isMeant(variation: Variation): boolean {
    return this.reasons.get(variation) !== undefined;
  }

  skipped(): string[] {
    const lines = [...this.reasons].flatMap(([{ name }, reason]) =>
      reason ? `Verdicts were not compared under ${name}, because ${reason}.` : [],
    );
    return [...new Set(lines)];
  }

  private reasonFor(variation: Variation, variant: Trial): string | undefined {
    if (variation.isNeverMeant) return undefined;
    const { meta } = variant.linter.subject.rule;
    if (meta?.type === "layout" || meta?.fixable === "whitespace") return "it is a layout rule";
    if ([false, true].some((isFormReported) => isTested(variation, this.tested, isFormReported)))
      return "its tests tell the two forms apart";
    return dislikesTheForm(variation, variant) ? "it reports that form in any code" : undefined;
  }
}
