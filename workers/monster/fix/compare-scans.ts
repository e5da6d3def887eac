import { rulesFor, type Diagnostic, type Scan } from "../../../checkout/scan/result.ts";
import { groupBy } from "../../../plans/group-by.ts";

export interface ScanComparison {
  problemIn(file: string): string | undefined;
  problemAnywhere(): string | undefined;
  removedFrom(file: string): Diagnostic[];
}

/** By counts of each kind of finding, since a fix changes the identity of every other finding on its line. */
export function compareScans(base: Scan, fixed: Scan): ScanComparison {
  const byFile = (diagnostics: Diagnostic[]): Map<string, Diagnostic[]> =>
    groupBy(diagnostics, ({ file }) => file);
  const hiddenByComment = ({ suppressedDiagnostics }: Scan): Diagnostic[] =>
    suppressedDiagnostics.filter(({ suppression }) => suppression.kind === "directive");
  const unhidden = ({ diagnostics, suppressedDiagnostics }: Scan): Diagnostic[] => [
    ...diagnostics,
    ...suppressedDiagnostics.filter(({ suppression }) => suppression.kind === "file"),
  ];
  const [before, after] = [byFile(unhidden(base)), byFile(unhidden(fixed))];
  const [hiddenBefore, hiddenAfter] = [byFile(hiddenByComment(base)), byFile(hiddenByComment(fixed))];

  const problemIn = (file: string): string | undefined => {
    if (!(file in fixed.linted)) return `keeps ESLint from linting ${file}`;
    const sameRules =
      base.linted[file] === fixed.linted[file] ||
      JSON.stringify(rulesFor(base, file)) === JSON.stringify(rulesFor(fixed, file));
    if (!sameRules) return `changes the rules for ${file}`;
    const [added] = excess(after.get(file), before.get(file));
    if (added) return `causes a new ${added.ruleId ?? "ESLint"} finding in ${file}`;
    return excess(hiddenAfter.get(file), hiddenBefore.get(file)).length > 0
      ? `hides a finding in ${file}`
      : undefined;
  };
  return {
    problemIn,
    problemAnywhere: () => Object.keys(base.linted).map(problemIn).find(Boolean),
    removedFrom: (file) =>
      excess(before.get(file), after.get(file)).filter((finding) => !("suppression" in finding)),
  };
}

/** The findings by which `these` outnumber `those`, kind by kind. Ones that `those` lacks are named first. */
function excess(these: Diagnostic[] = [], those: Diagnostic[] = []): Diagnostic[] {
  const kindOf = ({ ruleId, messageId }: Diagnostic): string => `${ruleId}:${messageId}`;
  const others = groupBy(those, kindOf);
  const known = new Set(those.map(({ identity }) => identity));
  return [...groupBy(these, kindOf)].flatMap(([kind, own]) =>
    own
      .toSorted((a, b) => Number(known.has(a.identity)) - Number(known.has(b.identity)))
      .slice(0, Math.max(0, own.length - (others.get(kind)?.length ?? 0))),
  );
}
