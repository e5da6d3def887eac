import { matchFindings } from "../../../checkout/check/match.ts";
import type { Diagnostic } from "../../../checkout/scan/result.ts";
import { inSourceOrder, type Debt } from "../debt.ts";
import { BYTES } from "./texts.ts";

export interface LintedText {
  text: string;
  findings: Diagnostic[];
}

export const findingsNow = (debt: Debt, { rule, file = "" }: { rule: string; file?: string }): Diagnostic[] =>
  inSourceOrder([...debt.uncommented(rule, file), ...debt.commented(rule, file)]);

/** As ESLint read it, so that columns fit. */
const decoded = (text: string): string => new TextDecoder().decode(Buffer.from(text, BYTES));

/** Gives, for the identity of an earlier finding, today's finding that is an edit of it. `check` decides alike. */
export function editsBetween(earlier: LintedText, now: LintedText): Map<string, Diagnostic> {
  const [from, to] = [earlier.findings[0]?.file, now.findings[0]?.file];
  if (from === undefined || to === undefined) return new Map();
  const change = { from, to, before: decoded(earlier.text), after: decoded(now.text) };
  const pairs = matchFindings(earlier.findings, now.findings, [change]);
  const successors = new Map([...pairs].map(([successor, old]) => [old.identity, successor]));
  const known = new Set(earlier.findings.map(({ identity }) => identity));
  const present = new Set(now.findings.map(({ identity }) => identity));
  return new Map(
    [...known].flatMap((identity): [string, Diagnostic][] => {
      let successor = present.has(identity) ? undefined : successors.get(identity);
      // Equal findings are numbered, so the last number goes whichever of them was changed.
      while (successor && known.has(successor.identity)) successor = successors.get(successor.identity);
      return successor ? [[identity, successor]] : [];
    }),
  );
}
