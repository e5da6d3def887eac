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

/** Its author lists code as valid that would be reported in the other form. */
function allowsTheForm(variation: Variation, valid: readonly Trial[]): boolean {
  return valid.some((trial) => {
    const edits = trial.source ? undoEverywhere(variation, trial.source) : [];
    return edits.length > 0 && trial.on(applyEdits(trial.example.code, edits)).reports.length > 0;
  });
}

/** The new form is what the rule's own fix writes. */
function asksForTheForm(variant: Trial, control: Trial | undefined): boolean {
  const tokens = variant.source && tokensOf(variant.source).join(" ");
  return (
    control?.fixes.some(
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
  private readonly distinguished = new Map<Variation, boolean>();

  /** `valid` holds every example that the rule's author calls valid. */
  constructor(private readonly valid: readonly Trial[]) {}

  allows(variation: Variation, variant: Trial, control: Trial | undefined): boolean {
    const { meta } = variant.linter.subject.rule;
    if (meta?.type === "layout" || meta?.fixable === "whitespace" || mergesStatements(variant, control))
      return true;
    const distinguishes =
      asksForTheForm(variant, control) ||
      (this.distinguished.get(variation) ??
        (allowsTheForm(variation, this.valid) || dislikesTheForm(variation, variant)));
    this.distinguished.set(variation, distinguishes);
    return distinguishes;
  }
}
